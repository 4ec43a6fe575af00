"""Surveys many sentences at once on the engine, and keeps each lattice as it is finished."""

from collections.abc import Iterator, Sequence
from importlib.metadata import version
from pathlib import Path

from simtrans.asking import Asking
from simtrans.driver import Script, play
from simtrans.engine import Engine
from simtrans.journal import journaled
from simtrans.messages import Settings, Words
from simtrans.policy.base import Policy
from simtrans.predict.base import Predictor
from simtrans.segment import Segment
from simtrans.training.lattice import Lattice, survey

SENTENCES_PER_JOURNAL = 50
"""A larger sample begins with the smaller one, so it reuses the journals."""
SENTENCES_AT_ONCE = 8


class _Errand(Policy):
    """Puts its own questions to the engine when a session first calls on it."""

    lattice: Lattice

    def __init__(self, work: Asking[Lattice]) -> None:
        self._work = work

    def write(self, segment: Segment, lag_excess: float) -> Asking[None]:
        self.lattice = yield from self._work


def survey_all(
    engine: Engine, predictor: Predictor, sentences: Sequence[Sequence[str]], work: Path
) -> list[Lattice]:
    def survey_part(start: int) -> list[Lattice]:
        part = sentences[start : start + SENTENCES_PER_JOURNAL]

        def script(index: int) -> Script[tuple[int, _Errand]]:
            errand = _Errand(survey(part[index], engine.directions[0], predictor))
            return Script(engine.open(Settings(), policy=errand), [Words("Go")], (index, errand))

        def compute(indices: Sequence[int]) -> Iterator[tuple[int, Lattice]]:
            for finished in play(engine, map(script, indices), SENTENCES_AT_ONCE):
                engine.close(finished.session)
                yield finished.label[0], finished.label[1].lattice

        # Another predictor is known by its guesses.
        guesses = [(each.next_word, each.verb) for each in predictor.guess([s[:3] for s in part])]
        identity = (
            version("simtrans"),
            engine.translator.name,
            engine.directions[0].target,
            part,
            guesses,
        )
        title = f"survey {start + 1} to {start + len(part)} of {len(sentences)}"
        return journaled(work, title, identity, len(part), Lattice, compute)

    starts = range(0, len(sentences), SENTENCES_PER_JOURNAL)
    return [lattice for start in starts for lattice in survey_part(start)]

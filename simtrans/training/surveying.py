"""Surveys many sentences at once, and keeps each lattice as it is finished."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

from simtrans.batcher import run_all
from simtrans.direction import Direction
from simtrans.journal import journaled
from simtrans.predict.base import Predictor
from simtrans.training.lattice import Lattice, survey
from simtrans.translators.base import Continuation, Query, Translator

SENTENCES_PER_JOURNAL = 50
"""A larger sample begins with the smaller one, so it reuses the journals."""
SENTENCES_AT_ONCE = 8
UNMARKED_EVERY = 4
"""One journal in so many is surveyed as by a translator that has no mark for an open end."""


class Unmarked:
    def __init__(self, translator: Translator) -> None:
        self.name = f"{translator.name}, unmarked"
        self._translator = translator

    def submit(self, queries: Sequence[Query]) -> list[Future[list[Continuation]]]:
        return self._translator.submit([replace(query, goes_on=False) for query in queries])

    def can_spell(self, text: str) -> bool:
        return self._translator.can_spell(text)


def survey_all(
    direction: Direction, predictor: Predictor, sentences: Sequence[Sequence[str]], work: Path
) -> list[Lattice]:
    def survey_part(start: int) -> list[Lattice]:
        part = sentences[start : start + SENTENCES_PER_JOURNAL]
        is_marked = (start // SENTENCES_PER_JOURNAL + 1) % UNMARKED_EVERY
        translator = direction.translator if is_marked else Unmarked(direction.translator)

        def compute(indices: Sequence[int]) -> Iterator[tuple[int, Lattice]]:
            surveys = {index: survey(part[index], direction, predictor) for index in indices}
            return run_all(surveys, translator, SENTENCES_AT_ONCE)

        # Another predictor is known by its guesses.
        guesses = [(each.next_word, each.verb) for each in predictor.guess([s[:3] for s in part])]
        pair = direction.source, direction.target
        identity = version("simtrans"), translator.name, pair, part, guesses
        title = f"survey {start + 1} to {start + len(part)} of {len(sentences)}"
        return journaled(work, title, identity, len(part), Lattice, compute)

    starts = range(0, len(sentences), SENTENCES_PER_JOURNAL)
    return [lattice for start in starts for lattice in survey_part(start)]

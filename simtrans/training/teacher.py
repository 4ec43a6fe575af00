"""What the translator makes of whole sentences, for an open end to learn from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from simtrans.asking import Asking
from simtrans.batcher import run_all
from simtrans.direction import Direction
from simtrans.driver import CONCURRENT_SPEAKERS
from simtrans.journal import journaled
from simtrans.policy.evidence import Tokens
from simtrans.training.lattice import even_places, whole_segment
from simtrans.translators.base import Handle, Query


@dataclass(frozen=True, slots=True)
class Lesson:
    source: tuple[str, ...]
    path: Tokens
    """The translation that `batch` gives."""
    odds: list[dict[str, float]]
    """The likeliest tokens at each of its steps."""

    @property
    def places(self) -> list[float]:
        return even_places(self.path, len(self.source))


def teach(direction: Direction, sentences: Sequence[Sequence[str]], work: Path) -> list[Lesson]:
    def compute(indices: Sequence[int]) -> Iterator[tuple[int, Lesson]]:
        works = {index: _lesson(sentences[index], direction) for index in indices}
        return run_all(works, direction.translator, CONCURRENT_SPEAKERS)

    pair = direction.source, direction.target
    identity = version("simtrans"), direction.translator.name, pair, sentences
    return journaled(work, "translations", identity, len(sentences), Lesson, compute)


def _lesson(words: Sequence[str], direction: Direction) -> Asking[Lesson]:
    whole = whole_segment(words, direction)
    yield from whole.finish()
    path = whole.tokens
    steps = tuple(path[:at] for at in range(1, len(path)))
    answers = yield Query(Handle(), whole.completed_source, (), rivals=steps, final=True)
    odds = [{token: round(p, 4) for token, p in each.distribution.items()} for each in answers]
    return Lesson(tuple(whole.state.covered), path, odds)

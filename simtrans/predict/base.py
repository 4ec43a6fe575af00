"""What the core knows of a predictor."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True, slots=True)
class Guesses:
    """How an unfinished sentence may go on. Words are spelled as they stand mid-sentence."""

    next_word: str
    next_word_probability: float
    verb: str
    """The verb or particle that would end the current clause."""
    verb_probability: float
    verb_pending: float
    """The probability that the current clause still has a final verb or particle to come."""
    clause_end: float
    """The probability that a comma or the end of the sentence comes next."""


class Predictor(Protocol):
    def guess(self, prefixes: Sequence[Sequence[str]]) -> list[Guesses]:
        """Answer a batch of sentence beginnings: words as sent, punctuation attached."""

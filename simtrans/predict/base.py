"""What the core knows of a predictor."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

WORD_CLASSES = (
    "other",
    "determiner",
    "preposition",
    "attribute",
    "noun",
    "name",
    "pronoun",
    "adverb",
    "conjunction",
    "subordinator",
    "auxiliary",
    "finite verb",
    "non-finite verb",
)
LEAST_VERB_PROMISE = 0.35


@dataclass(frozen=True, slots=True)
class Outlook:
    """What the sentence still owes. Each is a probability, unless it says otherwise."""

    verb_pending: float
    """That the current clause still has a final verb or particle to come."""
    particle_pending: float
    """That it is a separable particle."""
    negation_pending: float
    clause_end: float
    """That a comma or the end of the sentence comes next."""
    verb_near: float
    """That a final verb comes within two words."""
    end_near: float
    """That the sentence ends within three words."""
    word_classes: tuple[float, ...]
    """Of the last word, for each of `WORD_CLASSES`."""


@dataclass(frozen=True, slots=True)
class Guesses:
    """How an unfinished sentence may go on. Words are spelled as they stand mid-sentence."""

    next_word: str
    next_word_probability: float
    verb: str
    """The verb or particle that would end the current clause."""
    verb_probability: float
    outlook: Outlook | None = None
    """None in a language without a trained predictor."""

    @property
    def verb_pending(self) -> float:
        return self.outlook.verb_pending if self.outlook else 0.0

    @property
    def worth_translating(self) -> tuple[str, ...]:
        """A verb that is both far off and unlikely tells nothing that the next word does not."""
        if self.outlook and self.outlook.verb_near + self.verb_probability < LEAST_VERB_PROMISE:
            return (self.next_word,)
        return self.next_word, self.verb


class Predictor(Protocol):
    def guess(self, prefixes: Sequence[Sequence[str]]) -> list[Guesses]:
        """Answer a batch of sentence beginnings: words as sent, punctuation attached."""

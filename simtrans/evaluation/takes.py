"""What goes into one session of an evaluation, and the record of what came out."""

from dataclasses import dataclass, field
from typing import NamedTuple

from simtrans.latency import word_delays


@dataclass(frozen=True)
class Speech:
    """A sentence, or a whole talk."""

    words: tuple[str, ...]
    times: tuple[float, ...] = ()
    """When each word has been said, if that is known."""


class Decision(NamedTuple):
    """One choice of the learned policy. It is a tuple because a report holds so many."""

    read: int
    next_word: str
    verb: str
    tokens: tuple[str, ...]
    """What the bare prefix, the guessed next word and the verb would, if asked, each write."""
    percents: tuple[int | None, ...]
    """Those tokens' probabilities, if the translator tells."""
    action: int
    token: str
    """What was written or waited at. A look ahead may choose one that is not in `tokens`."""


@dataclass
class Take:
    answers: list[str] = field(default_factory=list)
    """The text that each message caused."""
    read: list[int] = field(default_factory=list)
    """For each answer, how many words had been sent."""
    times: list[float] = field(default_factory=list)
    """For each answer, when it came on the speaker's clock, if there is one."""
    compute_seconds: float = 0.0
    decisions: list[Decision] = field(default_factory=list)

    @classmethod
    def word_by_word(cls, answers: list[str]) -> Take:
        """From an answer to each word, and one to the flush."""
        return cls(answers, [*range(1, len(answers)), len(answers) - 1])

    @property
    def words(self) -> list[str]:
        return "".join(self.answers).split()

    @property
    def delays(self) -> list[int]:
        return [self.read[answer] for answer in self._completing_answers()]

    @property
    def word_times(self) -> list[float]:
        return [self.times[answer] for answer in self._completing_answers()] if self.times else []

    def _completing_answers(self) -> list[int]:
        return [count - 1 for count in word_delays(self.answers, len(self.answers))]

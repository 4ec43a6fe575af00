"""What the learned policy knows when it decides on one token."""

from dataclasses import dataclass
from enum import IntEnum

from simtrans.predict.base import Guesses
from simtrans.translators.base import END, Continuation, opens_word

REMEMBERED_TRANSLATIONS = 2


class Action(IntEnum):
    """Each action that writes is the index of the hypothesis whose token it writes."""

    COMMIT = 0
    NEXT_WORD = 1
    VERB = 2
    WAIT = 3


@dataclass(frozen=True, slots=True)
class Evidence:
    source: tuple[str, ...]
    written: tuple[str, ...]
    word_closed: bool
    guesses: Guesses
    continuations: tuple[Continuation, ...]
    """Of the bare prefix, the guessed next word and the guessed verb."""
    passed_over: tuple[tuple[str, ...], ...]
    """The hypotheses' tokens at each earlier wait before this token, oldest first."""
    written_now: int
    """Tokens written since the last source word."""
    earlier: tuple[tuple[str, ...], ...] = ()
    """The whole translations of the last shorter prefixes, newest first, if there were any."""

    @property
    def backlog(self) -> int:
        """Words read less words begun."""
        return len(self.source) - sum(map(opens_word, self.written))

    @property
    def candidates(self) -> dict[Action, str]:
        """The distinct tokens on offer. A guess is credited only with one that commit lacks."""
        offers: dict[str, Action] = {}
        for action, continuation in zip(Action, self.continuations, strict=False):
            # A translator that cannot be given a prefix could not mend a wrong prediction.
            if action == Action.COMMIT or continuation.probabilities:
                offers.setdefault(continuation.token, action)
        return {action: token for token, action in offers.items() if token != END}

"""What the learned policy knows when it decides on one token."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

from simtrans.asking import Asking
from simtrans.hypotheses import Hypotheses, by_output
from simtrans.predict.base import Guesses
from simtrans.segment import Segment
from simtrans.translators.base import END, opens_word

EARLIER_PREFIXES = 2

Tokens = tuple[str, ...]


class Action(IntEnum):
    """Each action that writes is the index of the hypothesis whose token it writes."""

    COMMIT = 0
    NEXT_WORD = 1
    VERB = 2
    WAIT = 3


@dataclass(frozen=True)
class Evidence:
    source: tuple[str, ...]
    written: Tokens
    guesses: Guesses
    continuations: Hypotheses = ()
    earlier: tuple[Tokens, ...] = ()
    """What the last shorter prefixes had still to say, if translations come whole."""

    @cached_property
    def backlog(self) -> int:
        """Words read less words begun."""
        return len(self.source) - sum(map(opens_word, self.written))

    @cached_property
    def candidates(self) -> dict[Action, str]:
        """The distinct tokens on offer. A guess is credited only with one that commit lacks."""
        offers: dict[str, Action] = {}
        for action, continuation in zip(Action, self.continuations, strict=False):
            # A translator that cannot be given a prefix could not mend a wrong prediction.
            if action == Action.COMMIT or continuation.probabilities:
                offers.setdefault(continuation.token, action)
        return {action: token for token, action in offers.items() if token != END}

    def credit(self, token: str) -> Action:
        """The first hypothesis that offers the token, or else the first that lists it."""
        claims = [(each.token == token, token in each.distribution) for each in self.continuations]
        return Action(claims.index(max(claims)))


def gather(
    segment: Segment, guesses: Guesses, rivals: Sequence[Tokens] = ()
) -> Asking[list[Evidence]]:
    """The evidence for the segment's next token, and for that after each rival output."""
    outputs = [segment.tokens, *rivals]
    answers = yield from segment.propose(guesses.worth_translating, rivals)
    hypotheses = by_output(answers, len(guesses.worth_translating))
    earlier = []
    # Those translations are cached, and stand in for the probabilities that are missing.
    if any(answer.rest for answer in answers):
        for (source,) in segment.state.notes:
            earlier.append((yield from segment.propose((), rivals, source)))
    return [
        Evidence(
            tuple(segment.state.covered),
            output,
            guesses,
            hypotheses[at],
            tuple(continuations[at].rest for continuations in earlier),
        )
        for at, output in enumerate(outputs)
    ]


def remember_prefix(segment: Segment) -> None:
    segment.state.notes = [[segment.source], *segment.state.notes][:EARLIER_PREFIXES]

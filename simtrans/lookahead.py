"""Chooses between close tokens by what would follow each.

The likeliest token is often one that many words begin with, none of them likely.
"""

from collections.abc import Callable, Mapping, Sequence
from math import log

from simtrans.asking import Asking
from simtrans.hypotheses import Hypotheses, mean_odds
from simtrans.search import Beam, Tail, prune
from simtrans.translators.base import STOPS

DEPTH = 3
WIDTH = 2
MAX_DEFICIT = 1.1
"""A tail this far behind the best, in log probability, is not worth a row."""
_LEAST_GOING_ON = 0.2


def choose_token(
    ask: Callable[[Sequence[Tail]], Asking[list[Hypotheses]]],
    may_write: Callable[[str], bool],
    token: str,
    hypotheses: Hypotheses,
) -> Asking[str]:
    """Give the likeliest tail's first token, or else `token`. `ask` may give no answers."""
    if token in STOPS:
        return token
    beams = prune(_extend(Beam((), 0.0), mean_odds(hypotheses)), WIDTH, MAX_DEFICIT)
    beams = [beam for beam in beams if beam.tail[0] not in STOPS and may_write(beam.tail[0])]
    for _ in range(DEPTH - 1):
        if len({beam.tail[0] for beam in beams}) < 2:
            break
        answers = yield from ask([beam.tail for beam in beams])
        longer = [
            each
            for beam, answer in zip(beams, answers, strict=False)
            for each in _extend(beam, mean_odds(answer))
        ]
        if not longer:
            break
        beams = prune(longer, WIDTH, MAX_DEFICIT)
        token = beams[0].tail[0]
    return token


def _extend(beam: Beam, odds: Mapping[str, float]) -> list[Beam]:
    """The source goes on, so the odds are those given that the sentence does not stop."""
    # Then it is the full stop of Mr. or 3.5.
    if odds.get(".", 0.0) > 1 - _LEAST_GOING_ON:
        return [Beam((*beam.tail, "."), beam.log_probability + log(odds["."]))]
    going_on = max(1 - sum(odds.get(stop, 0.0) for stop in STOPS), _LEAST_GOING_ON)
    return [
        Beam((*beam.tail, token), beam.log_probability + log(probability / going_on))
        for token, probability in odds.items()
        if token not in STOPS
    ]

"""Beam search for the rest of a translation, through the black-box interface."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import log

from simtrans.asking import Asking
from simtrans.translators.base import END, Continuation, leaves_word_whole, opens_word

Tail = tuple[str, ...]

# A tail this far behind the best, in log probability, is not worth a row.
_MAX_DEFICIT = 3.0
REWARD_PER_CHARACTER = 0.22
"""Likelihood alone favours a tail that leaves something out."""
REWARD_AFTER_EARLY_WORDS = 0.14
"""Those have said some of it in their own way, and a long tail would say it again."""


@dataclass(frozen=True, slots=True)
class Beam:
    tail: Tail
    log_probability: float


def prune(beams: Sequence[Beam], width: int, max_deficit: float) -> list[Beam]:
    """The likeliest first, without those too far behind it."""
    best = sorted(beams, key=lambda beam: -beam.log_probability)[:width]
    return [beam for beam in best if beam.log_probability > best[0].log_probability - max_deficit]


def search(
    ask: Callable[[Sequence[Tail]], Asking[list[Continuation]]],
    fits: Callable[[Tail], bool],
    width: int,
    owed_characters: int = 0,
    reward: float = REWARD_PER_CHARACTER,
) -> Asking[Tail]:
    """Give the likeliest tail. Its length counts in its favour, up to `owed_characters`."""

    def worth(beam: Beam) -> float:
        characters = min(sum(map(len, beam.tail)), owed_characters)
        return beam.log_probability + reward * characters

    beams = [Beam((), 0.0)]
    finished: list[Beam] = []
    while True:
        continuations = yield from ask([beam.tail for beam in beams])
        candidates = [
            Beam((*beam.tail, token), beam.log_probability + log(probability))
            for beam, continuation in zip(beams, continuations, strict=True)
            for token, probability in continuation.distribution.items()
            if leaves_word_whole(token) or any(map(opens_word, beam.tail))
        ]
        kept = prune(candidates, width, _MAX_DEFICIT)
        best = kept[0]
        finished += [beam for beam in kept if beam.tail[-1] == END and fits(beam.tail)]
        beams = [beam for beam in kept if beam.tail[-1] != END]
        if not (beams and fits(best.tail)) or max([*finished, *beams], key=worth) in finished:
            break
    if finished:
        return max(finished, key=worth).tail[:-1]
    # Cut off before the last word, so that no half word is left.
    return best.tail[: max((at for at, t in enumerate(best.tail) if opens_word(t)), default=0)]

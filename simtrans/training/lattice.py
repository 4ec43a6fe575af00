"""All that a policy could meet in one sentence, asked of the translator once.

The *path* is the translation of the whole sentence. A *row* has the evidence after one source
word, for each stretch of the path that might have been written by then. A *detour* rolls out a
token that leaves the path. Any policy can then be played, and valued, without the translator.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from math import log

from simtrans.asking import Asking, Call
from simtrans.direction import Direction
from simtrans.evaluation.meaning import particle_word, without_particle
from simtrans.policy.evidence import Evidence, Tokens, gather, remember_prefix
from simtrans.predict.base import Guesses, Predictor
from simtrans.segment import Segment, SegmentState
from simtrans.transcript.words import Heard
from simtrans.translators.base import END, Continuation, Handle, Query, opens_word

MAX_BACKLOG = 9
"""A row reaches this many source words back."""
MAX_DETOUR_TOKENS = 12
REJOINING_TOKENS = 2
"""A detour is over once it has said this many tokens as the path does."""


@dataclass(frozen=True, slots=True)
class Row:
    guesses: Guesses
    first: int
    """How many tokens are written at the first view; each further view has one more."""
    views: list[tuple[tuple[Continuation, ...], tuple[Tokens, ...]]]
    """The continuations and the earlier translations of `Evidence`."""


@dataclass(frozen=True, slots=True)
class Detour:
    at: int
    token: str
    text: str
    """The whole translation, if the token is written and the rest follows with hindsight."""
    deficit: float | None
    """The log probability that it gives up against the path, if the translator tells."""


@dataclass(frozen=True, slots=True)
class Lattice:
    source: tuple[str, ...]
    path: Tokens
    rows: list[Row]
    """One for each word but the last, which leaves nothing to decide."""
    detours: list[Detour]
    particle_word: str

    def evidence(self, read: int) -> Iterator[Evidence]:
        row = self.rows[read - 1]
        for at, view in enumerate(row.views, row.first):
            yield Evidence(self.source[:read], self.path[:at], row.guesses, *view)


def survey(words: Sequence[str], direction: Direction, predictor: Predictor) -> Asking[Lattice]:
    whole, handle = whole_segment(words, direction), Handle()
    path, steps = yield from _translate(whole, handle)
    places = even_places(path, len(words))
    segment = Segment(SegmentState())
    rows = []
    for read, word in enumerate(words[:-1], 1):
        segment.add(Heard(word), direction.spell)
        guesses = yield Call(predictor.guess, words[:read])
        first, end = bisect_left(places, read - MAX_BACKLOG), bisect_left(places, read)
        segment.state.tokens = list(path[:first])
        seen = yield from gather(segment, guesses, [path[:at] for at in range(first + 1, end)])
        remember_prefix(segment)
        views = [(tuple(map(_rounded, each.continuations)), each.earlier) for each in seen]
        rows.append(Row(guesses, first, views[: end - first]))
    lattice = Lattice(tuple(whole.state.covered), path, rows, [], "")
    detours = yield from _roll_out(lattice, steps, whole.completed_source, handle)
    key = ""
    if shorter := without_particle(words, direction.language):
        other, _ = yield from _translate(whole_segment(shorter, direction), handle)
        key = particle_word("".join(path), "".join(other))
    return replace(lattice, detours=detours, particle_word=key)


def even_places(path: Tokens, source_words: int) -> list[float]:
    """Where in the source each token belongs, if both sides go at an even pace."""
    begun = list(accumulate(map(opens_word, path)))
    return [(count - 1) * source_words / max(begun[-1], 1) for count in begun]


def whole_segment(words: Sequence[str], direction: Direction) -> Segment:
    segment = Segment(SegmentState())
    for word in words:
        segment.add(Heard(word), direction.spell)
    return segment


def _translate(whole: Segment, handle: Handle) -> Asking[tuple[Tokens, list[Continuation]]]:
    """Greedily, as the policy writes. There is one step more than tokens."""
    steps: list[Continuation] = []
    while True:
        (step,) = yield Query(handle, whole.completed_source, whole.tokens, final=True)
        steps.append(step)
        if step.token == END or not whole.has_room_for(step.token):
            return whole.tokens, steps
        whole.state.tokens.append(step.token)


def _roll_out(
    lattice: Lattice, steps: Sequence[Continuation], source: str, handle: Handle
) -> Asking[list[Detour]]:
    path = lattice.path
    along = [0.0, *accumulate(_log_odds(step, step.token) for step in steps)]
    has_odds = steps[0].probabilities is not None
    walking = {
        (at, token): ((*path[:at], token), along[at] + _log_odds(steps[at], token))
        for read in range(1, len(lattice.source))
        for evidence in lattice.evidence(read)
        for token in evidence.candidates.values()
        if token != path[at := len(evidence.written)]
    }
    detours = []
    while walking:
        first, *others = (output for output, _ in walking.values())
        answers = yield Query(handle, source, first, rivals=tuple(others), final=True)
        for (at, token), answer in zip(list(walking), answers, strict=True):
            output, log_odds = walking.pop((at, token))
            output = (*output, *(answer.rest or [answer.token]), *[END] * bool(answer.rest))
            log_odds += _log_odds(answer, answer.token)
            if (joined := _rejoining(output, (*path, END), at)) is None:
                walking[at, token] = output, log_odds
                continue
            deficit = round(along[joined] - log_odds, 2) if has_odds else None
            detours.append(Detour(at, token, "".join((*output, *path[joined:])), deficit))
    return detours


def _rejoining(output: Tokens, path: Tokens, start: int) -> int | None:
    """Where the path takes over from the detour, once it does."""
    if output[-1] == END:
        return len(path)
    for end in range(start + REJOINING_TOKENS, min(len(output) + 4, len(path)) + 1):
        if path[end - REJOINING_TOKENS : end] == output[start + 1 :][-REJOINING_TOKENS:]:
            return end
    return min(len(output), len(path)) if len(output) - start >= MAX_DETOUR_TOKENS else None


def _log_odds(step: Continuation, token: str) -> float:
    # An unlisted token is taken to lie well below the last one listed.
    return log(step.distribution.get(token, min(step.distribution.values()) / 8))


def _rounded(continuation: Continuation) -> Continuation:
    """Halves the checkpoints."""
    if not continuation.probabilities:
        return continuation
    odds = {token: round(p, 4) for token, p in continuation.probabilities.items()}
    kept = {token: p for token, p in odds.items() if p} or continuation.probabilities
    return Continuation(continuation.token, kept)

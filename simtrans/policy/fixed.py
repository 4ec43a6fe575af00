"""The policies that learn nothing. None of them ends a sentence before the source does."""

from collections.abc import Sequence
from itertools import chain

from simtrans.alignment import common_length, has_letters
from simtrans.asking import Asking
from simtrans.policy.base import Policy
from simtrans.segment import Segment
from simtrans.translators.base import END, split_into_words


class Batch(Policy):
    def write(self, segment: Segment, lag_excess: float) -> Asking[None]:
        yield from ()


class WaitK(Policy):
    """Stays `lag` words behind."""

    lag: int
    bounds_stalls = True

    def __init__(self, lag: int = 3) -> None:
        self.lag = lag

    def write(self, segment: Segment, lag_excess: float) -> Asking[None]:
        allowed = segment.read - self.lag + 1
        if segment.written >= allowed:
            return
        while True:
            (bare,) = yield from segment.propose()
            if bare.token == END or not segment.may_write(bare.token, allowed):
                break
            segment.write((yield from segment.choose(bare.token, (bare,), allowed)))
        segment.wait(bare.token)


class HoldN(Policy):
    """Writes the prefix's translation but for its last `lag` words."""

    lag: int

    def __init__(self, lag: int = 4) -> None:
        self.lag = lag

    def write(self, segment: Segment, lag_excess: float) -> Asking[None]:
        words = _words((yield from segment.translate_prefix()))
        _write_words(segment, words, len(words) - self.lag)


class Monotone(Policy):
    def write(self, segment: Segment, lag_excess: float) -> Asking[None]:
        return HoldN(0).write(segment, lag_excess)


class LocalAgreement(Policy):
    """Writes the words on which the last `lag` translations agree."""

    lag: int

    def __init__(self, lag: int = 2) -> None:
        self.lag = lag

    def write(self, segment: Segment, lag_excess: float) -> Asking[None]:
        rest = yield from segment.translate_prefix()
        written = len(segment.tokens)
        recent = segment.state.notes = [*segment.state.notes, [*segment.tokens, *rest]][-self.lag :]
        if len(recent) == self.lag:
            words = _words(rest)
            agreed = min(common_length(words, _words(earlier[written:])) for earlier in recent)
            _write_words(segment, words, agreed)


def _words(tokens: Sequence[str]) -> list[list[str]]:
    """Group tokens into words, without the punctuation that closes the whole."""
    end = len(tokens)
    while end and not has_letters(tokens[end - 1]):
        end -= 1
    return split_into_words(tokens[:end])


def _write_words(segment: Segment, words: list[list[str]], count: int) -> None:
    for token in chain.from_iterable(words[: max(count, 0)]):
        segment.write(token)
    segment.wait(words[count][0] if 0 <= count < len(words) else END)

"""Cuts text into words, whichever way it was typed."""

import re
import unicodedata
from itertools import accumulate
from typing import NamedTuple

_INVISIBLE = re.compile(
    r"[\u00ad\u200b\u2060\ufeff]"  # soft hyphen, zero-width space, word joiner, byte-order mark
    r"|\x1b\[[\d;]*[A-Za-z]|(?!\s)[\0-\x1f\x7f-\x9f]"  # would act on a viewer's terminal
)
QUOTES = "\"'„“”«»‚‘’‹›"
_OPENING, _CLOSING = "(" + QUOTES, ".,;:!?)" + QUOTES


class Heard(NamedTuple):
    """A word, and when it was spoken if the recogniser tells."""

    text: str
    start_time: float | None = None
    end_time: float | None = None


def split_words(text: str) -> list[str]:
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split()


def hear(text: str, start: float | None, end: float | None) -> list[Heard]:
    """Share the text's time out among its words, by their lengths."""
    words = split_words(text)
    if start is None or end is None or not words:
        return [Heard(word, start, end) for word in words]
    letters = [0, *accumulate(map(len, words))]
    times = [start + (end - start) * (said / letters[-1]) for said in letters[:-1]]
    return list(map(Heard, words, times, [*times[1:], end], strict=True))


def split_edges(word: str) -> tuple[str, str, str]:
    """Give a word's opening punctuation, its core and its closing punctuation."""
    rest = word.lstrip(_OPENING)
    core = rest.rstrip(_CLOSING)
    return word[: len(word) - len(rest)], core, rest[len(core) :]

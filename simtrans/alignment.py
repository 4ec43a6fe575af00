"""Compares words regardless of case, accents and punctuation."""

import re
from collections.abc import Iterable
from itertools import takewhile

from anyascii import anyascii


def fold(word: str) -> str:
    return re.sub(r"\W", "", anyascii(word)).casefold() or word.strip()


def common_length(first: Iterable[object], second: Iterable[object]) -> int:
    """How many leading items the two share."""
    pairs = zip(first, second, strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def has_letters(text: str) -> bool:
    """Digits count as letters."""
    return any(map(str.isalnum, text))

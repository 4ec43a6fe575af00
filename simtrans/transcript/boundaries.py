"""Where a segment ends."""

import re
from collections.abc import Sequence

from simtrans.language import Language
from simtrans.transcript.words import QUOTES

MAX_SEGMENT_WORDS = 80
MAX_SEGMENT_CHARACTERS = 640
LONG_SEGMENT_WORDS = 60
"""From here on a comma ends the segment too, which is better than a cut at the limit."""

ENCLOSING = QUOTES + "()[]"
_ORDINAL_OR_INITIALS = re.compile(r"(\d{1,3}|[IVX]+|[^\W\d]|(\w{1,2}\.)+\w{1,2})")


def ends_in_stop(word: str) -> bool:
    return word.rstrip(ENCLOSING).endswith((".", "!", "?", "…"))


def is_punctuated(word: str, language: Language) -> bool:
    """Ordinals and abbreviations do not count: even speech without punctuation has those."""
    return word.endswith((",", ";", ":")) or _is_certain_stop(word, language)


def ends_after(words: Sequence[str], language: Language) -> bool:
    """Whether the last word is certainly the last of its segment."""
    last = words[-1]
    return (
        _is_certain_stop(last, language)
        or (len(words) >= LONG_SEGMENT_WORDS and last.endswith((",", ";", ":")))
        or len(words) >= MAX_SEGMENT_WORDS
        or sum(map(len, words)) >= MAX_SEGMENT_CHARACTERS
    )


def ends_between(last: str, following: str, language: Language) -> bool:
    """Whether the following word shows that a doubtful full stop was one after all."""
    return ends_in_stop(last) and following.strip(ENCLOSING + ",") in language.sentence_openers


def _is_certain_stop(word: str, language: Language) -> bool:
    bare = word.lstrip(ENCLOSING)
    if not bare.endswith((".", "…")):
        return ends_in_stop(word)
    stem = re.split("[-–/]", bare[:-1])[-1]
    return not (
        bare.endswith(("...", "…"))
        or stem.casefold() in language.abbreviations
        or stem.endswith(language.abbreviated_endings)
        or _ORDINAL_OR_INITIALS.fullmatch(stem)
    )

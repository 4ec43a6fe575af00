"""Cuts text into words, whichever way it was typed."""

import unicodedata

# Soft hyphens, zero-width spaces, word joiners and byte-order marks.
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u2060\ufeff"))


def split_words(text: str) -> list[str]:
    return unicodedata.normalize("NFC", text.translate(_INVISIBLE)).split()

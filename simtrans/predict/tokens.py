"""How text is cut into tokens, the same way for training and for prediction."""

import re
import unicodedata

# Quotes and brackets are dropped: they say little about the verb, and speech has none.
_TOKEN = re.compile(r"\d+(?:[.,:]\d+)+|\w+(?:[-'’]\w+)*|[,;:.!?–—]")


def split_tokens(text: str) -> list[str]:
    """Cut text into words and punctuation marks, keeping their case."""
    return _TOKEN.findall(unicodedata.normalize("NFC", text))


def is_word(token: str) -> bool:
    return token[0].isalnum() or token[0] == "_"

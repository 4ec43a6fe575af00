"""How text is cut into tokens, the same way for training and for prediction."""

import re
import unicodedata
from collections.abc import Collection, Sequence

MAX_CLAUSE_WORDS = 12

# Quotes and brackets are dropped: they say little about the verb, and speech has none.
_TOKEN = re.compile(r"\d+(?:[.,:]\d+)+|\w+(?:[-'’]\w+)*|[,;:.!?–—]")


def split_tokens(text: str) -> list[str]:
    """Cut text into words and punctuation marks, keeping their case."""
    return _TOKEN.findall(unicodedata.normalize("NFC", text))


def is_word(token: str) -> bool:
    return token[0].isalnum() or token[0] == "_"


def open_clause(tokens: Sequence[str], subordinators: Collection[str]) -> Sequence[str]:
    """The last words, back to a punctuation mark or a word such as *weil*."""
    recent = tokens[-MAX_CLAUSE_WORDS:]
    for position in reversed(range(len(recent))):
        if not is_word(recent[position]):
            return recent[position + 1 :]
        if recent[position].lower() in subordinators:
            return recent[position:]
    return recent

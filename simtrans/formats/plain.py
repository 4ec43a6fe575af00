"""Plain text, word by word as it arrives."""

import re
from collections.abc import Iterable, Iterator

from simtrans.messages import MAX_MESSAGE_CHARACTERS, Flush, Words
from simtrans.transcript.words import split_words

WORD_PATIENCE_SECONDS = 1.0


def text_messages(chunks: Iterable[str]) -> Iterator[Words | Flush]:
    """Give each word once it is whole, and a flush for each line.

    An empty chunk stands for a pause, which also ends a word.
    """
    word, line_open = "", False
    for chunk in chunks:
        if chunk:
            line_open = not chunk.endswith("\n")
        *pieces, word = re.split(r"(\s)", word + (chunk or " "))
        for piece in pieces:
            yield from [Flush()] if piece == "\n" else map(Words, split_words(piece))
        if len(word) > MAX_MESSAGE_CHARACTERS:
            # Refuses it now, and does not wait for the word to end.
            yield Words(word)
    yield from map(Words, split_words(word))
    if line_open:
        yield Flush()

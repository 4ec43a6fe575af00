"""Plain text, word by word as it arrives."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace

from simtrans.messages import MAX_MESSAGE_CHARACTERS, Flush, Message, Update, Words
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


class Lines:
    """Keeps one output line for each input line, whatever segments end inside it."""

    def __init__(self) -> None:
        self._flushes: deque[int] = deque()

    def note(self, messages: Iterable[Message]) -> Iterator[Message]:
        for number, message in enumerate(messages, 1):
            if isinstance(message, Flush):
                self._flushes.append(number)
            yield message

    def as_segments(self, updates: Iterable[Update]) -> Iterator[Update]:
        """The messages must be sent one at a time, so that no update covers two lines."""
        for update in updates:
            ends_line = bool(self._flushes) and update.ack >= self._flushes[0]
            if ends_line:
                self._flushes.popleft()
            yield replace(update, segment_end=ends_line)

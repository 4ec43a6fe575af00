"""One speaker's session as a caller sees it, in process or over the network."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import Self

from simtrans.messages import End, Flush, Hypothesis, Message, Update, Words
from simtrans.transcript.words import split_words


class Stream(ABC):
    """Each call waits for its answer and gives the text that was committed meanwhile."""

    @abstractmethod
    def answer(self, message: Message) -> list[Update]:
        """Give the updates themselves, with their segment ends, times and tentative text."""

    @abstractmethod
    def close(self) -> None:
        """Drop the session, with whatever is not yet translated."""

    def exchange(self, message: Message) -> str:
        return "".join(update.text for update in self.answer(message))

    def words(self, text: str) -> str:
        return self.exchange(Words(text))

    def hypothesis(self, text: str, *, final: bool = False, id: str = "") -> str:
        return self.exchange(Hypothesis(text, final, id))

    def flush(self) -> str:
        return self.exchange(Flush())

    def end(self) -> str:
        return self.exchange(End())

    def translate(self, source: str | Iterable[str]) -> Iterator[str]:
        """Send the source word by word as it comes, then flush; yield text as it commits."""
        return filter(None, map(self.exchange, word_by_word(source)))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()


def word_by_word(source: str | Iterable[str]) -> Iterator[Message]:
    for text in [source] if isinstance(source, str) else source:
        yield from map(Words, split_words(text))
    yield Flush()

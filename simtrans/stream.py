"""One speaker's session as a caller sees it, in process or over the network."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import takewhile
from threading import Event, Semaphore, Thread
from typing import Self

from simtrans.errors import SimtransError
from simtrans.messages import End, Flush, Hypothesis, Message, Update, Words
from simtrans.transcript.words import split_words

MAX_UNANSWERED = 128


class Stream(ABC):
    """For live speech, use `feed`, or `send` in one thread and `updates` in another.

    Every other call waits for its answer and gives the text that was committed meanwhile.
    """

    _sent = 0
    """`send` counts its messages here."""

    @abstractmethod
    def send(self, message: Message) -> None:
        """Send without waiting for the answer."""

    @abstractmethod
    def updates(self) -> Iterator[Update]:
        """Yield updates, also those after a silence, until everything has been written."""

    @abstractmethod
    def close(self) -> None:
        """Drop the session, with whatever is not yet translated."""

    def feed(self, messages: Iterable[Message], ahead: int = MAX_UNANSWERED) -> Iterator[Update]:
        """Send the messages as they come, from another thread, then `End`; yield the updates.

        At most `ahead` messages are unanswered. A fault of `messages` is raised once the words
        before it are translated.
        """
        places, stopped = Semaphore(ahead), Event()
        faults: list[Exception] = []
        answered = self._sent

        def send_all() -> None:
            # `updates` tells why a session has ended.
            with suppress(SimtransError):
                for message in _ended(messages, faults):
                    places.acquire()
                    if stopped.is_set():
                        return
                    self.send(message)

        Thread(target=send_all, name="simtrans-input", daemon=True).start()
        try:
            for update in self.updates():
                if update.ack > answered:
                    places.release(update.ack - answered)
                    answered = update.ack
                yield update
        finally:
            stopped.set()
            places.release()
        if faults:
            raise faults[0]

    def answer(self, message: Message) -> list[Update]:
        """Give the updates themselves, with their segment ends, times and tentative text."""
        self.send(message)
        updates = []
        for update in self.updates():
            updates.append(update)
            if update.ack >= self._sent:
                return updates
        raise SimtransError("no message may follow end")

    def answer_all(self, messages: Iterable[Message]) -> Iterator[Update]:
        """Like `feed`, for recorded input: each message awaits the answer to the one before."""
        faults: list[Exception] = []
        for message in _ended(messages, faults):
            yield from self.answer(message)
        if faults:
            raise faults[0]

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


def _ended(messages: Iterable[Message], faults: list[Exception]) -> Iterator[Message]:
    try:
        yield from takewhile(lambda message: not isinstance(message, End), messages)
    except Exception as fault:
        faults.append(fault)
    yield End()

"""A session in this process. The thread that waits for its updates does the work."""

from collections import deque
from collections.abc import Iterator
from threading import Event, Lock
from time import monotonic

from simtrans.engine import Engine
from simtrans.errors import SimtransError
from simtrans.messages import End, Message, Settings, Update
from simtrans.stream import Stream


class LocalStream(Stream):
    """The clock runs only while `updates` waits with every message answered."""

    def __init__(self, engine: Engine, settings: Settings, models_in_use: Lock) -> None:
        self._engine = engine
        self._models_in_use = models_in_use
        self._inbox: deque[Message] = deque()
        self._outbox: deque[Update] = deque()
        self._ended = False
        self._woken = Event()
        engine.batcher.wake = self._woken.set
        with models_in_use:
            self._session = engine.open(settings)

    def send(self, message: Message) -> None:
        if self._ended:
            raise SimtransError("no message may follow end")
        self._ended = isinstance(message, End)
        self._sent += 1
        self._inbox.append(message)
        self._woken.set()

    def updates(self) -> Iterator[Update]:
        while True:
            while self._outbox:
                yield self._outbox.popleft()
            if self._session.done:
                return
            if self._session.error:
                raise self._session.error
            self._woken.clear()
            if not self._step() and not self._outbox and not self._session.error:
                deadline = self._engine.next_deadline
                self._woken.wait(None if deadline is None else deadline - monotonic())

    def close(self) -> None:
        with self._models_in_use:
            self._engine.close(self._session)
        self._woken.set()

    def _step(self) -> bool:
        with self._models_in_use:
            while self._inbox:
                try:
                    self._session.send(self._inbox.popleft())
                except SimtransError:
                    # The session has not counted the message that it refused.
                    self._sent -= 1
                    raise
            has_work = self._engine.step(monotonic())
            self._outbox.extend(self._session.take_updates())
        return has_work

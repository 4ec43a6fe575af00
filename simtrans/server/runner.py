"""Runs the engine on a thread of its own, so that inference never blocks the event loop."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from time import monotonic
from typing import TYPE_CHECKING
from weakref import WeakSet

from simtrans.errors import SimtransError
from simtrans.server.sessions import Event, Listener, Sessions

if TYPE_CHECKING:
    from simtrans.direction import Direction
    from simtrans.engine import Engine

logger = logging.getLogger(__name__)


class Runner:
    """Create and call it on the event loop. A session is known by the queue for its events."""

    def __init__(self, load_engine: Callable[[], Engine]) -> None:
        self._loop = asyncio.get_running_loop()
        self.loaded: asyncio.Future[Sequence[Direction]] = self._loop.create_future()
        """The engine's pairs of languages. Commands wait until they are there."""
        self.died = asyncio.Event()
        self._commands: SimpleQueue[Callable[[Sessions], None]] = SimpleQueue()
        self._listeners: WeakSet[Listener] = WeakSet()
        self._running = True
        self._thread = Thread(target=self._run, args=[load_engine], name="engine", daemon=True)
        self._thread.start()

    def listen(self) -> Listener:
        listener: Listener = asyncio.Queue()
        self._listeners.add(listener)
        if self.died.is_set():
            self._mourn()
        return listener

    def order(self, listener: Listener, method: Callable[..., None], *arguments: object) -> None:
        """Have a method of `Sessions` called on the engine's thread."""
        if not self.died.is_set():
            self._commands.put(lambda sessions: method(sessions, listener, *arguments))

    async def stop(self, patience: float) -> bool:
        """Tell whether the thread has ended. It cannot be interrupted while the model loads."""
        self._running = False
        self._wake()
        await asyncio.to_thread(self._thread.join, patience if self.loaded.done() else 0)
        return not self._thread.is_alive()

    def _wake(self) -> None:
        self._commands.put(lambda _sessions: None)

    def _run(self, load_engine: Callable[[], Engine]) -> None:
        try:
            engine = load_engine()
        except BaseException as error:
            self._loop.call_soon_threadsafe(self.loaded.set_exception, error)
            return
        engine.batcher.wake = self._wake
        self._loop.call_soon_threadsafe(self.loaded.set_result, engine.directions)
        try:
            self._step(engine, Sessions(engine, self._tell))
        except BaseException:
            logger.critical("the engine has stopped", exc_info=True)
            self._loop.call_soon_threadsafe(self._mourn)

    def _step(self, engine: Engine, sessions: Sessions) -> None:
        while self._running:
            now = monotonic()
            has_work = engine.step(now)
            sessions.deliver(now)
            deadline = engine.next_deadline
            patience = None if deadline is None else max(0.0, deadline - monotonic())
            with suppress(Empty):
                self._commands.get(block=not has_work, timeout=patience)(sessions)
            for _ in range(self._commands.qsize()):
                self._commands.get()(sessions)

    def _tell(self, listener: Listener, event: Event) -> None:
        self._loop.call_soon_threadsafe(listener.put_nowait, event)

    def _mourn(self) -> None:
        self.died.set()
        while self._listeners:
            self._listeners.pop().put_nowait(SimtransError("the engine has stopped", "unavailable"))

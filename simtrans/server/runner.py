"""Runs the engine on a thread of its own, so that inference never blocks the event loop."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from threading import Thread
from time import monotonic

from simtrans.engine import Engine
from simtrans.errors import SimtransError
from simtrans.messages import Message, Settings, Update
from simtrans.session import Session

Event = Update | SimtransError | None
"""What a session gives; `None` once it is done."""

logger = logging.getLogger(__name__)


class Runner:
    """Create and call it on the event loop."""

    def __init__(self, engine: Engine) -> None:
        self.translator_name = engine.translator.name
        self._engine = engine
        self._loop = asyncio.get_running_loop()
        self._commands: SimpleQueue[Callable[[], object]] = SimpleQueue()
        self._listeners: dict[Session, asyncio.Queue[Event]] = {}
        self._running = True
        engine.wake = partial(self._commands.put, lambda: None)
        self._thread = Thread(target=self._run, name="simtrans-engine", daemon=True)
        self._thread.start()

    @property
    def alive(self) -> bool:
        return self._thread.is_alive()

    async def open(self, settings: Settings, events: asyncio.Queue[Event]) -> Session:
        """The session is the engine thread's; the caller may only pass it back."""
        opened: Future[Session] = Future()

        def join() -> None:
            try:
                session = self._engine.open(settings)
            except SimtransError as error:
                opened.set_exception(error)
            else:
                self._listeners[session] = events
                opened.set_result(session)

        self._commands.put(join)
        try:
            return await asyncio.shield(asyncio.wrap_future(opened))
        except asyncio.CancelledError:
            opened.add_done_callback(lambda _: opened.exception() or self.close(opened.result()))
            raise

    def send(self, session: Session, message: Message) -> None:
        self._commands.put(partial(session.send, message))

    def close(self, session: Session) -> None:
        self._commands.put(partial(self._drop, session))

    async def stop(self) -> None:
        self._running = False
        self._engine.wake()
        await asyncio.to_thread(self._thread.join)

    def _run(self) -> None:
        while self._running:
            has_work = self._engine.step(monotonic())
            self._deliver()
            deadline = self._engine.next_deadline
            patience = None if deadline is None else max(0.0, deadline - monotonic())
            with suppress(Empty):
                self._commands.get(block=not has_work, timeout=patience)()
            for _ in range(self._commands.qsize()):
                self._commands.get()()

    def _deliver(self) -> None:
        for session, listener in list(self._listeners.items()):
            events: list[Event] = [*session.take_updates()]
            if session.error:
                # The exception's text may quote the transcript, so only its kind is told.
                kind = type(session.error).__name__
                logger.error("a session failed with %s", kind)
                events.append(SimtransError(f"translation failed with {kind}", "internal"))
            elif session.done:
                events.append(None)
            if session.error or session.done:
                self._drop(session)
            for event in events:
                self._loop.call_soon_threadsafe(listener.put_nowait, event)

    def _drop(self, session: Session) -> None:
        self._engine.close(session)
        self._listeners.pop(session, None)

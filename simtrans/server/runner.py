"""Runs the engine on a thread of its own, so that inference never blocks the event loop."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from threading import Thread
from time import monotonic
from traceback import format_tb
from uuid import uuid4

from simtrans.engine import Engine
from simtrans.errors import SimtransError
from simtrans.messages import Message, Settings, Update
from simtrans.session import Session
from simtrans.v1.translator_pb2 import Ready

Event = Ready | Update | SimtransError | None
"""What a session gives; `None` once it is done."""
Listener = asyncio.Queue[Event]

logger = logging.getLogger(__name__)


class Runner:
    """Create and call it on the event loop. A session is known by the queue for its events."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._loop = asyncio.get_running_loop()
        self._commands: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._sessions: dict[Listener, Session] = {}
        self._running = True
        engine.wake = partial(self._commands.put, lambda: None)
        self._thread = Thread(target=self._run, name="simtrans-engine", daemon=True)
        self._thread.start()

    @property
    def alive(self) -> bool:
        return self._thread.is_alive()

    def open(self, listener: Listener, settings: Settings) -> None:
        self._commands.put(partial(self._open, listener, settings))

    def send(self, listener: Listener, message: Message) -> None:
        self._commands.put(partial(self._send, listener, message))

    def close(self, listener: Listener) -> None:
        self._commands.put(partial(self._close, listener))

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

    def _open(self, listener: Listener, settings: Settings) -> None:
        try:
            session = self._sessions[listener] = self._engine.open(settings)
        except SimtransError as error:
            self._tell(listener, error)
            return
        ready = Ready(
            session=uuid4().hex,
            translator=self._engine.translator.name,
            policy=settings.policy,
            lag=session.policy.lag,
        )
        self._tell(listener, ready)

    def _send(self, listener: Listener, message: Message) -> None:
        if session := self._sessions.get(listener):
            session.send(message)

    def _close(self, listener: Listener) -> None:
        if session := self._sessions.pop(listener, None):
            self._engine.close(session)

    def _deliver(self) -> None:
        for listener, session in list(self._sessions.items()):
            for update in session.take_updates():
                self._tell(listener, update)
            if session.error or session.done:
                self._tell(listener, _report(session.error) if session.error else None)
                self._close(listener)

    def _tell(self, listener: Listener, event: Event) -> None:
        self._loop.call_soon_threadsafe(listener.put_nowait, event)


def _report(error: BaseException) -> SimtransError:
    # An exception's text may quote the transcript or a key, so only its kind and place are told.
    error = error.__cause__ or error
    kind = type(error).__name__
    logger.error("a session failed with %s\n%s", kind, "".join(format_tb(error.__traceback__)))
    return SimtransError(f"translation failed with {kind}", "internal")

"""The engine's sessions and who listens to each. All of it runs on the engine's thread."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from simtrans.errors import SimtransError
from simtrans.messages import End, Message, Settings, Update
from simtrans.server import metrics
from simtrans.v1.translator_pb2 import Ready

if TYPE_CHECKING:
    from simtrans.engine import Engine
    from simtrans.session import Session

Event = Ready | Update | SimtransError | None
"""What a session gives; `None` once it is done."""
Listener = asyncio.Queue[Event]

logger = logging.getLogger(__name__)


@dataclass
class _Entry:
    session: Session
    received: int
    """The client's messages. An end that the server adds is not counted."""
    ended: bool
    outcome: SimtransError | None = None
    lingering: bool = False


class Sessions:
    def __init__(self, engine: Engine, tell: Callable[[Listener, Event], None]) -> None:
        self._engine = engine
        self._tell = tell
        self._entries: dict[Listener, _Entry] = {}
        engine.batcher.on_batch = metrics.BATCH_SIZE.observe

    def open(self, listener: Listener, settings: Settings, checkpoint: str) -> None:
        engine = self._engine
        try:
            session = engine.restore(checkpoint) if checkpoint else engine.open(settings)
        except Exception as error:
            self._tell(listener, error if isinstance(error, SimtransError) else _report(error))
            return
        session.on_segment = metrics.LAG_WORDS.observe
        self._entries[listener] = _Entry(session, session.state.received, session.state.ended)
        ready = Ready(
            translator=session.direction.translator.name,
            source=session.direction.source,
            target=session.direction.target,
            policy=session.state.settings.policy,
            lag=session.policy.lag,
            received=session.state.received if checkpoint else None,
        )
        self._tell(listener, ready)

    def send(self, listener: Listener, message: Message) -> None:
        entry = self._entries.get(listener)
        if not entry or entry.ended:
            return
        try:
            entry.session.send(message)
        except Exception as error:
            self.finish(listener, _report(error))
        else:
            entry.received, entry.ended = entry.received + 1, isinstance(message, End)

    def finish(self, listener: Listener, outcome: SimtransError | None) -> None:
        """Write the rest, then tell the outcome."""
        entry = self._entries.get(listener)
        if entry and not entry.ended:
            entry.ended, entry.outcome = True, outcome
            entry.session.send(End())

    def linger(self, listener: Listener) -> None:
        """Let a silence write the rest. Unlike an end, that leaves the session fit to resume."""
        if entry := self._entries.get(listener):
            entry.lingering = True

    def close(self, listener: Listener) -> None:
        if entry := self._entries.pop(listener, None):
            self._engine.close(entry.session)

    def deliver(self, now: float) -> None:
        for listener, entry in list(self._entries.items()):
            session = entry.session
            for update in session.take_updates():
                self._tell(listener, replace(update, ack=min(update.ack, entry.received)))
            lingered = entry.lingering and session.tick(now) is None and not session.busy
            if session.error or session.done or lingered:
                self._tell(listener, _report(session.error) if session.error else entry.outcome)
                self.close(listener)


def _report(error: BaseException) -> SimtransError:
    if isinstance(error, SimtransError) and not error.__cause__:
        return error
    # An exception's text may quote the transcript or a key, so only its kind and place are told.
    error = error.__cause__ or error
    kind = type(error).__name__
    logger.error("a session failed with %s", kind, exc_info=error)
    return SimtransError(f"translation failed with {kind}", "internal")

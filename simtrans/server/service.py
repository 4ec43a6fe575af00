"""What both transports share: who is let in, and the sessions that are open."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from time import monotonic

from simtrans.errors import SimtransError
from simtrans.server import metrics
from simtrans.server.access import Access
from simtrans.server.config import Config
from simtrans.server.connection import Connection
from simtrans.server.conversation import Conversation
from simtrans.server.rooms import Room, Rooms
from simtrans.server.runner import Runner
from simtrans.v1 import translator_pb2 as pb
from simtrans.wire import encode_error

logger = logging.getLogger(__name__)


class Service:
    def __init__(self, config: Config, runner: Runner) -> None:
        self.config = config
        self.access = Access(config.token)
        self.rooms = Rooms(config.limits)
        self.draining = False
        self._runner = runner
        self._conversations: set[Conversation] = set()
        self._viewers = 0
        self.tasks: set[asyncio.Task[None]] = set()
        metrics.SESSIONS.set_function(self._conversations.__len__)
        metrics.VIEWERS.set_function(lambda: self._viewers)

    @property
    def status(self) -> str:
        if self._runner.died.is_set():
            return "stopped"
        return "draining" if self.draining else "ok" if self._runner.loaded.done() else "loading"

    @property
    def is_closed(self) -> bool:
        return self.status in ("stopped", "draining")

    async def language_pairs(self) -> list[tuple[str, str]]:
        directions = await asyncio.shield(self._runner.loaded)
        return [(direction.source, direction.target) for direction in directions]

    async def converse(self, connection: Connection) -> None:
        """Serve one session. It has its own task, since gRPC cancels this one at a hang-up."""
        task = asyncio.create_task(self._answer(connection))
        self.tasks.add(task)
        task.add_done_callback(self.tasks.discard)
        try:
            await asyncio.wait([task])
        finally:
            connection.hang_up()

    @contextmanager
    def view(self, key: str) -> Iterator[Room]:
        name = self.access.room_to_view(key)
        if self._viewers >= self.config.limits.max_viewers:
            raise self.config.limits.exceeded("max_viewers", "full")
        with self.rooms.enter(name) as room:
            self._viewers += 1
            try:
                yield room
            finally:
                self._viewers -= 1

    def dismiss_all(self) -> None:
        for conversation in self._conversations:
            conversation.dismiss(SimtransError("the server is shutting down", "unavailable"))

    async def _answer(self, connection: Connection) -> None:
        last, began, session = pb.ServerMessage(done=pb.Done()), monotonic(), None
        try:
            with self._admit(connection) as conversation:
                session = conversation.id
                await conversation.run()
        except SimtransError as error:
            metrics.ERRORS.labels(error.code).inc()
            last = pb.ServerMessage(error=encode_error(error))
        outcome = last.error.code or ("hung_up" if connection.gone else "done")
        seconds = round(monotonic() - began, 3)
        logger.info("session", extra={"session": session, "outcome": outcome, "seconds": seconds})
        await connection.say(last, self.config.limits.max_idle_seconds)

    @contextmanager
    def _admit(self, connection: Connection) -> Iterator[Conversation]:
        limits, name = self.config.limits, None
        if connection.room_key:
            name = self.access.room_to_speak_in(connection.room_key)
        else:
            self.access.check_user(connection.token)
        if self.is_closed:
            raise SimtransError(f"the server is {self.status}", "unavailable")
        if len(self._conversations) >= limits.max_sessions:
            raise limits.exceeded("max_sessions", "full")
        with self.rooms.enter(name) if name else nullcontext() as room:
            conversation = Conversation(self._runner, limits, connection, room)
            self._conversations.add(conversation)
            try:
                yield conversation
            finally:
                self._conversations.remove(conversation)

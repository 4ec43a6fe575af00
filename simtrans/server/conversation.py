"""The protocol of one connection, the same on both transports."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from uuid import uuid4

from simtrans.errors import SimtransError
from simtrans.messages import End, Settings, Update
from simtrans.server.runner import Event, Runner
from simtrans.session import Session
from simtrans.v1 import translator_pb2 as pb
from simtrans.wire import decode

MAX_UNANSWERED_MESSAGES = 256
"""Beyond this the server reads no further, which slows the client and bounds memory."""


class Conversation:
    def __init__(self, runner: Runner, incoming: AsyncIterator[pb.ClientMessage]) -> None:
        self._runner = runner
        self._incoming = incoming
        self._events: asyncio.Queue[Event] = asyncio.Queue()
        self._room = asyncio.Semaphore(MAX_UNANSWERED_MESSAGES)
        self._received = 0
        self._acknowledged = 0

    async def replies(self) -> AsyncGenerator[pb.ServerMessage]:
        try:
            session = await self._runner.open(await self._read_start(), self._events)
        except SimtransError as error:
            yield _error(error)
            return
        reading = asyncio.create_task(self._read(session))
        try:
            yield self._ready(session)
            while isinstance(event := await self._events.get(), Update):
                # An end that the client did not send is not counted.
                ack = min(event.ack, self._received)
                if event.text or ack > self._acknowledged:
                    yield pb.ServerMessage(update=pb.Update(ack=ack, text=event.text))
                for _ in range(self._acknowledged, ack):
                    self._room.release()
                self._acknowledged = ack
            fault = event or await reading
            yield _error(fault) if fault else pb.ServerMessage(done=pb.Done())
        finally:
            reading.cancel()
            self._runner.close(session)

    async def _read_start(self) -> Settings:
        first = await anext(self._incoming, None)
        if first is None or not isinstance(settings := decode(first), Settings):
            raise SimtransError("the first message must be start")
        return settings

    async def _read(self, session: Session) -> SimtransError | None:
        """Pass messages on. However the input stops, the words so far are translated."""
        try:
            async for wire_message in self._incoming:
                message = decode(wire_message)
                if isinstance(message, Settings):
                    raise SimtransError("start may come only once")
                await self._room.acquire()
                self._received += 1
                if isinstance(message, End):
                    break
                self._runner.send(session, message)
        except SimtransError as error:
            return error
        finally:
            self._runner.send(session, End())
        return None

    def _ready(self, session: Session) -> pb.ServerMessage:
        ready = pb.Ready(
            session=uuid4().hex,
            translator=self._runner.translator_name,
            policy=session.state.settings.policy,
            lag=session.policy.lag,
        )
        return pb.ServerMessage(ready=ready)


def _error(error: SimtransError) -> pb.ServerMessage:
    return pb.ServerMessage(error=pb.Error(code=error.code, message=str(error)))

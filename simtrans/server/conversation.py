"""The protocol of one connection, the same on both transports."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from dataclasses import replace

from simtrans.errors import SimtransError
from simtrans.messages import End, Settings, Update
from simtrans.server.runner import Listener, Runner
from simtrans.v1 import translator_pb2 as pb
from simtrans.wire import decode, encode_update

MAX_UNANSWERED_MESSAGES = 256
"""Beyond this the server reads no further, which slows the client and bounds memory."""


class Conversation:
    def __init__(self, runner: Runner, incoming: AsyncIterator[pb.ClientMessage]) -> None:
        self._runner = runner
        self._incoming = incoming
        self._events: Listener = asyncio.Queue()
        self._room = asyncio.Semaphore(MAX_UNANSWERED_MESSAGES)
        self._received = 0
        self._acknowledged = 0

    async def replies(self) -> AsyncGenerator[pb.ServerMessage]:
        try:
            self._runner.open(self._events, await self._read_start())
        except SimtransError as error:
            yield _error(error)
            return
        reading = asyncio.create_task(self._read())
        try:
            while isinstance(event := await self._events.get(), pb.Ready | Update):
                if isinstance(event, pb.Ready):
                    yield pb.ServerMessage(ready=event)
                elif update := self._acknowledge(event):
                    yield pb.ServerMessage(update=update)
            fault = event or await reading
            yield _error(fault) if fault else pb.ServerMessage(done=pb.Done())
        finally:
            reading.cancel()
            self._runner.close(self._events)

    def _acknowledge(self, update: Update) -> pb.Update | None:
        # An end that the client did not send is not counted.
        ack = min(update.ack, self._received)
        answered, self._acknowledged = ack - self._acknowledged, ack
        for _ in range(answered):
            self._room.release()
        is_news = answered or update.text or update.segment_end or update.explanation
        return encode_update(replace(update, ack=ack)) if is_news else None

    async def _read_start(self) -> Settings:
        first = await anext(self._incoming, None)
        if first is None or not isinstance(settings := decode(first), Settings):
            raise SimtransError("the first message must be start")
        return settings

    async def _read(self) -> SimtransError | None:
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
                self._runner.send(self._events, message)
        except SimtransError as error:
            return error
        finally:
            self._runner.send(self._events, End())
        return None


def _error(error: SimtransError) -> pb.ServerMessage:
    return pb.ServerMessage(error=pb.Error(code=error.code, message=str(error)))

"""The protocol of one session, the same on both transports."""

import asyncio
from functools import partial
from secrets import token_hex

from simtrans.errors import SimtransError
from simtrans.messages import End, Message, Settings, Update
from simtrans.server import metrics
from simtrans.server.config import Limits
from simtrans.server.connection import Connection
from simtrans.server.inbox import Inbox
from simtrans.server.rooms import Room
from simtrans.server.runner import Runner
from simtrans.server.seat import Seat
from simtrans.server.sessions import Event, Sessions
from simtrans.v1 import translator_pb2 as pb
from simtrans.wire import decode, encode_update


class Conversation:
    """In a room it outlives its connection, since the viewers are owed the speaker's last words."""

    def __init__(
        self, runner: Runner, limits: Limits, connection: Connection, room: Room | None
    ) -> None:
        self.id = token_hex(16)
        self._limits = limits
        self._connection = connection
        self._room = room
        self._events = runner.listen()
        self._order = partial(runner.order, self._events)
        self._inbox = Inbox(limits, partial(self._order, Sessions.send))
        self._seat: Seat | None = None
        self._settings: Settings | None = None
        self._tentative: str | None = None
        self._acknowledged = 0
        connection.on_hang_up = self._hang_up

    async def run(self) -> None:
        """Return once everything is written, or raise the error that ends the session."""
        reading = asyncio.create_task(self._read())
        try:
            while (event := await self._next_event()) is not None:
                await (self._greet(event) if isinstance(event, pb.Ready) else self._pass_on(event))
        except SimtransError as error:
            # After `unavailable`, the speaker may come back and finish the line.
            if self._seat and error.code != "unavailable":
                self._seat.close_line()
            raise
        finally:
            reading.cancel()
            self._inbox.discard()
            self._order(Sessions.close)
            if self._seat:
                self._seat.leave()

    def dismiss(self, error: SimtransError) -> None:
        """End the session now. One that cannot resume elsewhere first gets the rest written."""
        self._inbox.drop_waiting()
        if self._settings and not self._settings.resumable:
            self._order(Sessions.finish, error)
        else:
            self._events.put_nowait(error)
        self._inbox.close()

    async def _next_event(self) -> pb.Ready | Update | None:
        event: Event
        try:
            async with asyncio.timeout(self._limits.max_idle_seconds):
                event = await self._events.get()
        except TimeoutError:
            idle = self._limits.exceeded("max_idle_seconds", "idle")
            if self._inbox.closed:
                raise idle from None
            self._stop(idle)
            return await self._next_event()
        if self._seat and self._seat.taken_over:
            raise SimtransError("the session was resumed on another connection", "replaced")
        if isinstance(event, SimtransError):
            raise event
        return event

    async def _greet(self, ready: pb.Ready) -> None:
        ready.session = self.id
        self._inbox.handled = ready.received
        missed = self._seat.greet(ready) if self._seat else []
        await self._say(pb.ServerMessage(ready=ready))
        for update in missed:
            await self._say(pb.ServerMessage(update=update))

    async def _pass_on(self, update: Update) -> None:
        is_news = update.ack > self._acknowledged or update.tentative != self._tentative
        self._acknowledged, self._tentative = update.ack, update.tentative
        if is_news or update.text or update.segment_end or update.explanation:
            encoded = encode_update(update)
            if self._seat:
                self._seat.publish(encoded)
            await self._say(pb.ServerMessage(update=encoded))
        self._inbox.acknowledge(update.ack)

    async def _say(self, message: pb.ServerMessage) -> None:
        await self._connection.say(message, self._limits.max_idle_seconds)

    async def _read(self) -> None:
        while True:
            try:
                message = await self._connection.receive()
                if message is None:
                    return self._input_ended()
                if not self._inbox.closed:
                    self._take(message)
            except SimtransError as error:
                self._stop(error)
            except ConnectionError:
                return self._connection.hang_up()
            # A flood is there to be read at once, and would keep other clients waiting.
            await asyncio.sleep(0)

    def _take(self, wire_message: pb.ClientMessage) -> None:
        message = decode(wire_message)
        if self._settings is None:
            self._open(message, wire_message.start)
        elif isinstance(message, Settings):
            raise SimtransError("start may come only once")
        else:
            self._inbox.put(message, wire_message.ByteSize())
        if isinstance(message, End):
            self._inbox.close()

    def _open(self, settings: Settings | Message, start: pb.Start) -> None:
        if not isinstance(settings, Settings):
            raise SimtransError("the first message must be start")
        checkpoint = start.resume
        if self._room:
            self._seat = Seat(self._room, start, partial(self._events.put_nowait, None))
            checkpoint = self._seat.checkpoint
        if start.resume:
            metrics.RESUMES.inc()
        self._settings = settings
        self._order(Sessions.open, settings, checkpoint)

    def _stop(self, outcome: SimtransError | None) -> None:
        """However the input stops, the words so far are translated."""
        if self._settings is None:
            self._events.put_nowait(outcome or SimtransError("the first message must be start"))
        self._inbox.close(partial(self._order, Sessions.finish, outcome))

    def _input_ended(self) -> None:
        if self._seat and self._settings and self._settings.resumable:
            self._inbox.close(partial(self._order, Sessions.linger))
        else:
            self._stop(None)

    def _hang_up(self) -> None:
        if self._seat:
            self._input_ended()
        else:
            self._events.put_nowait(None)

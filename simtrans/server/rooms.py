"""Rooms: what their speakers have said, and the viewers who wait for more."""

import asyncio
from collections import OrderedDict
from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager
from itertools import count, islice, takewhile
from secrets import token_hex
from time import monotonic, time
from typing import TYPE_CHECKING, NamedTuple

from simtrans.server import metrics
from simtrans.server.config import Limits
from simtrans.v1.translator_pb2 import Joined, Line, ViewerMessage
from simtrans.wire import to_json

if TYPE_CHECKING:
    from simtrans.server.seat import Seat

HISTORY_CHARACTERS = 4_000_000
HISTORY_SECONDS = 24 * 3600


class _Change(NamedTuple):
    number: int
    frame: str
    """Written once for all viewers."""
    line: Line


class Room:
    """A viewer has no queue, only a position. A slow one skips a line's earlier states."""

    def __init__(self) -> None:
        self.seats: OrderedDict[str, Seat] = OrderedDict()
        self.members = 0
        self.last_used = monotonic()
        self.dropped_lines = 0
        self._changes: OrderedDict[str, _Change] = OrderedDict()
        self._characters = 0
        self._epoch = token_hex(4)
        self._numbers = count(1)
        self._changed = asyncio.Event()

    @property
    def is_blank(self) -> bool:
        return not (self._changes or self.seats)

    def transcript(self) -> list[Line]:
        lines = (change.line for change in self._changes.values() if change.line.text)
        return sorted(lines, key=lambda line: line.time)

    def publish(self, line: Line) -> None:
        line.time = round(time(), 3)
        if before := self._changes.get(line.id):
            if before.line.final or not line.text.startswith(before.line.text):
                return
            line.time = before.line.time
            if line == before.line:
                return
            self._characters -= len(self._changes.pop(line.id).frame)
        elif not (line.text or line.tentative):
            return
        number = next(self._numbers)
        frame = to_json(ViewerMessage(line=line, cursor=f"{self._epoch}-{number}"))
        self._changes[line.id] = _Change(number, frame, line)
        self._characters += len(frame)
        while self._characters > HISTORY_CHARACTERS:
            self._characters -= len(self._changes.popitem(last=False)[1].frame)
            self.dropped_lines += 1
        self._changed.set()
        self._changed = asyncio.Event()

    async def frames(self, recent: int, after: str) -> AsyncGenerator[str]:
        position = self._position(recent, after)
        yield to_json(ViewerMessage(joined=Joined(), cursor=f"{self._epoch}-{position}"))
        while True:
            changed = self._changed
            for change in self._changes_since(position):
                position = change.number
                yield change.frame
            await changed.wait()

    def _position(self, recent: int, after: str) -> int:
        if after:
            # Another epoch is another replica's, or this one's before a restart.
            epoch, _, number = after.partition("-")
            return int(number[:18]) if epoch == self._epoch and number.isdecimal() else 0
        skipped = next(islice(reversed(self._changes.values()), recent, None), None)
        return skipped.number if skipped else 0

    def _changes_since(self, position: int) -> list[_Change]:
        newest_first = reversed(self._changes.values())
        return list(takewhile(lambda change: change.number > position, newest_first))[::-1]


class Rooms:
    """A room exists from the first use of its link on this replica."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._rooms: dict[str, Room] = {}
        metrics.ROOMS.set_function(self._rooms.__len__)

    def find(self, name: str) -> Room:
        return self._rooms.get(name) or Room()

    @contextmanager
    def enter(self, name: str) -> Iterator[Room]:
        if name not in self._rooms and len(self._rooms) >= self._limits.max_rooms:
            raise self._limits.exceeded("max_rooms", "full")
        room = self._rooms[name] = self.find(name)
        room.members += 1
        try:
            yield room
        finally:
            room.members -= 1
            room.last_used = monotonic()
            if not room.members and room.is_blank:
                del self._rooms[name]

    def forget_old(self) -> None:
        for name, room in list(self._rooms.items()):
            age = monotonic() - room.last_used
            if not room.members and (room.is_blank or age > HISTORY_SECONDS):
                del self._rooms[name]

"""One speaker's place in a room: turns updates into lines, and carries both over a resume.

Viewers may have read text that a cut kept from the speaker. So the seat keeps the latest updates
for a while, and a speaker who comes back is given those, rather than new ones that might differ.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from hashlib import blake2s
from secrets import token_hex
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, ValidationError

from simtrans.errors import SimtransError
from simtrans.server.rooms import Room
from simtrans.v1 import translator_pb2 as pb

MAX_NAME_CHARACTERS = 100
KEPT_BYTES = 1 << 20
KEPT_SECONDS = 120
KEPT_SEATS = 256


class _Bookmark(BaseModel):
    """What a checkpoint in a room holds."""

    model_config = ConfigDict(extra="forbid")

    format: Literal[1]
    seat: str = Field(max_length=32)
    updates: NonNegativeInt = 0
    lines: NonNegativeInt = 0
    text: str = ""
    session: str = ""


class Seat:
    def __init__(self, room: Room, start: pb.Start, on_take_over: Callable[[], None]) -> None:
        self._name = " ".join(start.speaker.split())
        if len(self._name) > MAX_NAME_CHARACTERS:
            raise SimtransError(
                f"a speaker's name may have {MAX_NAME_CHARACTERS} characters", "too_large"
            )
        self._room = room
        self._resumable = start.resumable
        self._resumed = bool(start.resume)
        self._on_take_over = on_take_over
        self.taken_over = False
        fresh = _Bookmark(format=1, seat=token_hex(16))
        self._mark = _read_bookmark(start.resume) if start.resume else fresh
        self._kept: deque[pb.Update] = deque()
        if former := room.seats.pop(self._mark.seat, None):
            former.taken_over = True
            former._on_take_over()
            missed = former._mark.updates - self._mark.updates
            if 0 < missed <= len(former._kept):
                self._kept.extend(list(former._kept)[-missed:])
                self._mark = former._mark.model_copy()
        self._kept_bytes = sum(update.ByteSize() for update in self._kept)
        if self._resumable:
            room.seats[self._mark.seat] = self
            if len(room.seats) > KEPT_SEATS:
                room.seats.popitem(last=False)

    @property
    def checkpoint(self) -> str:
        return self._mark.session

    def greet(self, ready: pb.Ready) -> list[pb.Update]:
        """Give the updates that the speaker has missed."""
        if self._resumable and not self._resumed:
            ready.checkpoint = self._mark.model_dump_json()
        # On another replica, this puts the open line back.
        self._show()
        return list(self._kept)

    def publish(self, update: pb.Update) -> None:
        """Show the update to the viewers, and add the seat's state to its checkpoint."""
        mark = self._mark
        mark.text = (mark.text + update.text).lstrip()
        if update.segment_end:
            self.close_line()
        else:
            self._show(update.tentative)
        if self._resumable:
            mark.updates, mark.session = mark.updates + 1, update.checkpoint
            update.checkpoint = mark.model_dump_json()
            self._kept.append(update)
            self._kept_bytes += update.ByteSize()
            while self._kept_bytes > KEPT_BYTES and len(self._kept) > 1:
                self._kept_bytes -= self._kept.popleft().ByteSize()

    def close_line(self) -> None:
        self._show(final=True)
        self._mark.lines, self._mark.text = self._mark.lines + 1, ""

    def leave(self) -> None:
        self._on_take_over = lambda: None
        if self._resumable and not self.taken_over:
            asyncio.get_running_loop().call_later(KEPT_SECONDS, self._vacate)

    def _vacate(self) -> None:
        if self._room.seats.get(self._mark.seat) is self:
            del self._room.seats[self._mark.seat]

    def _show(self, tentative: str = "", *, final: bool = False) -> None:
        if self.taken_over:
            return
        mark = self._mark
        # Hashed, since whoever knows the seat can take it over.
        name = blake2s(f"{mark.seat}/{mark.lines}".encode(), digest_size=8).hexdigest()
        self._room.publish(
            pb.Line(id=name, speaker=self._name, text=mark.text, tentative=tentative, final=final)
        )


def _read_bookmark(checkpoint: str) -> _Bookmark:
    try:
        return _Bookmark.model_validate_json(checkpoint)
    except ValidationError:
        raise SimtransError("the checkpoint is damaged, or not from a room") from None

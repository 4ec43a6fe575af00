"""Making a room on a server, and following its captions."""

import json
from collections import OrderedDict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from simtrans.address import Address
from simtrans.errors import SimtransError
from simtrans.patience import RETRY_SECONDS, Patience
from simtrans.transports import reporting_faults
from simtrans.v1.translator_pb2 import Line, ViewerMessage
from simtrans.websocket import Websocket
from simtrans.wire import CAPTIONS_PATH, ROOMS_PATH, from_json

REMEMBERED_LINES = 1000
REQUEST_SECONDS = 30


@dataclass(frozen=True)
class RoomLinks:
    speaker: str
    captions: str
    overlay: str
    transcript: str


@dataclass(frozen=True, slots=True)
class Caption:
    line: str
    """Names one speaker's segment. The lines of several speakers interleave."""
    speaker: str
    text: str
    """The line's newly committed text, with its own spaces."""
    final: bool
    """The line is complete."""


def create_room(
    url: str, *, token: str | None = None, ca_file: Path | str | None = None
) -> RoomLinks:
    address = Address.parse(url, token, ca_file)
    request = Request(address.url("http", ROOMS_PATH), b"", address.headers)
    with reporting_faults():
        try:
            with urlopen(request, timeout=REQUEST_SECONDS, context=address.tls()) as response:
                links = json.load(response)
        except HTTPError as error:
            if error.headers.get_content_type() != "application/json":
                raise
            refusal = json.load(error)
            raise SimtransError(refusal["error"], refusal["code"]) from None
    return RoomLinks(*(links[name] for name in RoomLinks.__annotations__))


def follow(
    link: str,
    *,
    recent: int = 0,
    ca_file: Path | str | None = None,
    retry_seconds: float = RETRY_SECONDS,
) -> Viewer:
    """Join a room by any of its links. `recent` asks for that many earlier lines."""
    return Viewer(Address.parse(link, "", ca_file), recent, retry_seconds)


class Viewer:
    """Iterate for each piece of committed text, once, until any thread calls `close`."""

    def __init__(self, address: Address, recent: int, retry_seconds: float) -> None:
        self._address = address
        self._recent = recent
        self._patience = Patience(retry_seconds)
        self._cursor = ""
        self._seen: OrderedDict[str, Line] = OrderedDict()
        self._join()

    def __iter__(self) -> Iterator[Caption]:
        joined = True
        while not self._patience.given_up.is_set():
            try:
                if not joined:
                    self._join()
                    joined = True
                elif caption := self._news_in(self._receive().line):
                    yield caption
            except SimtransError as error:
                joined = False
                try:
                    self._patience.endure(error)
                except SimtransError:
                    if not self._patience.given_up.is_set():
                        raise
        self._socket.close()

    def close(self) -> None:
        self._patience.given_up.set()
        self._socket.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def _join(self) -> None:
        with reporting_faults():
            self._socket = Websocket(
                self._address, CAPTIONS_PATH, recent=self._recent, after=self._cursor
            )
        self._receive()
        self._patience.restore()

    def _receive(self) -> ViewerMessage:
        with reporting_faults():
            message = from_json(self._socket.recv(), ViewerMessage(), lenient=True)
        if message.HasField("error"):
            self._socket.close()
            raise SimtransError(message.error.message, message.error.code)
        self._cursor = message.cursor
        return message

    def _news_in(self, line: Line) -> Caption | None:
        before = self._seen.get(line.id, Line())
        text = line.text[len(before.text) :]
        if before.final or not (text or (line.final and before.text)):
            return None
        self._seen[line.id] = line
        if len(self._seen) > REMEMBERED_LINES:
            self._seen.popitem(last=False)
        return Caption(line.id, line.speaker, text, line.final)

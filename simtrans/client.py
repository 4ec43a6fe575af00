"""A session on a running server, over the websocket or gRPC, which outlasts its connection."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from threading import Lock
from typing import Unpack

from simtrans.address import Address
from simtrans.errors import SimtransError
from simtrans.messages import End, Message, Options, Settings, Update
from simtrans.patience import RETRY_SECONDS, Patience
from simtrans.stream import Stream
from simtrans.transports import Transport, open_transport
from simtrans.v1.translator_pb2 import ClientMessage, ServerMessage
from simtrans.wire import decode_update, encode


def connect(
    url: str,
    policy: str = "learned",
    lag: float | None = None,
    *,
    token: str | None = None,
    speaker: str = "",
    ca_file: Path | str | None = None,
    retry_seconds: float = RETRY_SECONDS,
    **options: Unpack[Options],
) -> RemoteStream:
    """Open a session at `ws://host:8080`, at `grpc://host:50051`, or by a room's speaker link.

    A lost connection is tried again for `retry_seconds`, and the session carries on.
    """
    start = encode(Settings(policy=policy, lag=lag, resumable=retry_seconds > 0, **options))
    start.start.speaker = speaker
    return RemoteStream(Address.parse(url, token, ca_file), start, retry_seconds)


class RemoteStream(Stream):
    """For live use, `send` from one thread and iterate over `updates` in another."""

    def __init__(self, address: Address, start: ClientMessage, retry_seconds: float) -> None:
        self._address = address
        self._start = start
        self._patience = Patience(retry_seconds)
        self._sending = Lock()
        self._unanswered: deque[ClientMessage] = deque()
        self._sent = 0
        self._ended = self._done = False
        self._open()

    def send(self, message: Message) -> None:
        """Send without waiting for the answer."""
        with self._sending:
            if self._ended:
                raise SimtransError("no message may follow end")
            self._ended = isinstance(message, End)
            self._unanswered.append(encode(message))
            self._sent += 1
            self._transport.send(self._unanswered[-1])

    def updates(self) -> Iterator[Update]:
        """Yield updates until everything has been written."""
        while not self._done:
            message = self._receive()
            self._done = message.HasField("done")
            if message.HasField("update"):
                self._start.start.resume = message.update.checkpoint
                with self._sending:
                    while len(self._unanswered) > self._sent - message.update.ack:
                        self._unanswered.popleft()
                yield replace(decode_update(message.update), checkpoint=None)

    def close(self) -> None:
        self._patience.given_up.set()
        self._transport.close()

    def _open(self) -> None:
        transport = open_transport(self._address)
        try:
            transport.send(self._start)
            ready = _receive_from(transport).ready
        except BaseException:
            transport.close()
            raise
        self.session = ready.session
        self.translator = ready.translator
        self.lag = ready.lag if ready.HasField("lag") else None
        self._start.start.resume = ready.checkpoint or self._start.start.resume
        with self._sending:
            self._transport = transport
            known = ready.received - (self._sent - len(self._unanswered))
            for message in islice(self._unanswered, known, None):
                transport.send(message)
        if self._patience.given_up.is_set():
            transport.close()

    def _receive(self) -> ServerMessage:
        connected = True
        while True:
            try:
                if not connected:
                    self._open()
                    # With work open, only an update counts: the same fault may come every time.
                    if not self._unanswered:
                        self._patience.restore()
                message = _receive_from(self._transport)
                self._patience.restore()
                return message
            except SimtransError as error:
                self._transport.close()
                self._patience.endure(error)
                connected = False


def _receive_from(transport: Transport) -> ServerMessage:
    message = transport.receive()
    if message.HasField("error"):
        raise SimtransError(message.error.message, message.error.code)
    return message

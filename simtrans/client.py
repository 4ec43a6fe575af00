"""A session on a running server, over the websocket or gRPC."""

from collections.abc import Iterator
from typing import Unpack

from simtrans.errors import SimtransError
from simtrans.messages import Message, Options, Settings, Update
from simtrans.stream import Stream
from simtrans.transports import Transport, open_transport
from simtrans.v1.translator_pb2 import ServerMessage
from simtrans.wire import decode_update, encode


def connect(
    url: str, policy: str = "learned", lag: float | None = None, **options: Unpack[Options]
) -> "RemoteStream":
    """Open a session at `ws://host:8080` or `grpc://host:50051`."""
    settings = Settings(policy=policy, lag=lag, **options)
    transport = open_transport(url)
    try:
        return RemoteStream(transport, settings)
    except BaseException:
        transport.close()
        raise


class RemoteStream(Stream):
    """For live use, `send` from one thread and iterate over `updates` in another."""

    def __init__(self, transport: Transport, settings: Settings) -> None:
        self._transport = transport
        self._sent = 0
        self._done = False
        transport.send(encode(settings))
        ready = self._receive().ready
        self.session = ready.session
        self.translator = ready.translator
        self.lag = ready.lag if ready.HasField("lag") else None

    def send(self, message: Message) -> None:
        """Send without waiting for the answer."""
        self._transport.send(encode(message))
        self._sent += 1

    def updates(self) -> Iterator[Update]:
        """Yield updates until everything has been written."""
        while not self._done:
            message = self._receive()
            self._done = message.HasField("done")
            if message.HasField("update"):
                yield decode_update(message.update)

    def answer(self, message: Message) -> list[Update]:
        self.send(message)
        updates = []
        for update in self.updates():
            updates.append(update)
            if update.ack >= self._sent:
                return updates
        raise SimtransError("no message may follow end")

    def close(self) -> None:
        self._transport.close()

    def _receive(self) -> ServerMessage:
        message = self._transport.receive()
        if message.HasField("error"):
            raise SimtransError(message.error.message, message.error.code)
        return message

"""The client's two ways to a server."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from queue import SimpleQueue
from typing import Protocol
from urllib.parse import SplitResult, urlsplit

import grpc
from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.sync.client import connect

from simtrans.errors import SimtransError
from simtrans.v1.translator_pb2 import ClientMessage, ServerMessage
from simtrans.v1.translator_pb2_grpc import TranslatorStub
from simtrans.wire import WEBSOCKET_PATH, from_json, to_json

_WEBSOCKET_SCHEMES = {"ws": "ws", "wss": "wss", "http": "ws", "https": "wss"}


class Transport(Protocol):
    def send(self, message: ClientMessage) -> None: ...

    def receive(self) -> ServerMessage: ...

    def close(self) -> None: ...


def open_transport(url: str) -> Transport:
    with _reporting_faults():
        parts = urlsplit(url)
        if parts.scheme == "grpc":
            return _Grpc(parts.netloc)
        if parts.scheme in _WEBSOCKET_SCHEMES:
            return _Websocket(parts)
    raise SimtransError("a server's address starts with ws://, wss://, http(s):// or grpc://")


class _Websocket:
    def __init__(self, url: SplitResult) -> None:
        path = url.path.removesuffix(WEBSOCKET_PATH).rstrip("/") + WEBSOCKET_PATH
        address = url._replace(scheme=_WEBSOCKET_SCHEMES[url.scheme], path=path).geturl()
        self._socket = connect(address, compression=None, max_queue=None).__enter__()

    def send(self, message: ClientMessage) -> None:
        # `receive` tells why the server hung up.
        with suppress(ConnectionClosed):
            self._socket.send(to_json(message))

    def receive(self) -> ServerMessage:
        with _reporting_faults():
            return from_json(self._socket.recv(), ServerMessage(), lenient=True)

    def close(self) -> None:
        self._socket.close()


class _Grpc:
    def __init__(self, address: str) -> None:
        self._channel = grpc.insecure_channel(address)
        self._outgoing: SimpleQueue[ClientMessage | None] = SimpleQueue()
        stub = TranslatorStub(self._channel)
        self._incoming: Iterator[ServerMessage] = stub.Translate(iter(self._outgoing.get, None))

    def send(self, message: ClientMessage) -> None:
        self._outgoing.put(message)

    def receive(self) -> ServerMessage:
        with _reporting_faults():
            if (message := next(self._incoming, None)) is None:
                raise ConnectionError("it ended the call")
            return message

    def close(self) -> None:
        self._outgoing.put(None)
        self._channel.close()


@contextmanager
def _reporting_faults() -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, WebSocketException, grpc.RpcError) as error:
        reason = error.details() if isinstance(error, grpc.RpcError) else error
        raise SimtransError(f"no connection to the server: {reason}", "unavailable") from error

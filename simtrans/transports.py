"""The client's two ways to a server."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import SimpleQueue
from typing import Protocol

import grpc
from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.frames import CloseCode

from simtrans.address import Address
from simtrans.errors import SimtransError
from simtrans.v1.translator_pb2 import ClientMessage, ServerMessage
from simtrans.v1.translator_pb2_grpc import TranslatorStub
from simtrans.websocket import Websocket
from simtrans.wire import GRPC_KEEPALIVE, ROOM_METADATA, WEBSOCKET_PATH, from_json, to_json


class Transport(Protocol):
    def send(self, message: ClientMessage) -> None: ...

    def receive(self) -> ServerMessage: ...

    def close(self) -> None: ...


def open_transport(address: Address) -> Transport:
    with reporting_faults():
        return _Grpc(address) if address.is_grpc else _Websocket(address)


class _Websocket:
    def __init__(self, address: Address) -> None:
        self._socket = Websocket(address, WEBSOCKET_PATH)

    def send(self, message: ClientMessage) -> None:
        # `receive` tells why the server hung up.
        with suppress(ConnectionClosed):
            self._socket.send(to_json(message))

    def receive(self) -> ServerMessage:
        with reporting_faults():
            return from_json(self._socket.recv(), ServerMessage(), lenient=True)

    def close(self) -> None:
        self._socket.close()


class _Grpc:
    def __init__(self, address: Address) -> None:
        # A shared pool would hand a new channel the old one's wait before it reconnects.
        options = [("grpc.use_local_subchannel_pool", 1), *GRPC_KEEPALIVE]
        if address.is_secure:
            roots = Path(address.ca_file).read_bytes() if address.ca_file else None
            credentials = grpc.ssl_channel_credentials(roots)
            self._channel = grpc.secure_channel(address.host, credentials, options)
        else:
            self._channel = grpc.insecure_channel(address.host, options)
        metadata = address.headers | ({ROOM_METADATA: address.room_key} if address.room_key else {})
        self._outgoing: SimpleQueue[ClientMessage | None] = SimpleQueue()
        self._incoming: Iterator[ServerMessage] = TranslatorStub(self._channel).Translate(
            iter(self._outgoing.get, None), metadata=list(metadata.items())
        )

    def send(self, message: ClientMessage) -> None:
        self._outgoing.put(message)

    def receive(self) -> ServerMessage:
        with reporting_faults():
            if (message := next(self._incoming, None)) is None:
                raise ConnectionError("it ended the call")
            return message

    def close(self) -> None:
        self._channel.close()
        self._outgoing.put(None)


@contextmanager
def reporting_faults() -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, WebSocketException, grpc.RpcError) as error:
        reason = error.details() if isinstance(error, grpc.RpcError) else error
        if _is_too_large(error):
            raise SimtransError(f"a message is too large: {reason}", "too_large") from error
        raise SimtransError(f"no connection to the server: {reason}", "unavailable") from error


def _is_too_large(error: Exception) -> bool:
    if isinstance(error, ConnectionClosed) and error.rcvd:
        return error.rcvd.code == CloseCode.MESSAGE_TOO_BIG
    return isinstance(error, grpc.RpcError) and error.code() == grpc.StatusCode.RESOURCE_EXHAUSTED

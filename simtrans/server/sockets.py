"""The websockets: a speaker's session, and a viewer's captions."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress

from starlette.websockets import WebSocket, WebSocketDisconnect
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from simtrans.errors import SimtransError
from simtrans.server.connection import Connection
from simtrans.server.requests import service_of, token_of, whole_number
from simtrans.v1.translator_pb2 import ClientMessage, ServerMessage, ViewerMessage
from simtrans.wire import MAX_FRAME_BYTES, encode_error, from_json, to_json

RECENT_LINES = 20


class BoundedProtocol(WebSocketsSansIOProtocol):
    """uvicorn answers every ping, also those of a client that never reads the answers."""

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        if self.transport.get_write_buffer_size() > 2 * MAX_FRAME_BYTES:
            self.transport.abort()


async def translate(socket: WebSocket) -> None:
    async def receive() -> ClientMessage:
        event = await socket.receive()
        if event["type"] != "websocket.receive":
            raise ConnectionError
        return from_json(event.get("text") or event.get("bytes") or "", ClientMessage())

    async def send(message: ServerMessage) -> None:
        await _send(socket, to_json(message))

    # A refusal comes as a message, since a browser cannot read why a handshake failed.
    await socket.accept()
    room_key = socket.query_params.get("room", "")
    await service_of(socket).converse(Connection(receive, send, token_of(socket), room_key))
    await _close(socket)


async def captions(socket: WebSocket) -> None:
    await socket.accept()
    query = socket.query_params
    try:
        recent = whole_number(socket, "recent", RECENT_LINES, 100_000)
        with service_of(socket).view(query.get("room", "")) as room:
            sending = asyncio.create_task(
                _show(socket, room.frames(recent, query.get("after", "")))
            )
            try:
                event = await socket.receive()
            finally:
                sending.cancel()
        if event["type"] == "websocket.receive":
            raise SimtransError("a viewer cannot send", "forbidden")
    except SimtransError as error:
        with suppress(ConnectionError):
            await _send(socket, to_json(ViewerMessage(error=encode_error(error))))
        await _close(socket)


async def _show(socket: WebSocket, frames: AsyncGenerator[str]) -> None:
    with suppress(ConnectionError):
        async with aclosing(frames):
            async for frame in frames:
                await _send(socket, frame)


async def _send(socket: WebSocket, frame: str) -> None:
    try:
        await socket.send_text(frame)
    except (WebSocketDisconnect, RuntimeError) as error:
        raise ConnectionError from error


async def _close(socket: WebSocket) -> None:
    # A client that does not read would keep the closing frame waiting.
    with suppress(WebSocketDisconnect, RuntimeError, TimeoutError):
        await asyncio.wait_for(socket.close(), 10)

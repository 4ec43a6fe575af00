"""The websockets: a speaker's session, and a viewer's captions."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress

from starlette.responses import PlainTextResponse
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

    if await _accept(socket):
        room_key = socket.query_params.get("room", "")
        await service_of(socket).converse(Connection(receive, send, token_of(socket), room_key))
        await _close(socket)


async def captions(socket: WebSocket) -> None:
    if not await _accept(socket):
        return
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


async def _accept(socket: WebSocket) -> bool:
    """On a 503 a proxy tries another replica. Other refusals are messages that a page can read."""
    service = service_of(socket)
    if service.is_closed:
        await socket.send_denial_response(PlainTextResponse(service.status, 503))
        return False
    await socket.accept()
    return True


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

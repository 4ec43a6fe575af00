"""The HTTP side: the page, the health check and the websocket."""

from collections.abc import AsyncIterator
from contextlib import aclosing, suppress
from pathlib import Path

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from simtrans.server.conversation import Conversation
from simtrans.server.runner import Runner
from simtrans.v1.translator_pb2 import ClientMessage
from simtrans.wire import WEBSOCKET_PATH, from_json, to_json

_PAGE = Path(__file__).with_name("page.html")


def create_app(runner: Runner) -> Starlette:
    async def page(_request: Request) -> Response:
        return FileResponse(_PAGE)

    async def health(_request: Request) -> Response:
        return PlainTextResponse("ok") if runner.alive else PlainTextResponse("stopped", 503)

    async def translate(socket: WebSocket) -> None:
        await socket.accept()
        with suppress(WebSocketDisconnect):
            async with aclosing(Conversation(runner, _messages(socket)).replies()) as replies:
                async for reply in replies:
                    await socket.send_text(to_json(reply))
            await socket.close()

    return Starlette(
        routes=[
            Route("/", page),
            Route("/healthz", health),
            WebSocketRoute(WEBSOCKET_PATH, translate),
        ]
    )


async def _messages(socket: WebSocket) -> AsyncIterator[ClientMessage]:
    while (event := await socket.receive())["type"] == "websocket.receive":
        yield from_json(event.get("text") or event.get("bytes") or "", ClientMessage())

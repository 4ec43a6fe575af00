"""The HTTP side: every route, and the headers and errors that they share."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from time import time

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles

from simtrans.errors import SimtransError
from simtrans.server import libretranslate, room_routes, sockets
from simtrans.server.origins import OriginCheck
from simtrans.server.requests import service_of, token_of, whole_number
from simtrans.server.service import Service
from simtrans.wire import CAPTIONS_PATH, ROOMS_PATH, WEBSOCKET_PATH

TOKEN_SECONDS = 600
MAX_TOKEN_SECONDS = 24 * 3600
HEADERS = [
    # Links carry keys, and answers carry transcripts.
    ("Referrer-Policy", "no-referrer"),
    ("Cache-Control", "no-store"),
    ("X-Content-Type-Options", "nosniff"),
    # OBS adds its user's styles to the overlay.
    ("Content-Security-Policy", "default-src 'self'; style-src 'self' 'unsafe-inline'"),
]

_STATIC = Path(__file__).with_name("static")
_STATUS = {
    "unauthenticated": 401,
    "forbidden": 403,
    "too_large": 413,
    "full": 429,
    "internal": 500,
    "unavailable": 503,
}


def create_app(service: Service) -> Starlette:
    app = Starlette(
        routes=[
            Route("/", _page("index.html")),
            Route("/captions", _page("captions.html")),
            Route("/overlay", _page("overlay.html")),
            Mount("/static", StaticFiles(directory=_STATIC, follow_symlink=True)),
            Route("/healthz", _health),
            Route("/metrics", _metrics),
            Route("/v1/tokens", _create_token, methods=["POST"]),
            Route(ROOMS_PATH, room_routes.create_room, methods=["POST"]),
            Route("/v1/transcript", room_routes.transcript),
            WebSocketRoute(WEBSOCKET_PATH, sockets.translate),
            WebSocketRoute(CAPTIONS_PATH, sockets.captions),
            Route("/languages", libretranslate.languages),
            Route("/translate", libretranslate.translate, methods=["POST"]),
            Route("/key/{token:path}/languages", libretranslate.languages),
            Route("/key/{token:path}/translate", libretranslate.translate, methods=["POST"]),
        ],
        middleware=[
            Middleware(OriginCheck, service.config),
            Middleware(
                CORSMiddleware,
                allow_origins=service.config.allow_origin,
                allow_methods=["GET", "POST"],
                allow_headers=["Authorization"],
            ),
        ],
        exception_handlers={SimtransError: _refuse, ClientDisconnect: lambda *_: Response()},
    )
    app.state.service = service
    return app


def _page(name: str) -> Callable[[Request], Awaitable[Response]]:
    async def page(_request: Request) -> Response:
        return FileResponse(_STATIC / name)

    return page


async def _health(request: Request) -> Response:
    status = service_of(request).status
    return PlainTextResponse(status, 200 if status == "ok" else 503)


async def _metrics(request: Request) -> Response:
    service_of(request).access.check_user(token_of(request))
    return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)


async def _create_token(request: Request) -> Response:
    access = service_of(request).access
    access.check_owner(token_of(request))
    expiry = int(time()) + whole_number(request, "seconds", TOKEN_SECONDS, MAX_TOKEN_SECONDS)
    return JSONResponse({"token": access.issue_token(expiry), "expires": expiry}, 201)


async def _refuse(_request: Request, error: Exception) -> Response:
    assert isinstance(error, SimtransError)
    return JSONResponse({"error": str(error), "code": error.code}, _STATUS.get(error.code, 400))

"""Keeps other sites' pages away from the server."""

from ipaddress import ip_address

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from simtrans.server.config import Config


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower().rstrip(".").split(".")[-1] == "localhost"


class OriginCheck:
    def __init__(self, app: ASGIApp, config: Config) -> None:
        self._app = app
        self._config = config

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if complaint := self._complaint(Headers(scope=scope)):
            refusal = JSONResponse({"error": complaint, "code": "forbidden"}, 403)
            app = refusal if scope["type"] == "http" else WebSocketClose()
        await app(scope, receive, send)

    def _complaint(self, headers: Headers) -> str | None:
        allowed = self._config.allow_origin
        host, origin = headers.get("host", "").lower(), headers.get("origin", "").lower()
        own = {f"http://{host}", f"https://{host}"}
        if origin and origin not in own and origin not in allowed:
            return "pages of this origin may not use the server; see --allow-origin"
        # A site can point its own name at 127.0.0.1, and would then pass as the same origin.
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        if name and not (self._config.token or is_loopback(name) or own.intersection(allowed)):
            return "without --token, the server answers only as localhost; see --allow-origin"
        return None

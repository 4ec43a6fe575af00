"""Where a server is, and what lets a client in."""

import os
import ssl
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

from simtrans.errors import SimtransError
from simtrans.wire import CAPTIONS_PATH, WEBSOCKET_PATH

_IS_SECURE = {"http": False, "https": True, "ws": False, "wss": True, "grpc": False, "grpcs": True}
_ROUTES = (WEBSOCKET_PATH, CAPTIONS_PATH, "/v1/transcript", "/captions", "/overlay")


@dataclass(frozen=True)
class Address:
    scheme: str
    host: str
    prefix: str
    """The path under which a proxy has put the server."""
    token: str = field(repr=False)
    room_key: str = field(repr=False)
    ca_file: Path | str | None

    @classmethod
    def parse(cls, url: str, token: str | None, ca_file: Path | str | None) -> Address:
        """Any of a server's addresses and links will do."""
        try:
            parts = urlsplit(url.strip())
        except ValueError:
            parts = urlsplit("")
        if parts.scheme not in _IS_SECURE or not parts.netloc:
            raise SimtransError(f"a server's address starts with {'://, '.join(_IS_SECURE)}://")
        query = dict(parse_qsl(parts.query))
        path = parts.path.rstrip("/")
        prefix = next((path.removesuffix(end) for end in _ROUTES if path.endswith(end)), path)
        room_key = query.get("room", "")
        if token is None:
            # A room's link is enough, and may lead to a stranger's server.
            token = query.get("token", "" if room_key else os.environ.get("SIMTRANS_TOKEN", ""))
        if not all(text.isascii() and text.isprintable() for text in (token.strip(), room_key)):
            raise SimtransError("a token or a room's key has only ASCII characters")
        return cls(parts.scheme, parts.netloc, prefix, token.strip(), room_key, ca_file)

    @property
    def is_secure(self) -> bool:
        return _IS_SECURE[self.scheme]

    @property
    def is_grpc(self) -> bool:
        return self.scheme.startswith("grpc")

    @property
    def headers(self) -> dict[str, str]:
        return {"authorization": f"Bearer {self.token}"} if self.token else {}

    def tls(self) -> ssl.SSLContext | None:
        return ssl.create_default_context(cafile=self.ca_file) if self.is_secure else None

    def url(self, scheme: str, route: str, **query: str | int) -> str:
        if self.is_grpc:
            raise SimtransError("this needs the server's http(s):// address")
        fields = urlencode({"room": self.room_key, **query} if self.room_key else query)
        url = f"{scheme}{'s' * self.is_secure}://{self.host}{self.prefix}{route}?{fields}"
        return url.removesuffix("?")

"""A translator's JSON interface over HTTP, and what each kind of failure means."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from time import time
from typing import Any

import httpx2
from pydantic import TypeAdapter, ValidationError

from simtrans.errors import SimtransError
from simtrans.translators.keys import redact
from simtrans.translators.line import Limits, Line, TryAgain

CONNECT_SECONDS = 5.0
STARTUP_PATIENCE = 15.0
"""Short, so that a mistyped address is soon reported."""
FIRST_RATE_PAUSE = 2.0
LONGEST_RATE_PAUSE = 60.0
_MAX_QUOTED = 300


class Refused(SimtransError):
    """Asking again would not help."""

    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status


class Service:
    def __init__(self, kind: str, address: str, headers: Mapping[str, str] | None = None) -> None:
        self.name = f"{kind}:{address}"
        self._limits = Limits.from_environment()
        self._client = httpx2.Client(
            base_url=_checked_url(kind, address),
            headers=headers,
            timeout=httpx2.Timeout(self._limits.patience, connect=CONNECT_SECONDS),
            limits=httpx2.Limits(max_connections=None),
        )
        self._rate_pause = self._rate_paused_until = 0.0

    def ask[Reply](self, path: str, reply: TypeAdapter[Reply], body: Any = None) -> Reply:
        """POST the body, or GET without one."""
        try:
            response = self._client.request("GET" if body is None else "POST", path, json=body)
        except httpx2.RequestError as error:
            raise TryAgain(f"{type(error).__name__}: {error}") from None
        if not response.is_success:
            raise self._failure(response)
        self._rate_pause = 0.0
        try:
            return reply.validate_json(response.content)
        except ValidationError:
            raise Refused(response.status_code, f"/{path} answers in an unknown form") from None

    def at_startup[Reply](self, work: Callable[[], Reply]) -> Reply:
        # A server may load its model for the first request, so only errors are cut short.
        line = Line(self.name, self._limits.model_copy(update={"timeout": self._limits.patience}))
        deadline = time() + STARTUP_PATIENCE
        try:
            return line.call(work, lambda: time() < deadline)
        except TryAgain as error:
            raise SimtransError(f"cannot reach {self.name}: {error}", "unavailable") from error

    def _failure(self, response: httpx2.Response) -> Exception:
        status = response.status_code
        # OpenAI's answer to a wrong key quotes a part of it.
        text = "the key is missing or wrong" if status == 401 else redact(response.text)
        reason = f"HTTP {status}: {' '.join(text.split())[:_MAX_QUOTED]}"
        # OpenAI also answers 429 when the money has run out.
        if status == 429 and "insufficient_quota" not in text:
            return TryAgain(reason, _retry_after(response) or self._next_rate_pause())
        if status == 408 or (status >= 500 and status != 501):
            return TryAgain(reason, _retry_after(response))
        return Refused(status, reason)

    def _next_rate_pause(self) -> float:
        """LibreTranslate names no time, and may ban a client that keeps knocking."""
        if time() >= self._rate_paused_until:
            self._rate_pause = min(2 * self._rate_pause or FIRST_RATE_PAUSE, LONGEST_RATE_PAUSE)
            self._rate_paused_until = time() + self._rate_pause
        return self._rate_pause


def _checked_url(kind: str, address: str) -> httpx2.URL:
    """The address is logged and told to clients, so it must hold no secret."""
    with suppress(httpx2.InvalidURL):
        url = httpx2.URL(address)
        if url.userinfo or url.query:
            raise SimtransError(
                f"the {kind} address may have no password or query; set {kind.upper()}_API_KEY"
            )
        if url.scheme in ("http", "https") and url.host:
            return url
    raise SimtransError(f"the translator must have the form {kind}:http://host:port")


def _retry_after(response: httpx2.Response) -> float:
    """The header holds seconds or a date."""
    value = response.headers.get("Retry-After", "")
    with suppress(ValueError):
        return max(0.0, float(value))
    with suppress(ValueError):
        return max(0.0, parsedate_to_datetime(value).timestamp() - time())
    return 0.0

"""The caption APIs of Zoom and Teams. Their URLs are credentials, so no message quotes one."""

import logging
from abc import ABC, abstractmethod
from typing import ClassVar, Self
from urllib.parse import parse_qs, urlsplit

import httpx2
from tenacity import Retrying, retry_if_exception, stop_after_delay, wait_random_exponential

from simtrans.errors import SimtransError

RETRY_SECONDS = 5.0
REQUEST_SECONDS = 3.0
_LOOPBACK = ("localhost", "127.0.0.1", "::1")

logger = logging.getLogger(__name__)


class _Failure(Exception):
    def __init__(self, cause: str, status: int = 0) -> None:
        super().__init__(cause)
        self.status = status


class Meeting(ABC):
    name: ClassVar[str]
    characters: ClassVar[int]
    patience: ClassVar[float]
    """How many seconds a word may wait for its caption to fill."""
    _required: ClassVar[tuple[str, ...]]
    _not_started: ClassVar[int]
    _unauthorised: ClassVar[int]
    _not_retried: ClassVar[tuple[int, ...]] = ()

    def __init__(self, url: str, language: str, retry_seconds: float = RETRY_SECONDS) -> None:
        try:
            self._url = urlsplit(url.strip())
            httpx2.URL(self._url.geturl())
        except ValueError, httpx2.InvalidURL:
            raise SimtransError("the caption URL is not a URL") from None
        if missing := [name for name in self._required if name not in parse_qs(self._url.query)]:
            raise SimtransError(
                f"this is not a whole {self.name} caption URL: it lacks {', '.join(missing)}; "
                "in a shell, put it in single quotes"
            )
        is_local = self._url.scheme == "http" and self._url.hostname in _LOOPBACK
        if self._url.scheme != "https" and not is_local:
            raise SimtransError("the caption URL must start with https://")
        self._language = language
        self._retrying = Retrying(
            retry=retry_if_exception(self._is_worth_retrying),
            wait=wait_random_exponential(multiplier=0.1, max=1.6),
            stop=stop_after_delay(retry_seconds),
            reraise=True,
        )
        self._client = httpx2.Client(timeout=REQUEST_SECONDS)

    def show(self, text: str) -> bool:
        """Tell whether the caption arrived. A refused URL raises, as no later one will."""
        try:
            self._retrying(self._request, "POST", self._url.path, self._fields(), text)
        except _Failure as failure:
            if failure.status == self._unauthorised:
                raise SimtransError(
                    f"{self.name} refuses the caption URL ({failure}); copy a new one"
                ) from None
            hint = "; has the meeting started?" * (failure.status == self._not_started)
            logger.warning("%s did not take a caption (%s)%s", self.name, failure, hint)
            return False
        return True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self._client.close()

    @abstractmethod
    def _fields(self) -> dict[str, str]:
        """What to add to the URL for a new caption."""

    def _is_worth_retrying(self, error: BaseException) -> bool:
        return isinstance(error, _Failure) and error.status not in self._not_retried

    def _request(self, method: str, path: str, fields: dict[str, str], text: str = "") -> str:
        # The signed part must keep its spelling, so it is not parsed and rebuilt.
        kept = [
            pair for pair in self._url.query.split("&") if not pair.startswith(("seq=", "lang="))
        ]
        query = "&".join(filter(None, [*kept, str(httpx2.QueryParams(fields))]))
        try:
            response = self._client.request(
                method,
                self._url._replace(path=path, query=query).geturl(),
                content=text.encode(),
                headers={"content-type": "text/plain; charset=utf-8"},
            )
        except httpx2.HTTPError as error:
            raise _Failure(type(error).__name__) from None
        if not response.is_success:
            raise _Failure(f"HTTP {response.status_code}", response.status_code)
        return response.text


class Zoom(Meeting):
    name = "Zoom"
    characters = 80
    patience = 2.0
    _required = ("id", "ns", "expire", "signature")
    _not_started, _unauthorised = 400, 403
    _number: int | None = None

    def _fields(self) -> dict[str, str]:
        self._number = (self._last_number() if self._number is None else self._number) + 1
        return {"seq": str(self._number), "lang": self._language}

    def _last_number(self) -> int:
        """An earlier run may have captioned this meeting."""
        try:
            return int(self._retrying(self._request, "GET", f"{self._url.path}/seq", {}))
        except _Failure, ValueError:
            logger.warning("Zoom did not tell the last caption's number; counting from 1")
            return 0


class Teams(Meeting):
    name = "Teams"
    characters = 120
    patience = 3.0
    _required = ("meetingid", "token")
    _not_started, _unauthorised = 404, 401
    _not_retried = (400, 401)

    def _fields(self) -> dict[str, str]:
        return {"lang": self._language.lower()}

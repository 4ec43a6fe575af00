"""LibreTranslate's API, which Jitsi's Jigasi speaks."""

import asyncio
import re
from collections.abc import AsyncIterator
from typing import Annotated, Literal
from urllib.parse import parse_qsl

from pydantic import BaseModel, Field, ValidationError
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import Message

from simtrans.errors import SimtransError
from simtrans.messages import MAX_MESSAGE_CHARACTERS, Flush, Settings, Words
from simtrans.server.connection import Connection
from simtrans.server.requests import service_of, token_of
from simtrans.translators.pair import english_name
from simtrans.v1.translator_pb2 import ClientMessage, ServerMessage
from simtrans.wire import encode

MAX_BODY_BYTES = 1 << 20
MAX_LINES = 2000

# Jigasi pastes the text into this form without escaping its quotation marks.
_JIGASI_BODY = re.compile(
    rb'{"q": "(?P<q>.*)","source": "(?P<source>..)","target": "(?P<target>..)",'
    rb'"format": "text","api_key": ""}',
    re.DOTALL,
)
_Code = Annotated[str, Field(max_length=35)]


class _Order(BaseModel):
    q: str | list[str]
    source: _Code = "auto"
    target: _Code = ""
    format: Literal["text", "", None] = None
    api_key: str | None = None


async def languages(request: Request) -> Response:
    pairs = await service_of(request).language_pairs()
    return JSONResponse(
        [
            {
                "code": code,
                "name": english_name(code),
                "targets": [target for source, target in pairs if source == code],
            }
            for code in dict.fromkeys(code for pair in pairs for code in pair)
        ]
    )


async def translate(request: Request) -> Response:
    order = await _read_order(request)
    texts = [text.split("\n") for text in ([order.q] if isinstance(order.q, str) else order.q)]
    lines = [line for text in texts for line in text]
    if sum(map(len, lines)) > MAX_MESSAGE_CHARACTERS or len(lines) > MAX_LINES:
        raise SimtransError(
            f"q may hold {MAX_MESSAGE_CHARACTERS} characters in {MAX_LINES} lines", "too_large"
        )
    # Jigasi cuts every code to two letters.
    source = "" if order.source in ("auto", "au") else order.source
    reader = _Reader(Settings(source, order.target, policy="batch"), lines)
    token = request.path_params.get("token") or order.api_key or token_of(request)
    await service_of(request).converse(Connection(reader.receive, reader.send, token))
    if reader.error:
        raise reader.error
    results = map(str.strip, reader.translations)
    translations = ["\n".join(next(results) for _ in text) for text in texts]
    translated = translations[0] if isinstance(order.q, str) else translations
    return JSONResponse({"translatedText": translated})


class _Reader:
    """Speaks lines in one session, under the same limits as any other."""

    def __init__(self, settings: Settings, lines: list[str]) -> None:
        self._script = self._speak(settings, lines)
        self._answered = asyncio.Event()
        self.translations: list[str] = []
        self.error: SimtransError | None = None

    async def receive(self) -> ClientMessage | None:
        return await anext(self._script, None)

    async def send(self, message: ServerMessage) -> None:
        if message.HasField("error"):
            self.error = SimtransError(message.error.message, message.error.code)
        elif message.HasField("update"):
            self.translations[-1] += message.update.text
            if message.update.ack == 2 * len(self.translations):
                self._answered.set()

    async def _speak(self, settings: Settings, lines: list[str]) -> AsyncIterator[ClientMessage]:
        yield encode(settings)
        for line in lines:
            self.translations.append("")
            self._answered.clear()
            yield encode(Words(line))
            yield encode(Flush())
            await self._answered.wait()


async def _read_order(request: Request) -> _Order:
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > MAX_BODY_BYTES:
            raise SimtransError(f"a request may have {MAX_BODY_BYTES} bytes", "too_large")

    async def replay() -> Message:
        return {"type": "http.request", "body": body}

    try:
        if body.lstrip().startswith(b"{"):
            return _Order.model_validate_json(body)
        if "urlencoded" in request.headers.get("content-type", ""):
            # Starlette would read the raw umlauts of `curl -d` as Latin-1.
            fields = parse_qsl(body.decode(errors="replace"), keep_blank_values=True)
            return _Order.model_validate({**request.query_params, **dict(fields)})
        async with Request(request.scope, replay).form(max_files=0) as form:
            return _Order.model_validate({**request.query_params, **form})
    except ValidationError as error:
        if pasted := _JIGASI_BODY.fullmatch(body):
            parts = pasted.groupdict().items()
            return _Order.model_validate({k: v.decode(errors="replace") for k, v in parts})
        first = error.errors()[0]
        raise SimtransError(f"{(*first['loc'], 'the body')[0]}: {first['msg']}") from None

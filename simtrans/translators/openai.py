"""A language model behind an OpenAI-style server. A few calls at the start find what it offers."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from pydantic import BaseModel, TypeAdapter

from simtrans.errors import SimtransError
from simtrans.translators.base import Translator
from simtrans.translators.chat import Chat, Choice, can_pass
from simtrans.translators.continuing import ContinuingTranslator
from simtrans.translators.keys import read_key
from simtrans.translators.pair import Pair
from simtrans.translators.service import Refused, Service
from simtrans.translators.text import TextTranslator

_GREEDY = {"temperature": 0}
_WITH_PROBABILITIES = _GREEDY | {"logprobs": True, "top_logprobs": 8}
_BOUNDED = _GREEDY | {"max_tokens": 1024}
_PROBE = [{"role": "user", "content": "Repeat this: one two three four five six seven"}]
# No model would begin so by itself, so a reply that does is an echo and no new answer.
_PROBE_BEGINNING = "Qx7: one two three four"
_MAX_LISTED_MODELS = 10


class _Model(BaseModel):
    id: str


class _Models(BaseModel):
    data: list[_Model]


class _WholeTranslator(TextTranslator):
    def can_spell(self, text: str) -> bool:
        return can_pass(text)


def connect_openai(address: str, pair: Pair) -> Translator:
    key = read_key("OPENAI_API_KEY")
    address, _, model = address.partition("#")
    address = address.rstrip("/").removesuffix("/chat/completions")
    address += "/v1" if address.count("/") == 2 else ""
    service = Service("openai", address, {"Authorization": f"Bearer {key}"} if key else {})
    try:
        model = model or os.environ.get("OPENAI_MODEL") or _only_model(service)
        return _negotiate(f"{service.name}#{model}", Chat(service, model, pair, {}))
    except Refused as error:
        raise SimtransError(f"cannot use {service.name}: {error}") from error


def _only_model(service: Service) -> str:
    models = service.at_startup(lambda: service.ask("models", TypeAdapter(_Models))).data
    if len(models) != 1:
        names = ", ".join(model.id for model in models[:_MAX_LISTED_MODELS]) or "none"
        raise SimtransError(f"name a model, as in {service.name}#MODEL; the server lists {names}")
    return models[0].id


def _negotiate(name: str, plain: Chat) -> Translator:
    for options in (_WITH_PROBABILITIES, _GREEDY):
        chat = replace(plain, options=options)
        if choice := _if_accepted(plain, partial(chat.prefill, _PROBE, _PROBE_BEGINNING, 2)):
            echoes = choice.text.startswith(_PROBE_BEGINNING)
            if echoes or choice.text.startswith(" five"):
                return ContinuingTranslator(name, chat, echoes=echoes, text_only=not choice.pieces)
            break
    # Reasoning models refuse a temperature and `max_tokens`.
    chat = replace(plain, options=_BOUNDED)
    if not _if_accepted(plain, partial(chat.complete, _PROBE, max_tokens=2)):
        chat = plain
        plain.service.at_startup(partial(chat.complete, _PROBE))
    return _WholeTranslator(name, chat.translate, plain.pair.target)


def _if_accepted(chat: Chat, request: Callable[[], Choice]) -> Choice | None:
    try:
        return chat.service.at_startup(request)
    except Refused as error:
        if error.status in (400, 422):
            return None
        raise

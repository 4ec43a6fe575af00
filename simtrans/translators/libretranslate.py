"""A LibreTranslate server as the translator."""

from pydantic import BaseModel, TypeAdapter

from simtrans.translators.calls import BatchRefused
from simtrans.translators.keys import read_key
from simtrans.translators.pair import Pair, choose_code
from simtrans.translators.service import Refused, Service
from simtrans.translators.text import TextTranslator


class _Language(BaseModel):
    code: str
    targets: list[str] | None = None


class _Translation(BaseModel):
    translatedText: str | list[str]


_LANGUAGES = TypeAdapter(list[_Language])
_TRANSLATION = TypeAdapter(_Translation)


def connect_libretranslate(address: str, pair: Pair) -> TextTranslator:
    key = read_key("LIBRETRANSLATE_API_KEY")
    service = Service("libretranslate", address.rstrip("/").removesuffix("/translate"))
    source, target = _negotiate_codes(service, pair)
    fields = {"source": source, "target": target, "format": "text"}
    fields |= {"api_key": key} if key else {}

    def translate(texts: list[str]) -> list[str]:
        is_batch = len(texts) > 1
        try:
            body = {"q": texts if is_batch else texts[0], **fields}
            answer = service.ask("translate", _TRANSLATION, body).translatedText
        except Refused as error:
            # --batch-limit gives the same status as every other bad request.
            if is_batch and error.status in (400, 413, 422):
                raise BatchRefused from error
            raise
        return [answer] if isinstance(answer, str) else answer

    return TextTranslator(service.name, translate, pair.target, batched=True)


def _negotiate_codes(service: Service, pair: Pair) -> tuple[str, str]:
    try:
        languages = service.at_startup(lambda: service.ask("languages", _LANGUAGES))
    except Refused:
        # Servers that imitate LibreTranslate for Jitsi have only /translate.
        return pair.codes
    targets = {language.code: language.targets for language in languages}
    source = choose_code(pair.source, targets, service.name)
    return source, choose_code(pair.target, targets[source] or targets, service.name)

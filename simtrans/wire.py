"""Between the plain messages and their protobuf and JSON forms."""

from dataclasses import asdict
from typing import TypeVar

from google.protobuf import json_format

from simtrans.errors import SimtransError
from simtrans.messages import End, Flush, Hypothesis, Message, Settings, Words
from simtrans.v1.translator_pb2 import ClientMessage, ServerMessage

WEBSOCKET_PATH = "/v1/translate"
MAX_FRAME_BYTES = 1 << 20

Wire = TypeVar("Wire", ClientMessage, ServerMessage)

_KINDS: dict[str, type[Settings | Message]] = {
    "start": Settings,
    "words": Words,
    "hypothesis": Hypothesis,
    "flush": Flush,
    "end": End,
}
_NAMES = {kind: name for name, kind in _KINDS.items()}


def encode(message: Settings | Message) -> ClientMessage:
    return ClientMessage(**{_NAMES[type(message)]: asdict(message)})


def decode(message: ClientMessage) -> Settings | Message:
    name = message.WhichOneof("kind")
    if name is None:
        raise SimtransError(f"a message must be one of {', '.join(_KINDS)}")
    fields = getattr(message, name).ListFields()
    return _KINDS[name](**{field.name: value for field, value in fields})


def to_json(message: ClientMessage | ServerMessage) -> str:
    return json_format.MessageToJson(
        message, indent=None, ensure_ascii=False, always_print_fields_with_no_presence=True
    )


def from_json(frame: str | bytes, message: Wire, *, lenient: bool = False) -> Wire:
    """`lenient` passes over unknown fields, which a newer server may send."""
    try:
        return json_format.Parse(frame, message, ignore_unknown_fields=lenient)
    except (json_format.ParseError, UnicodeError) as error:
        raise SimtransError(f"not a valid message: {str(error)[:300]}") from error

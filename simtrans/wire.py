"""Between the plain messages and their protobuf and JSON forms."""

from dataclasses import asdict
from typing import Any

from google.protobuf import json_format

from simtrans.errors import SimtransError
from simtrans.messages import (
    Adjust,
    End,
    Explanation,
    Flush,
    Hypothesis,
    Message,
    Settings,
    Step,
    Update,
    Words,
)
from simtrans.v1 import translator_pb2 as pb
from simtrans.v1.translator_pb2 import ClientMessage, ServerMessage, ViewerMessage

WEBSOCKET_PATH = "/v1/translate"
CAPTIONS_PATH = "/v1/captions"
ROOMS_PATH = "/v1/rooms"
ROOM_METADATA = "simtrans-room"
MAX_FRAME_BYTES = 4 << 20
GRPC_KEEPALIVE = [("grpc.keepalive_time_ms", 20_000), ("grpc.http2.max_pings_without_data", 0)]


_KINDS: dict[str, type[Settings | Message]] = {
    "start": Settings,
    "words": Words,
    "hypothesis": Hypothesis,
    "flush": Flush,
    "end": End,
    "adjust": Adjust,
}
_NAMES = {kind: name for name, kind in _KINDS.items()}


def encode(message: Settings | Message) -> ClientMessage:
    return ClientMessage(**{_NAMES[type(message)]: asdict(message)})


def decode(message: ClientMessage) -> Settings | Message:
    name = message.WhichOneof("kind")
    if name is None:
        raise SimtransError(f"a message must be one of {', '.join(_KINDS)}")
    fields = _set_fields(getattr(message, name))
    # These belong to the connection, not to the session's settings.
    fields.pop("resume", None)
    fields.pop("speaker", None)
    if "glossary" in fields:
        fields["glossary"] = dict(fields["glossary"])
    return _KINDS[name](**fields)


def encode_update(update: Update) -> pb.Update:
    fields: dict[str, Any] = asdict(update) | {"segment_end": update.segment_end or None}
    return pb.Update(**fields)


def decode_update(update: pb.Update) -> Update:
    fields: dict[str, Any] = {"ack": 0, "text": ""} | _set_fields(update)
    if told := fields.get("explanation"):
        steps = [Step(step.action, step.token) for step in told.steps]
        fields["explanation"] = Explanation(
            list(told.read), told.next_word, told.verb, told.verb_pending, steps
        )
    return Update(**fields)


def encode_error(error: SimtransError) -> pb.Error:
    return pb.Error(code=error.code, message=str(error))


def _set_fields(message: Any) -> dict[str, Any]:
    return {field.name: value for field, value in message.ListFields()}


def to_json(message: ClientMessage | ServerMessage | ViewerMessage) -> str:
    return json_format.MessageToJson(
        message,
        indent=None,
        ensure_ascii=False,
        always_print_fields_with_no_presence=True,
        preserving_proto_field_name=True,
    )


def from_json[Wire: (ClientMessage, ServerMessage, ViewerMessage)](
    frame: str | bytes, message: Wire, *, lenient: bool = False
) -> Wire:
    """`lenient` passes over unknown fields, which a newer server may send."""
    try:
        return json_format.Parse(frame, message, ignore_unknown_fields=lenient)
    except (json_format.ParseError, UnicodeError) as error:
        raise SimtransError(f"not a valid message: {str(error)[:300]}") from error

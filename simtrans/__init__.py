"""Simultaneous translation: German words in, early English out."""

from typing import TYPE_CHECKING

from simtrans.client import RemoteStream, connect
from simtrans.errors import SimtransError
from simtrans.messages import Adjust, End, Flush, Hypothesis, Update, Words
from simtrans.rooms import Caption, create_room, follow
from simtrans.stream import Stream

if TYPE_CHECKING:
    from simtrans.interpreter import Interpreter

__all__ = [
    "Adjust",
    "Caption",
    "End",
    "Flush",
    "Hypothesis",
    "Interpreter",
    "RemoteStream",
    "SimtransError",
    "Stream",
    "Update",
    "Words",
    "connect",
    "create_room",
    "follow",
]


def __getattr__(name: str) -> object:
    # A client should not wait for torch to import.
    if name == "Interpreter":
        from simtrans.interpreter import Interpreter

        return Interpreter
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

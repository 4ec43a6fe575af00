"""Text-only translators for servers under test."""

import re
from collections import defaultdict
from threading import Event

_gates = defaultdict(Event)


def moody(text):
    """Shouts. `Halt NAME` blocks until any session says `Weiter NAME`."""
    if "kaputt" in text.lower():
        raise RuntimeError(f"cannot translate {text}")
    if "absturz" in text.lower():
        from simtrans.engine import Engine

        Engine.step = None
    if order := re.match(r"(Halt|Weiter) (\w+)", text):
        gate = _gates[order[2]]
        gate.wait(120) if order[1] == "Halt" else gate.set()
    return text.upper()


def __getattr__(name):
    if name != "never_loading":
        raise AttributeError(name)
    print("loading", flush=True)
    Event().wait()

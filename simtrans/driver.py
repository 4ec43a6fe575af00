"""Runs scripted speakers on an engine, each awaiting the answer to every message."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from threading import Event

from simtrans.engine import Engine
from simtrans.messages import Message, Update
from simtrans.session import Session

CONCURRENT_SPEAKERS = 32


@dataclass
class Script[Label]:
    session: Session
    messages: Iterable[Message]
    label: Label
    """The caller's own, to know the script again."""
    answers: list[str] = field(default_factory=list)
    """The text that each message caused."""
    last_updates: list[Update] = field(default_factory=list)


def play[Label](
    engine: Engine, scripts: Iterable[Script[Label]], at_once: int = CONCURRENT_SPEAKERS
) -> Iterator[Script[Label]]:
    """Yield the scripts as they finish. Time stands still, so no silence ends a segment."""
    replied = Event()
    engine.batcher.wake = replied.set
    waiting = iter(scripts)
    playing: list[Iterator[Script[Label] | None]] = []
    while playing := [*playing, *map(_speak, islice(waiting, at_once - len(playing)))]:
        for speaker in list(playing):
            if finished := next(speaker):
                playing.remove(speaker)
                yield finished
        replied.clear()
        if playing and not engine.step():
            replied.wait()


def _speak[Label](script: Script[Label]) -> Iterator[Script[Label] | None]:
    session = script.session
    for message in script.messages:
        session.send(message)
        while session.busy and not session.error:
            yield None
        if session.error:
            raise session.error
        script.last_updates = session.take_updates()
        script.answers.append("".join(update.text for update in script.last_updates))
    yield script

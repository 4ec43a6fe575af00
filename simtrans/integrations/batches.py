"""Gathers committed text into captions for services that can neither extend nor correct one."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from textwrap import wrap
from threading import Thread
from time import monotonic

from simtrans.rooms import Caption


@dataclass
class _Line:
    speaker: str
    due: float
    text: str = ""
    final: bool = False

    def take(self, room: int, patience: float) -> str:
        """Give the next caption, if one is ready."""
        parts = wrap(self.text[: 2 * room], room, break_on_hyphens=False)
        if len(parts) > 1 or (parts and self.final):
            head = parts[0]
        elif parts and monotonic() >= self.due:
            # The last word's punctuation may be yet to come.
            head = parts[0].rsplit(" ", 1)[0]
        else:
            return ""
        self.text = self.text.removeprefix(head).lstrip()
        self.due = monotonic() + patience
        return head

    def add(self, piece: Caption) -> None:
        text = self.text + piece.text
        self.text = " ".join(text.split()) + " " * (text[-1:].isspace() and not text.isspace())
        self.final = piece.final


def pieces_of(chunks: Iterable[str]) -> Iterator[Caption]:
    """Text from a pipe, as a room would give it."""
    number = 0
    for chunk in chunks:
        *finished, rest = chunk.split("\n")
        for text in finished:
            yield Caption(str(number), "", text, final=True)
            number += 1
        yield Caption(str(number), "", rest, final=False)


def batch(pieces: Iterable[Caption], characters: int, patience: float) -> Iterator[str]:
    """Yield a caption when it is full, its line ends, or it has waited `patience` seconds."""
    inbox: SimpleQueue[Caption | Exception | None] = SimpleQueue()
    Thread(target=_pump, args=(pieces, inbox), name="simtrans-captions", daemon=True).start()
    lines: dict[str, _Line] = {}
    last_speaker = ""
    while True:
        arrived = _wait_for(inbox, min((line.due for line in lines.values()), default=None))
        for piece in arrived:
            if isinstance(piece, Caption):
                fresh = _Line(piece.speaker, monotonic() + patience)
                lines.setdefault(piece.line, fresh).add(piece)
        ended = bool(arrived) and not isinstance(arrived[-1], Caption)
        for line in lines.values():
            line.final |= ended
            while True:
                is_new = line.speaker not in ("", last_speaker)
                label = f"{line.speaker[: characters // 3]}: " if is_new else ""
                if not (text := line.take(characters - len(label), patience)):
                    break
                last_speaker = line.speaker
                yield label + text
        lines = {name: line for name, line in lines.items() if line.text}
        if ended:
            if isinstance(arrived[-1], Exception):
                raise arrived[-1]
            return


def _pump(pieces: Iterable[Caption], inbox: SimpleQueue[Caption | Exception | None]) -> None:
    try:
        for piece in pieces:
            inbox.put(piece)
    except Exception as fault:
        inbox.put(fault)
    else:
        inbox.put(None)


def _wait_for(
    inbox: SimpleQueue[Caption | Exception | None], deadline: float | None
) -> list[Caption | Exception | None]:
    """Take all that has come, so that a backlog goes out in full captions."""
    with suppress(Empty):
        first = inbox.get(timeout=None if deadline is None else max(0.0, deadline - monotonic()))
        return [first, *(inbox.get() for _ in range(inbox.qsize()))]
    return []

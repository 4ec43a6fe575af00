"""Updates as text for a reader, and as JSON Lines for a program."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from shutil import get_terminal_size

from simtrans.messages import Update

JSON_LINES_VERSION = 1

_DIM_AND_RETURN = "\x1b7\x1b[2m{}\x1b[22m\x1b8"
_ERASE_REST = "\x1b[K"


def write_text(updates: Iterable[Update], *, terminal: bool = False) -> Iterator[str]:
    """Give a line for each segment. A terminal also gets the tentative text, dimmed."""
    column, guess, shown = 0, "", ""
    for update in updates:
        text = update.text if column else update.text.lstrip()
        column = 0 if update.segment_end else column + len(text)
        yield _ERASE_REST * bool(shown) + text + "\n" * update.segment_end
        guess = guess if update.tentative is None else update.tentative
        if terminal:
            # A guess that wrapped could not be erased.
            width = get_terminal_size().columns
            room = max(0, -column % width - 2) if column else width - 2
            shown = "" if update.segment_end else (guess if column else guess.lstrip())[:room]
            yield _DIM_AND_RETURN.format(shown) if shown else ""


def write_json_lines(updates: Iterable[Update]) -> Iterator[str]:
    """Give the protocol's fields of each update that has news."""
    guess = ""
    for update in updates:
        if update.text or update.segment_end or update.tentative not in (None, guess):
            guess = update.tentative or ""
            fields = {name: value for name, value in asdict(update).items() if value is not None}
            yield json.dumps({"version": JSON_LINES_VERSION} | fields, ensure_ascii=False) + "\n"

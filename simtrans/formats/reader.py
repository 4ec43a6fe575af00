"""What the readers of recognisers' messages share."""

import json
import logging
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import Any

from simtrans.errors import SimtransError
from simtrans.messages import Message

MAX_RECORD_CHARACTERS = 1 << 20
_MALFORMED = ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError

logger = logging.getLogger(__name__)


class Reader(ABC):
    """Turns one recogniser's messages into the session's. Use one for each stream."""

    name: str
    _channel: object = None

    def read(self, record: Any) -> list[Message]:
        """Read one message, given as the recogniser's text or as parsed JSON."""
        try:
            messages = self._convert(self._parse(record) if isinstance(record, str) else record)
        except _MALFORMED:
            messages = None
        if messages is None:
            raise SimtransError(f"not a message of {self.name}")
        return messages

    def read_all(self, lines: Iterable[str]) -> Iterator[Message]:
        """Read a recogniser's output, passing over the banners and log lines in it."""
        record, first, found, stray = "", 0, False, False
        for number, line in enumerate(lines, 1):
            line = line.strip(" \t\r\n\0")
            if record or self._opens_record(line):
                record, first, found = f"{record}{line}\n", first if record else number, True
            elif line:
                stray = True
                logger.warning("line %d is not a message of %s; skipped", number, self.name)
            if len(record) > MAX_RECORD_CHARACTERS:
                raise SimtransError(
                    f"line {first}: a message may hold {MAX_RECORD_CHARACTERS} characters",
                    "too_large",
                )
            if record and (number == first or line.endswith("}")) and self._is_whole(record):
                yield from self._read_at(first, record)
                record = ""
        if record:
            raise SimtransError(f"line {first}: the input ends in the middle of a message")
        if stray and not found:
            raise SimtransError(f"the input has no message of {self.name}")

    @abstractmethod
    def _convert(self, record: Any) -> list[Message] | None:
        """`None` if the record has another shape."""

    def _read_at(self, number: int, record: str) -> list[Message]:
        try:
            return self.read(record)
        except SimtransError as error:
            raise SimtransError(f"line {number}: {error}", error.code) from error

    def _parse(self, record: str) -> Any:
        return json.loads(record)

    def _opens_record(self, line: str) -> bool:
        return line.startswith("{")

    def _is_whole(self, record: str) -> bool:
        """Vosk spreads a message over several lines. A broken one counts as whole."""
        try:
            self._parse(record)
        except json.JSONDecodeError as error:
            return error.pos < len(record.rstrip())
        except _MALFORMED:
            pass
        return True

    def _check_channel(self, channel: object) -> None:
        if self._channel not in (None, channel):
            raise SimtransError("the messages mix audio channels; give each a session of its own")
        self._channel = channel

"""Holds what a client has sent ahead, and hands the session a window of it.

The connection is read at all times: pings and pongs travel behind the messages.
"""

from collections import deque
from collections.abc import Callable
from time import monotonic
from typing import NamedTuple

from simtrans.messages import Hypothesis, Message, Words
from simtrans.server import metrics
from simtrans.server.config import Limits

WINDOW_MESSAGES = 256
WINDOW_BYTES = 48 << 10
MESSAGE_OVERHEAD_BYTES = 128


class _Item(NamedTuple):
    message: Message
    size: int
    arrival: float


class Inbox:
    """The window moves only as updates are sent, so a client that never reads stops its session."""

    def __init__(self, limits: Limits, forward: Callable[[Message], None]) -> None:
        self._limits = limits
        self._forward = forward
        self._waiting: deque[_Item] = deque()
        self._window: deque[_Item] = deque()
        self._total_bytes = 0
        self._window_bytes = 0
        self._when_empty: Callable[[], None] | None = None
        self.handled = 0
        self.closed = False

    def put(self, message: Message, size: int) -> None:
        limits = self._limits
        words = message.text.split() if isinstance(message, Words | Hypothesis) else []
        if max(map(len, words), default=0) > limits.max_word_characters:
            raise limits.exceeded("max_word_characters", "too_large")
        size += MESSAGE_OVERHEAD_BYTES
        if self._total_bytes + size > limits.max_queued_bytes:
            # The error should not wait behind all that.
            self.drop_waiting()
            raise limits.exceeded("max_queued_bytes", "too_large")
        self._total_bytes += size
        self._waiting.append(_Item(message, size, monotonic()))
        metrics.QUEUED.inc()
        self._fill()

    def acknowledge(self, ack: int) -> None:
        while self.handled < ack and self._window:
            item = self._window.popleft()
            self.handled += 1
            self._window_bytes -= item.size
            self._total_bytes -= item.size
            metrics.QUEUED.dec()
            metrics.ANSWER_SECONDS.observe(monotonic() - item.arrival)
        self._fill()

    def close(self, when_empty: Callable[[], None] | None = None) -> None:
        """Take no more. The callback follows the last message that is handed on."""
        if not self.closed:
            self.closed, self._when_empty = True, when_empty
        self._fill()

    def drop_waiting(self) -> None:
        metrics.QUEUED.dec(len(self._waiting))
        self._waiting.clear()

    def discard(self) -> None:
        self.drop_waiting()
        metrics.QUEUED.dec(len(self._window))
        self._window.clear()

    def _fill(self) -> None:
        while (
            self._waiting
            and len(self._window) < WINDOW_MESSAGES
            and self._window_bytes < WINDOW_BYTES
        ):
            item = self._waiting.popleft()
            self._window.append(item)
            self._window_bytes += item.size
            self._forward(item.message)
        if self._when_empty and not self._waiting:
            callback, self._when_empty = self._when_empty, None
            callback()

"""Replays timed input at the pace at which it was spoken."""

from collections.abc import Callable, Iterable, Iterator
from time import monotonic, sleep

from simtrans.errors import SimtransError
from simtrans.messages import Hypothesis, Message, Words


def in_real_time(
    messages: Iterable[Message],
    clock: Callable[[], float] = monotonic,
    wait: Callable[[float], None] = sleep,
) -> Iterator[Message]:
    """Yield each message when its last word is over. The silence before the first is skipped."""
    origin = None
    for message in messages:
        if isinstance(message, Words | Hypothesis) and message.end_time is not None:
            if origin is None:
                first = message.end_time if message.start_time is None else message.start_time
                origin = clock() - first
            wait(max(0.0, origin + message.end_time - clock()))
        yield message
    if origin is None:
        raise SimtransError("the input has no times, so it was not replayed in real time")

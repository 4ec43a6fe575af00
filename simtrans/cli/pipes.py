"""What the commands that stand in a live pipe share."""

import os
import signal
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

DRAIN_SECONDS = 10


def is_live(path: Path | None) -> bool:
    """A pipe, socket or terminal may fall silent; a file cannot."""
    return not stat.S_ISREG(_mode(path))


@contextmanager
def draining(path: Path | None) -> Iterator[None]:
    """Ctrl-C stops a whole pipe. Outlive the program upstream, so that its last words count."""
    if not stat.S_ISFIFO(_mode(path)):
        yield
        return

    def interrupt_later(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        signal.alarm(DRAIN_SECONDS)

    before = signal.signal(signal.SIGINT, interrupt_later)
    try:
        yield
    finally:
        interrupted = signal.signal(signal.SIGINT, before) is not interrupt_later
        signal.alarm(0)
    if interrupted:
        raise KeyboardInterrupt


def _mode(path: Path | None) -> int:
    return (path.stat() if path else os.fstat(sys.stdin.fileno())).st_mode

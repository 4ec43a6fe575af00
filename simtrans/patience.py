"""How long a client keeps trying to get its connection back."""

from random import uniform
from threading import Event
from time import monotonic

from simtrans.errors import SimtransError

RETRY_SECONDS = 60.0
FIRST_PAUSE_SECONDS = 0.05
LONGEST_PAUSE_SECONDS = 2.0
PASSING_FAULTS = ("unavailable", "full")


class Patience:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self.given_up = Event()
        self.restore()

    def restore(self) -> None:
        self._deadline: float | None = None
        self._pause = FIRST_PAUSE_SECONDS

    def endure(self, error: SimtransError) -> None:
        """Pause before the next try, or raise the error if there should be none."""
        self._deadline = self._deadline or monotonic() + self._seconds
        if error.code not in PASSING_FAULTS or monotonic() >= self._deadline:
            raise error
        # At random, so that a replica's clients do not all come back at once.
        if self.given_up.wait(uniform(0, self._pause)):
            raise error
        self._pause = min(2 * self._pause, LONGEST_PAUSE_SECONDS)

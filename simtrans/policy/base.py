"""What a session knows of a policy."""

from abc import ABC, abstractmethod
from math import inf

from simtrans.asking import Asking
from simtrans.segment import Segment

MAX_STALL = 9


class Policy(ABC):
    """Holds no state of its own: what it must remember goes into the segment's notes."""

    lag: float | None = None
    bounds_stalls = False

    @property
    def max_stall(self) -> float:
        """After so many words without output, the segment is ended."""
        return max(MAX_STALL, 2 * (self.lag or 0)) if self.bounds_stalls else inf

    @abstractmethod
    def write(self, segment: Segment, lag_excess: float) -> Asking[None]:
        """Write what the words so far allow, and end with `segment.wait`."""

    def review(self, segment: Segment, lag_excess: float) -> float:
        """Give the session's new `lag_excess` after a finished segment."""
        return lag_excess

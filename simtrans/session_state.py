"""All that a session knows, as data that another engine can carry on from."""

from collections import deque
from dataclasses import dataclass, field
from typing import Final, Literal

from pydantic import TypeAdapter, ValidationError

from simtrans.errors import SimtransError
from simtrans.messages import MAX_LAG, Adjust, Settings, Update
from simtrans.segment import SegmentState
from simtrans.transcript.boundaries import MAX_SEGMENT_CHARACTERS, MAX_SEGMENT_WORDS
from simtrans.transcript.intake import IntakeState
from simtrans.transcript.utterance import Utterance
from simtrans.transcript.words import Heard

FORMAT: Final = 1
BOUNDARY: Final = "boundary"


@dataclass
class SessionState:
    settings: Settings
    format: Literal[1] = FORMAT
    utterance: Utterance = field(default_factory=Utterance)
    intake: IntakeState = field(default_factory=IntakeState)
    segment: SegmentState = field(default_factory=SegmentState)
    queue: deque[Heard | Adjust | Literal["boundary"] | int] = field(default_factory=deque)
    """What the messages hold, and behind each one's share, its number."""
    received: int = 0
    taken: int = 0
    """The last message that has left the queue."""
    undecided: bool = False
    """The segment has words that the policy has not answered."""
    closing: bool = False
    ended: bool = False
    spoken: bool = False
    lag_excess: float = 0.0
    """A running sum of how far segments have run behind the setting."""
    updates: list[Update] = field(default_factory=list)

    def dump(self, *, with_updates: bool) -> str:
        left_out = None if with_updates else {"updates"}
        return _STATE.dump_json(self, exclude=left_out).decode()

    @staticmethod
    def load(saved: str) -> SessionState:
        try:
            state = _STATE.validate_json(saved)
        except ValidationError as error:
            if any(fault["loc"] == ("format",) for fault in error.errors()):
                raise SimtransError(f"the saved session is not in format {FORMAT}") from None
            raise SimtransError("the saved session is damaged") from None
        if not state._is_possible():
            raise SimtransError("the saved session is damaged")
        return state

    def _is_possible(self) -> bool:
        """A client holds the saved session, and could ask the model for any amount of work."""
        segment = self.segment
        numbers = [item for item in self.queue if isinstance(item, int)]
        words = [*self.intake.held, *(item for item in self.queue if isinstance(item, Heard))]
        return (
            len(segment.words) == len(segment.covered) <= MAX_SEGMENT_WORDS
            and sum(map(len, segment.covered)) <= 3 * MAX_SEGMENT_CHARACTERS
            and len(segment.tokens) <= 5 * MAX_SEGMENT_CHARACTERS
            and 0 <= segment.guessed_from <= len(segment.words)
            and len(segment.notes) <= MAX_LAG
            and all(sum(map(len, note)) <= 6 * MAX_SEGMENT_CHARACTERS for note in segment.notes)
            and len(self.intake.held) <= 2 * MAX_SEGMENT_WORDS
            and all([*segment.words, *(word.text for word in words)])
            and 0 <= self.utterance.taken <= len(self.utterance.words)
            and all(0 <= number <= self.received < 1 << 31 for number in [self.taken, *numbers])
        )


_STATE = TypeAdapter(SessionState)

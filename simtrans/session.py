"""One speaker's stream, without I/O or a clock."""

import json
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from pydantic import TypeAdapter, ValidationError

from simtrans.asking import Asking
from simtrans.errors import SimtransError
from simtrans.language import Language
from simtrans.messages import End, Flush, Hypothesis, Message, Settings, Update, Words
from simtrans.policy.base import Policy
from simtrans.segment import Segment, SegmentState
from simtrans.transcript.boundaries import ends_after, ends_between
from simtrans.transcript.utterance import Utterance
from simtrans.transcript.words import split_words

SILENCE_SECONDS = 2.0
FORMAT = 1

_BOUNDARY = ""


@dataclass
class SessionState:
    settings: Settings
    format: int = FORMAT
    utterance: Utterance = field(default_factory=Utterance)
    segment: SegmentState = field(default_factory=SegmentState)
    queue: deque[str | int] = field(default_factory=deque)
    """Words, boundaries, and behind each message's share of those, its number."""
    received: int = 0
    taken: int = 0
    """The last message whose words are all in the segment, or before it."""
    undecided: bool = False
    """The segment has words that the policy has not answered."""
    closing: bool = False
    ended: bool = False
    spoken: bool = False
    lag_excess: float = 0.0
    """A running sum of how far segments have run behind the setting."""
    updates: list[Update] = field(default_factory=list)

    def to_plain(self) -> dict[str, Any]:
        plain: dict[str, Any] = _STATE.dump_python(self, mode="json")
        return plain

    @staticmethod
    def from_plain(plain: dict[str, Any]) -> "SessionState":
        if plain.get("format") != FORMAT:
            raise SimtransError(f"the saved session is not in format {FORMAT}")
        try:
            return _STATE.validate_json(json.dumps(plain))
        except ValidationError as error:
            raise SimtransError("the saved session is damaged") from error


_STATE = TypeAdapter(SessionState)


class Session:
    """Takes messages, and gives updates once an `Engine` has answered what `work` asks."""

    def __init__(
        self,
        state: SessionState,
        policy: Policy,
        language: Language,
        can_spell: Callable[[str], bool],
    ) -> None:
        self.state = state
        self.policy = policy
        self.error: Exception | None = None
        self._language = language
        self._can_spell = can_spell
        self._segment = Segment(state.segment)
        self._quiet_since: float | None = None

    @property
    def busy(self) -> bool:
        return bool(self.state.queue) or self.state.undecided or self.state.closing

    @property
    def done(self) -> bool:
        return self.state.ended and not self.busy

    def send(self, message: Message) -> None:
        state = self.state
        if state.ended:
            raise SimtransError("no message may follow end")
        heard = state.utterance.words
        match message:
            case Words():
                words = split_words(message.text)
            case Hypothesis():
                words = state.utterance.revise(message)
            case Flush() | End():
                words = [*state.utterance.take_rest(), _BOUNDARY]
        # Recognisers repeat their last hypothesis throughout a silence.
        if words or state.utterance.words != heard:
            self._quiet_since = None
        state.ended = isinstance(message, End)
        state.received += 1
        state.queue.extend([*words, state.received])

    def take_updates(self) -> list[Update]:
        updates, self.state.updates = self.state.updates, []
        return updates

    def save(self) -> dict[str, Any]:
        """The state as JSON data. Open requests are not in it; they are asked again."""
        return self.state.to_plain()

    def tick(self, now: float) -> float | None:
        """Close the segment after a silence. Give the time at which to call again."""
        state = self.state
        if self.busy or not (state.segment.words or state.utterance.has_unstable_words):
            return None
        if self._quiet_since is None:
            self._quiet_since = now
        if now < self._quiet_since + SILENCE_SECONDS:
            return self._quiet_since + SILENCE_SECONDS
        state.queue.extend([*state.utterance.take_rest(), _BOUNDARY])
        return None

    def work(self) -> Asking[None]:
        """Take every waiting word up to the next boundary, and write what they allow."""
        state = self.state
        self._take_words()
        segment = self._segment
        if state.closing:
            yield from segment.finish()
            state.lag_excess = self.policy.review(segment, state.lag_excess)
            state.segment = SegmentState()
            self._segment = Segment(state.segment)
        elif state.undecided and segment.is_translatable:
            yield from self.policy.write(segment, state.lag_excess)
        state.undecided = state.closing = False
        self._report(segment)

    def _take_words(self) -> None:
        state, words = self.state, self.state.segment.words
        while state.queue:
            item = state.queue[0]
            if isinstance(item, int):
                state.taken = item
            elif item == _BOUNDARY:
                state.closing = bool(words)
            elif state.closing or (words and ends_between(words[-1], item, self._language)):
                state.closing = True
                return
            elif item.casefold().strip(",") not in self._language.fillers:
                self._segment.add(item, self._can_spell)
                state.undecided = True
                state.closing = ends_after(words, self._language)
            state.queue.popleft()

    def _report(self, segment: Segment) -> None:
        state = self.state
        text, segment.state.unsent = segment.state.unsent, ""
        state.updates.append(Update(state.taken, text if state.spoken else text.lstrip()))
        state.spoken |= bool(text)

"""One speaker's stream, without I/O or a clock."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace

from simtrans.asking import Asking
from simtrans.correction import correct_negation
from simtrans.direction import Direction
from simtrans.errors import SimtransError
from simtrans.latency import laal
from simtrans.messages import (
    Adjust,
    End,
    Explanation,
    Flush,
    Hypothesis,
    Message,
    Update,
    Words,
)
from simtrans.segment import Segment, SegmentState
from simtrans.session_state import BOUNDARY, SessionState
from simtrans.transcript.intake import Intake
from simtrans.transcript.words import Heard, hear

SILENCE_SECONDS = 2.0
WORDS_TO_AWAIT_COMMA = 3


class Session:
    """Takes messages, and gives updates once an `Engine` has answered what `work` asks."""

    def __init__(self, state: SessionState, direction: Direction) -> None:
        self.state = state
        self.direction = direction
        self.policy = direction.make_policy(state.settings)
        self.error: Exception | None = None
        self.on_segment: Callable[[float], None] = lambda _lag: None
        self._intake = Intake(
            state.intake, direction.language, state.settings.glossary, direction.spell
        )
        self._segment = Segment(state.segment)
        # Kept out of the state, so that a checkpoint does not grow with the backlog.
        self._unread: deque[Message] = deque()
        self._end_sent = state.ended
        self._quiet_since: float | None = None

    @property
    def busy(self) -> bool:
        state = self.state
        return bool(self._unread or state.queue) or state.undecided or state.closing

    @property
    def done(self) -> bool:
        return self.state.ended and not self.busy

    def send(self, message: Message) -> None:
        if self._end_sent:
            raise SimtransError("no message may follow end")
        if isinstance(message, Adjust):
            replace(self.state.settings, lag=message.lag)  # refuses a lag that the policy lacks
        self._end_sent = isinstance(message, End)
        self._unread.append(message)

    def take_updates(self) -> list[Update]:
        updates, self.state.updates = self.state.updates, []
        return updates

    def save(self) -> str:
        """The state as JSON. Open requests are not in it; they are asked again."""
        while self._unread:
            self._read(self._unread.popleft())
        return self.state.dump(with_updates=True)

    def tick(self, now: float) -> float | None:
        """Close the segment after a silence. Give the time at which to call again."""
        state = self.state
        is_open = state.segment.words or state.intake.held or state.utterance.has_unstable_words
        if self.busy or not is_open:
            return None
        if self._quiet_since is None:
            self._quiet_since = now
        if now < self._quiet_since + SILENCE_SECONDS:
            return self._quiet_since + SILENCE_SECONDS
        state.queue.extend([*state.utterance.take_rest(self.direction.language), BOUNDARY])
        return None

    def work(self) -> Asking[None]:
        """Take every waiting word up to the next boundary, and write what they allow."""
        state, segment = self.state, self._segment
        segment.explanation = Explanation()
        yield from self._take_words()
        is_new = state.undecided and segment.is_translatable
        if is_new and not state.closing:
            yield from self.policy.write(segment, state.lag_excess)
            state.closing = self._is_stuck(segment)
        if state.closing:
            if not segment.state.finished:
                yield from segment.finish()
            languages = self.direction.language, self.direction.target_language
            yield from correct_negation(segment, *languages)
            state.lag_excess = self.policy.review(segment, state.lag_excess)
            if segment.state.delays:
                self.on_segment(laal(segment.state.delays, segment.read))
            state.segment = SegmentState()
            self._segment = Segment(state.segment)
        elif is_new and state.settings.tentative:
            yield from segment.guess_rest()
        self._report(segment)

    def _is_stuck(self, segment: Segment) -> bool:
        """A translator that takes its text for finished would drop all that follows."""
        may_get_comma = not (self.state.intake.unpunctuated or segment.source.endswith(","))
        return segment.stall >= self.policy.max_stall + may_get_comma * WORDS_TO_AWAIT_COMMA

    def _read(self, message: Message) -> None:
        state, utterance = self.state, self.state.utterance
        heard = [word.text for word in utterance.words]
        waiting = len(state.queue)
        match message:
            case Words():
                state.queue += hear(message.text, message.start_time, message.end_time)
            case Hypothesis():
                state.queue += utterance.revise(message, self.direction.language)
            case Flush() | End():
                state.queue.extend([*utterance.take_rest(self.direction.language), BOUNDARY])
        # Recognisers repeat their last hypothesis throughout a silence.
        if len(state.queue) > waiting or [word.text for word in utterance.words] != heard:
            self._quiet_since = None
        if isinstance(message, Adjust):
            state.queue.append(message)
        state.ended = isinstance(message, End)
        state.received += 1
        state.queue.append(state.received)

    def _take_words(self) -> Asking[None]:
        state, segment = self.state, self._segment
        while state.queue or self._unread:
            if not state.queue:
                self._read(self._unread.popleft())
            item = state.queue[0]
            if not state.closing:
                # Set first, because the session may be saved while the intake asks.
                read, was_undecided, state.undecided = segment.read, state.undecided, True
                state.closing = yield from self._intake.admit(segment, complete=item == BOUNDARY)
                state.undecided = was_undecided or segment.read > read
            if state.closing and (state.intake.held or isinstance(item, Heard | Adjust)):
                return
            match state.queue.popleft():
                case Heard() as word:
                    self._intake.hear(word, segment)
                case Adjust(lag):
                    state.settings = replace(state.settings, lag=lag)
                    self.policy = self.direction.make_policy(state.settings)
                    state.lag_excess = 0.0
                case int(number):
                    state.taken = number
                case _:
                    state.closing = bool(segment.read)

    def _report(self, segment: Segment) -> None:
        state, settings = self.state, self.state.settings
        text, segment.state.unsent = segment.state.unsent, ""
        tentative = state.segment.tentative
        update = Update(
            state.taken,
            text if state.spoken else text.lstrip(),
            state.closing,
            (tentative if state.spoken or text else tentative.lstrip())
            if settings.tentative
            else None,
            segment.state.start_time,
            segment.state.end_time,
            segment.explanation if settings.explain else None,
        )
        state.spoken |= bool(text)
        state.undecided = state.closing = False
        if settings.resumable:
            update = replace(update, checkpoint=state.dump(with_updates=False))
        state.updates.append(update)

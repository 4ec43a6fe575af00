"""The hindsight oracle, as a system that can be evaluated."""

from collections.abc import Iterator, Mapping

from simtrans.asking import Asking, Call
from simtrans.driver import Script, play
from simtrans.evaluation.local import LocalSystem
from simtrans.evaluation.takes import Speech, Take
from simtrans.messages import Settings
from simtrans.policy.base import Policy
from simtrans.policy.evidence import gather
from simtrans.policy.fixed import Batch
from simtrans.predict.base import Predictor
from simtrans.segment import Segment
from simtrans.stream import word_by_word
from simtrans.translators.base import Handle, Query


class _Rehearsal(Batch):
    """Finds out which segments a session makes of a line."""

    def __init__(self) -> None:
        self.sources: list[str] = []

    def review(self, segment: Segment, lag_excess: float) -> float:
        self.sources.append(segment.completed_source)
        return lag_excess


class _Oracle(Policy):
    def __init__(self, predictor: Predictor, sources: list[str]) -> None:
        self._predictor = predictor
        self._sources = sources
        """The whole of each segment that is still to be finished."""
        self._handle = Handle()

    def write(self, segment: Segment, lag_excess: float) -> Asking[None]:
        guesses = yield Call(self._predictor.guess, segment.state.words)
        while True:
            (evidence,) = yield from gather(segment, guesses)
            closed = segment.word_closed
            (best,) = yield Query(
                self._handle, self._sources[0], segment.tokens, word_closed=closed, final=True
            )
            if not (
                best.token in evidence.candidates.values() and segment.has_room_for(best.token)
            ):
                break
            segment.write(best.token)
        segment.wait(best.token)

    def review(self, segment: Segment, lag_excess: float) -> float:
        del self._sources[0]
        return lag_excess


class OracleSystem(LocalSystem):
    """Writes the whole sentence's translation, each token as soon as a hypothesis offers it."""

    def label(self, settings: Settings) -> str:
        return "oracle"

    def speak(
        self, settings: Settings, speeches: Mapping[int, Speech]
    ) -> Iterator[tuple[int, Take]]:
        engine = self.interpreter.engine
        self._rehearsals = {speech: _Rehearsal() for speech in speeches.values()}
        scripts = (
            Script(engine.open(settings, policy=rehearsal), word_by_word(speech.words), None)
            for speech, rehearsal in self._rehearsals.items()
        )
        for script in play(engine, scripts, self.at_once):
            engine.close(script.session)
        return super().speak(settings, speeches)

    def make_policy(self, settings: Settings, speech: Speech) -> Policy:
        return _Oracle(self.interpreter.predictor, self._rehearsals[speech].sources)

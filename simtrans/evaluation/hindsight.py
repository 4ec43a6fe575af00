"""The oracle that the policy is trained to imitate, as a system that can be evaluated."""

from collections.abc import Iterator, Mapping
from random import Random

from simtrans.asking import Asking
from simtrans.driver import Script, play
from simtrans.evaluation.local import LocalSystem
from simtrans.evaluation.takes import Speech, Take
from simtrans.messages import Settings
from simtrans.policy.base import Policy
from simtrans.policy.fixed import Batch
from simtrans.segment import Segment
from simtrans.stream import word_by_word
from simtrans.training.oracle import RollIn

# Waiting is all but free, so only a token without regret is written.
LOG_PRICE = -16.0


class _Rehearsal(Batch):
    """Finds out which segments a session makes of a line."""

    def __init__(self) -> None:
        self.sources: list[str] = []

    def review(self, segment: Segment, lag_excess: float) -> float:
        self.sources.append(segment.completed_source)
        return lag_excess


class _InTurn(Policy):
    """One policy for each segment."""

    def __init__(self, policies: list[Policy]) -> None:
        self._policies = policies

    def write(self, segment: Segment, lag_excess: float) -> Asking[None]:
        return self._policies[0].write(segment, lag_excess)

    def review(self, segment: Segment, lag_excess: float) -> float:
        del self._policies[0]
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
        predictor, network = self.interpreter.predictor, self.interpreter.trained.network
        return _InTurn(
            [
                RollIn(predictor, network, LOG_PRICE, source, 1.0, Random(0))
                for source in self._rehearsals[speech].sources
            ]
        )

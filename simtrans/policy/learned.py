"""Waits, commits or predicts, whichever costs least. Waiting has a price, set by the lag."""

from collections.abc import Callable

from simtrans.asking import Asking, Call
from simtrans.latency import laal
from simtrans.messages import Step
from simtrans.policy.base import Policy
from simtrans.policy.evidence import Action, Evidence, gather, remember_prefix
from simtrans.policy.network import PolicyNetwork, Question
from simtrans.predict.base import Predictor
from simtrans.segment import Segment
from simtrans.translators.base import END

DEFAULT_LAG = 3.5
CORRECTION_GAIN = 0.06
MAX_LAG_EXCESS = 120.0
NEVER_WAIT, ALWAYS_WAIT = 40.0, -40.0
"""Log prices."""


class LearnedPolicy(Policy):
    lag: float
    bounds_stalls = True

    def __init__(
        self, predictor: Predictor, network: PolicyNetwork, lag: float, log_price: float
    ) -> None:
        self.lag = lag
        self._predictor = predictor
        self._network = network
        self._log_price = log_price
        self.on_decision: Callable[[Evidence, Action], None] = lambda _evidence, _action: None

    def write(self, segment: Segment, lag_excess: float) -> Asking[None]:
        guesses = yield Call(self._predictor.guess, segment.state.words)
        told = segment.explanation
        told.next_word, told.verb = guesses.next_word, guesses.verb
        told.verb_pending = guesses.verb_pending
        blind = Evidence(tuple(segment.state.covered), segment.tokens, guesses)
        if not (yield Call(self._network.may_write, self._question(segment, blind, lag_excess))):
            told.steps.append(Step(Action.WAIT.name.lower(), END))
            return
        while True:
            (evidence,) = yield from gather(segment, guesses)
            offers, action = evidence.continuations, Action.WAIT
            if evidence.candidates:
                question = self._question(segment, evidence, lag_excess)
                action = yield Call(self._network.choose, question)
            if action != Action.WAIT and not segment.has_room_for(offers[action].token):
                action = Action.WAIT
            self.on_decision(evidence, action)
            token = offers[Action.COMMIT if action == Action.WAIT else action].token
            told.steps.append(Step(action.name.lower(), token))
            if action == Action.WAIT:
                break
            segment.write(token)
        segment.wait(token)
        remember_prefix(segment)

    def review(self, segment: Segment, lag_excess: float) -> float:
        # A short segment cannot run as far behind as the setting, whatever the policy does.
        if segment.read < 2 * self.lag or not segment.state.delays:
            return lag_excess
        excess = lag_excess + laal(segment.state.delays, segment.read) - self.lag
        return min(max(excess, -MAX_LAG_EXCESS), MAX_LAG_EXCESS)

    def _question(self, segment: Segment, evidence: Evidence, lag_excess: float) -> Question:
        if segment.stall >= self.max_stall:
            return Question(evidence, NEVER_WAIT)
        return Question(evidence, self._log_price + CORRECTION_GAIN * lag_excess)

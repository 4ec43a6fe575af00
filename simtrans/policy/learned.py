"""Waits, commits or predicts, whichever costs least. Waiting has a price, set by the lag."""

from collections.abc import Callable, Sequence
from math import exp, log1p

from simtrans.asking import Asking, Call
from simtrans.latency import laal
from simtrans.messages import Step
from simtrans.policy.base import MAX_STALL, Policy
from simtrans.policy.evidence import REMEMBERED_TRANSLATIONS, Action, Evidence
from simtrans.policy.network import RegretNetwork
from simtrans.predict.base import Predictor
from simtrans.segment import Segment

DEFAULT_LAG = 3.5
BACKLOG_EXPONENT = 2.0
"""A wait delays every word behind it, and stalls are felt, so its price grows with the backlog."""
CORRECTION_GAIN = 0.06
MAX_LAG_EXCESS = 80.0


class LearnedPolicy(Policy):
    lag: float

    def __init__(
        self, predictor: Predictor, network: RegretNetwork, lag: float, log_price: float
    ) -> None:
        self.lag = lag
        self.max_stall = max(MAX_STALL, 2 * lag)
        self._predictor = predictor
        self._network = network
        self._log_price = log_price
        self.on_decision: Callable[[Evidence, Action], None] = lambda _evidence, _action: None

    def write(self, segment: Segment, lag_excess: float) -> Asking[None]:
        state = segment.state
        guesses = yield Call(self._predictor.guess, state.words)
        told = segment.explanation
        told.next_word, told.verb = guesses.next_word, guesses.verb
        told.verb_pending = guesses.verb_pending
        shown = len(state.tokens)
        while True:
            continuations = yield from segment.propose((guesses.next_word, guesses.verb))
            written_now = len(segment.tokens) - shown
            evidence = Evidence(
                source=tuple(state.covered),
                written=segment.tokens,
                word_closed=segment.word_closed,
                guesses=guesses,
                continuations=tuple(continuations),
                passed_over=() if written_now else tuple(map(tuple, state.notes)),
                written_now=written_now,
                earlier=tuple(state.translations),
            )
            may_wait = segment.stall < self.max_stall
            action = yield from self._choose(evidence, lag_excess, may_wait)
            if action != Action.WAIT and not segment.has_room_for(continuations[action].token):
                action = Action.WAIT
            self.on_decision(evidence, action)
            token = continuations[Action.COMMIT if action == Action.WAIT else action].token
            told.steps.append(Step(action.name.lower(), token))
            if action == Action.WAIT:
                break
            segment.write(token)
        segment.wait(token)
        if continuations[0].probabilities is None:
            whole = (*evidence.written, *continuations[0].rest)
            state.translations = [whole, *state.translations][:REMEMBERED_TRANSLATIONS]
        if len(state.tokens) > shown:
            state.notes = []
        if segment.tokens == evidence.written:
            state.notes.append([continuation.token for continuation in continuations])

    def review(self, segment: Segment, lag_excess: float) -> float:
        # A short segment cannot run as far behind as the setting, whatever the policy does.
        if segment.read < 2 * self.lag or not segment.state.delays:
            return lag_excess
        excess = lag_excess + laal(segment.state.delays, segment.read) - self.lag
        return min(max(excess, -MAX_LAG_EXCESS), MAX_LAG_EXCESS)

    def regrets(self, evidence: Evidence) -> Asking[Sequence[float]]:
        estimates: list[float] = yield Call(self._network, evidence)
        return estimates

    def _choose(self, evidence: Evidence, lag_excess: float, may_wait: bool) -> Asking[Action]:
        costs = {
            Action.WAIT: exp(
                self._log_price
                + CORRECTION_GAIN * lag_excess
                + BACKLOG_EXPONENT * log1p(max(evidence.backlog, 0))
            )
        }
        if candidates := evidence.candidates:
            costs.update(zip(candidates, (yield from self.regrets(evidence)), strict=True))
            if not may_wait:
                del costs[Action.WAIT]
        return min(costs, key=costs.__getitem__)

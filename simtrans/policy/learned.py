"""Waits, commits or predicts, whichever costs least. Waiting has a price, set by the lag."""

from collections.abc import Callable
from math import inf

from simtrans.asking import Asking, Call
from simtrans.latency import laal
from simtrans.messages import Step
from simtrans.policy.base import Policy
from simtrans.policy.evidence import Action, Evidence, gather, remember_prefix
from simtrans.policy.network import PolicyNetwork, Question
from simtrans.policy.pace import note_verb, words_at_even_pace, words_before_split_verb
from simtrans.predict.base import Guesses, Predictor
from simtrans.segment import Segment
from simtrans.translators.base import END

DEFAULT_LAG = 3.5
CORRECTION_GAIN = 0.12
MIN_LAG_EXCESS, MAX_LAG_EXCESS = -13.0, 27.0
NEVER_WAIT = 40.0
"""A log price."""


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
        self.on_decision: Callable[[Evidence, Action, str], None] = lambda *_decision: None

    def write(self, segment: Segment, lag_excess: float) -> Asking[None]:
        guesses = yield from self._guess(segment)
        told = segment.explanation
        told.next_word, told.verb = guesses.next_word, guesses.verb
        told.verb_pending = guesses.verb_pending
        log_price = self._price(segment, lag_excess)
        most_words = min(
            words_at_even_pace(segment.read, log_price),
            words_before_split_verb(segment, guesses.outlook),
        )
        blind = Evidence(tuple(segment.state.covered), segment.tokens, guesses)
        question = Question(blind, log_price)
        if segment.written >= most_words or not (yield Call(self._network.may_write, question)):
            self.on_decision(blind, Action.WAIT, END)
            told.steps.append(Step(Action.WAIT.name.lower(), END))
            return
        while True:
            (evidence,) = yield from gather(segment, guesses)
            question = Question(evidence, self._price(segment, lag_excess))
            action, token = yield from self._decide(question, segment, most_words)
            self.on_decision(evidence, action, token)
            told.steps.append(Step(action.name.lower(), token))
            if action == Action.WAIT:
                break
            segment.write(token)
        segment.wait(token)
        remember_prefix(segment)

    def review(self, segment: Segment, lag_excess: float) -> float:
        if not segment.state.delays:
            return lag_excess
        excess = lag_excess + laal(segment.state.delays, segment.read) - self.lag
        # A run of "Ja." must not hold back the sentences that follow by much.
        is_short = segment.read <= self.lag / 2
        least = min(lag_excess, -self.lag) if is_short else -inf
        return min(max(excess, least, MIN_LAG_EXCESS), MAX_LAG_EXCESS)

    def _guess(self, segment: Segment) -> Asking[Guesses]:
        state = segment.state
        # Several words may have come at once, with the verb among them.
        for position in range(min(state.guessed_from, segment.read - 1), segment.read):
            guesses: Guesses = yield Call(self._predictor.guess, state.words[: position + 1])
            note_verb(segment, position, guesses.outlook)
        state.guessed_from = segment.read
        return guesses

    def _decide(
        self, question: Question, segment: Segment, most_words: float
    ) -> Asking[tuple[Action, str]]:
        """The network says whether to write. Between close tokens, a look ahead says which."""
        evidence = question.evidence
        offers = evidence.candidates
        action = (yield Call(self._network.choose, question)) if offers else Action.WAIT
        if action == Action.WAIT or not segment.may_write(offers[action], most_words):
            return Action.WAIT, evidence.continuations[Action.COMMIT].token
        if not evidence.continuations[action].probabilities:
            return action, offers[action]
        token = yield from segment.choose(
            offers[action], evidence.continuations, most_words, evidence.guesses.worth_translating
        )
        return evidence.credit(token), token

    def _price(self, segment: Segment, lag_excess: float) -> float:
        if segment.stall >= self.max_stall:
            return NEVER_WAIT
        return self._log_price + CORRECTION_GAIN * lag_excess

"""The hindsight oracle, which knows how the sentence goes on, and the roll-in that it steers."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log
from random import Random

from simtrans.asking import Asking
from simtrans.policy.evidence import Evidence
from simtrans.policy.learned import DEFAULT_LAG, LearnedPolicy
from simtrans.policy.network import RegretNetwork
from simtrans.predict.base import Predictor
from simtrans.translators.base import Continuation, Handle, Query

WORST_LOG_RATIO = 6.0
"""A token that is this much less likely than the best is simply wrong, and costs 1."""
NEAR_TOKENS, OUT_OF_PLACE_ODDS = 5, 0.1


@dataclass(frozen=True, slots=True)
class Example:
    evidence: Evidence
    hindsight: Continuation
    """How the translator goes on from the same tokens when it has the whole sentence."""

    @property
    def regrets(self) -> list[float]:
        """What each candidate gives up against the best token: little for a synonym."""
        odds = self.hindsight.distribution
        # A word that comes a little later in the whole translation is merely out of place.
        odds = dict.fromkeys(self.hindsight.rest[:NEAR_TOKENS], OUT_OF_PLACE_ODDS) | dict(odds)
        best = odds[self.hindsight.token]
        # An unlisted token is taken to lie well below the last one listed.
        unlisted = min(odds.values()) / 8 if self.hindsight.probabilities else 1e-9
        return [
            min(1.0, log(best / odds.get(token, unlisted)) / WORST_LOG_RATIO)
            for token in self.evidence.candidates.values()
        ]


class RollIn(LearnedPolicy):
    """Follows the oracle in a share of its decisions, and notes the oracle's view of them all."""

    def __init__(
        self,
        predictor: Predictor,
        network: RegretNetwork,
        log_price: float,
        whole_source: str,
        oracle_share: float,
        random: Random,
    ) -> None:
        super().__init__(predictor, network, DEFAULT_LAG, log_price)
        self.examples: list[Example] = []
        self._whole_source = whole_source
        self._oracle_share = oracle_share
        self._random = random
        self._handle = Handle()
        self._hindsight: dict[tuple[tuple[str, ...], bool], Continuation] = {}

    def regrets(self, evidence: Evidence) -> Asking[Sequence[float]]:
        key = (evidence.written, evidence.word_closed)
        if key not in self._hindsight:
            (self._hindsight[key],) = yield Query(
                self._handle, self._whole_source, key[0], word_closed=key[1], final=True
            )
        example = Example(evidence, self._hindsight[key])
        self.examples.append(example)
        if self._random.random() < self._oracle_share:
            return example.regrets
        return (yield from super().regrets(evidence))

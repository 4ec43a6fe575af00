"""SEARN (Daumé, Langford and Marcu 2009).

Each round rolls in with the present mixture, fits a classifier to the oracle's regrets in the
states that it met, and mixes that classifier in. At the end the oracle is taken out.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from random import Random

import torch

from simtrans.driver import Script, play
from simtrans.engine import Engine
from simtrans.errors import SimtransError
from simtrans.journal import journaled
from simtrans.messages import Settings, Words
from simtrans.policy.network import Classifier, RegretNetwork
from simtrans.predict.base import Predictor
from simtrans.segment import Segment, SegmentState
from simtrans.training.fitting import fit_classifier
from simtrans.training.oracle import Example, RollIn
from simtrans.transcript.words import Heard

STEP_SIZE = 0.7
"""The new classifier's share of the mixture, SEARN's β."""
LOG_PRICE_RANGE = (-6.5, -4.2)
"""Each sentence draws its price of waiting, so that one policy serves every lag."""


@dataclass
class Searn:
    engine: Engine
    predictor: Predictor
    device: torch.device
    work: Path
    seed: int

    def train(self, sentences: Sequence[Sequence[str]], rounds: int) -> RegretNetwork:
        # Later rounds meet the states that matter, so round n has n shares of the sentences.
        share = len(sentences) // sum(range(rounds + 1))
        if not share:
            raise SimtransError(f"{len(sentences)} sentences are too few for {rounds} rounds")
        torch.manual_seed(self.seed)
        classifiers: list[Classifier] = []
        shares: list[float] = []
        for number in range(1, rounds + 1):
            end = share * sum(range(number + 1))
            own = sentences[end - share * number : end]
            network = RegretNetwork(classifiers, shares).to(self.device)
            examples = journaled(
                self.work,
                f"round {number}",
                (self.engine.translator.name, self.seed, own),
                len(own),
                list[Example],
                partial(self._roll_in, own, network, 1 - sum(shares)),
            )
            previous = classifiers[-1] if classifiers else None
            classifiers.append(fit_classifier(list(chain(*examples)), previous, self.device))
            shares = [*(earlier * (1 - STEP_SIZE) for earlier in shares), STEP_SIZE]
        return RegretNetwork(classifiers, shares).to(self.device)

    def _roll_in(
        self,
        sentences: Sequence[Sequence[str]],
        network: RegretNetwork,
        oracle_share: float,
        indices: Sequence[int],
    ) -> Iterator[tuple[int, list[Example]]]:
        def script(index: int) -> Script[tuple[int, RollIn]]:
            words = sentences[index]
            random = Random(f"{self.seed} {words}")
            whole = Segment(SegmentState())
            for word in words:
                whole.add(Heard(word), self.engine.directions[0].spell)
            log_price = random.uniform(*LOG_PRICE_RANGE)
            policy = RollIn(
                self.predictor, network, log_price, whole.completed_source, oracle_share, random
            )
            session = self.engine.open(Settings(), policy=policy)
            # The last word leaves nothing to decide.
            return Script(session, [Words(word) for word in words[:-1]], (index, policy))

        for finished in play(self.engine, map(script, indices)):
            self.engine.close(finished.session)
            index, policy = finished.label
            yield index, policy.examples

"""Measures which lag each price of waiting gives, so that `lag` can be set in words."""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import Path

import numpy as np
from safetensors.torch import save

from simtrans.driver import Script, play
from simtrans.engine import Engine
from simtrans.journal import journaled
from simtrans.latency import laal, word_delays
from simtrans.messages import MAX_LAG, Settings
from simtrans.policy.learned import LearnedPolicy
from simtrans.policy.network import PolicyNetwork
from simtrans.policy.store import TrainedPolicy
from simtrans.predict.base import Predictor
from simtrans.stream import word_by_word

CALIBRATION_SENTENCES = 80
LOG_PRICES = (2.6, 1.2, 0.0, -1.2, -2.4)
_AT_NO_LAG, _AT_MAX_LAG = 6.0, -6.5


def calibrate(
    engine: Engine,
    predictor: Predictor,
    network: PolicyNetwork,
    sentences: Sequence[Sequence[str]],
    work: Path,
) -> TrainedPolicy:
    cases = [(log_price, words) for log_price in LOG_PRICES for words in sentences]

    def script(index: int) -> Script[int]:
        log_price, words = cases[index]
        # A session has one sentence, so its price is never corrected.
        policy = LearnedPolicy(predictor, network, MAX_LAG, log_price)
        return Script(engine.open(Settings(), policy=policy), word_by_word(words), index)

    def measure(indices: Sequence[int]) -> Iterator[tuple[int, float]]:
        for finished in play(engine, map(script, indices)):
            engine.close(finished.session)
            length = len(cases[finished.label][1])
            yield finished.label, laal(word_delays(finished.answers, length) or [length], length)

    weights = sha256(save(network.state_dict())).hexdigest()
    identity = (engine.translator.name, weights, cases)
    lags = np.array(journaled(work, "calibration", identity, len(cases), float, measure))
    means = np.maximum.accumulate(lags.reshape(len(LOG_PRICES), -1).mean(axis=1).clip(0, MAX_LAG))
    return TrainedPolicy(
        network, [0.0, *means.tolist(), MAX_LAG], [_AT_NO_LAG, *LOG_PRICES, _AT_MAX_LAG]
    )

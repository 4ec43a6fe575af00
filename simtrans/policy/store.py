"""A trained policy and its file."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from simtrans.policy.network import Classifier, RegretNetwork
from simtrans.weights import load_weights, save_weights

FORMAT = "simtrans-policy-1"


@dataclass(frozen=True)
class TrainedPolicy:
    network: RegretNetwork
    lags: list[float]
    """Rising; each was measured at the price in the same place."""
    log_prices: list[float]

    def log_price(self, lag: float) -> float:
        return float(np.interp(lag, self.lags, self.log_prices))

    def save(self, path: Path) -> None:
        prices = torch.tensor([self.lags, self.log_prices])
        save_weights({**self.network.state_dict(), "prices": prices}, path, FORMAT)

    @classmethod
    def load(cls, path: Path, device: torch.device) -> "TrainedPolicy":
        tensors = load_weights(path, FORMAT)
        lags, log_prices = tensors.pop("prices").tolist()
        shares = tensors["shares"].tolist()
        features = len(tensors["classifiers.0.mean"])
        network = RegretNetwork([Classifier(features) for _ in shares], shares)
        network.load_state_dict(tensors)
        return cls(network.to(device), lags, log_prices)

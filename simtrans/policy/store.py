"""A trained policy and its file."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from simtrans.errors import SimtransError
from simtrans.policy.network import Classifier, Mixture, PolicyNetwork
from simtrans.weights import load_weights, save_weights

FORMAT = "simtrans-policy-2"


@dataclass(frozen=True)
class TrainedPolicy:
    network: PolicyNetwork
    lags: list[float]
    """Rising; each was measured at the price in the same place."""
    log_prices: list[float]

    def log_price(self, lag: float) -> float:
        return float(np.interp(lag, self.lags, self.log_prices))

    def save(self, path: Path) -> None:
        prices = torch.tensor([self.lags, self.log_prices])
        save_weights({**self.network.state_dict(), "prices": prices}, path, FORMAT)

    @classmethod
    def load(cls, path: Path, device: torch.device) -> TrainedPolicy:
        tensors = load_weights(path, FORMAT)

        def blank(name: str) -> Mixture:
            shares = tensors[f"{name}.shares"].tolist()
            features = len(tensors[f"{name}.classifiers.0.mean"])
            return Mixture([Classifier(features) for _ in shares], shares)

        try:
            lags, log_prices = tensors.pop("prices").tolist()
            network = PolicyNetwork(blank("chooser"), blank("gate"))
            network.load_state_dict(tensors)
        except (KeyError, ValueError, RuntimeError) as error:
            raise SimtransError(f"the policy {path} is damaged") from error
        return cls(network.to(device), lags, log_prices)

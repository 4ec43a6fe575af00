"""A trained policy's file: safetensors, with a format version in its metadata."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from simtrans.errors import SimtransError
from simtrans.policy.network import Classifier, RegretNetwork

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
        tensors = {name: tensor.cpu() for name, tensor in self.network.state_dict().items()}
        tensors["prices"] = torch.tensor([self.lags, self.log_prices])
        path.write_bytes(save(tensors, metadata={"format": FORMAT}))

    @classmethod
    def load(cls, path: Path, device: torch.device) -> "TrainedPolicy":
        try:
            with safe_open(path, "pt") as file:
                found = (file.metadata() or {}).get("format")
                tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        except (OSError, SafetensorError) as error:
            raise SimtransError(f"cannot read the policy {path}: {error}") from error
        if found != FORMAT:
            raise SimtransError(f"{path} has the format {found}; this release reads {FORMAT}")
        lags, log_prices = tensors.pop("prices").tolist()
        shares = tensors["shares"].tolist()
        features = len(tensors["classifiers.0.mean"])
        network = RegretNetwork([Classifier(features) for _ in shares], shares)
        network.load_state_dict(tensors)
        return cls(network.to(device), lags, log_prices)

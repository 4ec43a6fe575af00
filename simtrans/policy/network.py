"""The cost-sensitive classifiers: which token would cost least, and is it cheaper than waiting?"""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from simtrans.policy.evidence import Action, Evidence
from simtrans.policy.features import Features, describe, describe_progress

HIDDEN = 64
LEAST_SLOPE = 0.5
"""Whatever was learned, a price far enough out decides alone."""
LEAST_CHANCE_TO_WRITE = 0.35
"""Below this, the translator is not asked."""


class Question(NamedTuple):
    evidence: Evidence
    log_price: float
    """Of waiting."""


class Classifier(nn.Module):
    mean: Tensor
    deviation: Tensor

    def __init__(self, features: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(features))
        self.register_buffer("deviation", torch.ones(features))
        self.layers = nn.Sequential(
            nn.Linear(features, HIDDEN),
            nn.SiLU(),
            nn.Dropout(0.1),
            nn.Linear(HIDDEN, HIDDEN),
            nn.SiLU(),
            nn.Linear(HIDDEN, 3),
        )

    def forward(self, inputs: Tensor, log_prices: Tensor) -> tuple[Tensor, Tensor]:
        """Logits of each token's cost [rows], and of writing it at each price [rows, prices]."""
        cost, offset, slope = self.layers((inputs - self.mean) / self.deviation).split(1, dim=1)
        return cost[:, 0], offset + (LEAST_SLOPE + nn.functional.softplus(slope)) * log_prices


class Mixture(nn.Module):
    """SEARN's interpolation of classifiers. The other learners have one."""

    shares: Tensor

    def __init__(self, classifiers: Sequence[Classifier], shares: Sequence[float]) -> None:
        super().__init__()
        self.classifiers = nn.ModuleList(classifiers)
        self.register_buffer("shares", torch.tensor(shares) / sum(shares))
        self.to(classifiers[0].mean.device).eval()

    @torch.no_grad()
    def forward(self, inputs: Tensor, log_prices: Tensor) -> tuple[Tensor, Tensor]:
        """Each token's cost, from 0 to 1, and the probability that writing it beats waiting."""
        outputs = [classifier(inputs, log_prices) for classifier in self.classifiers]
        costs, chances = (
            torch.stack(logits, -1).sigmoid() for logits in zip(*outputs, strict=True)
        )
        return costs @ self.shares, chances @ self.shares


class PolicyNetwork(nn.Module):
    def __init__(self, chooser: Mixture, gate: Mixture) -> None:
        super().__init__()
        self.chooser = chooser
        self.gate = gate
        """Foresees the chooser's answer from the source alone."""

    def choose(self, questions: Sequence[Question]) -> list[Action]:
        """Each question's evidence must have a candidate."""
        inputs = encode([evidence for evidence, _ in questions], self.gate.shares.device)
        prices = [[price] for evidence, price in questions for _ in evidence.candidates]
        costs, chances = self.chooser(inputs, inputs.new_tensor(prices))
        rows = zip(costs.tolist(), chances[:, 0].tolist(), strict=True)
        actions = []
        for evidence, _ in questions:
            offers = zip(islice(rows, len(evidence.candidates)), evidence.candidates, strict=True)
            (_, chance), action = min(offers)
            actions.append(action if chance > 0.5 else Action.WAIT)
        return actions

    def may_write(self, questions: Sequence[Question]) -> list[bool]:
        inputs = encode_progress([evidence for evidence, _ in questions], self.gate.shares.device)
        prices = inputs.new_tensor([[price] for _, price in questions])
        return list((self.gate(inputs, prices)[1][:, 0] > LEAST_CHANCE_TO_WRITE).tolist())


def encode(batch: Sequence[Evidence], device: torch.device) -> Tensor:
    """One row for each candidate."""
    return _as_tensor([row for evidence in batch for row in describe(evidence)], device)


def encode_progress(batch: Sequence[Evidence], device: torch.device) -> Tensor:
    return _as_tensor(list(map(describe_progress, batch)), device)


def _as_tensor(rows: list[Features], device: torch.device) -> Tensor:
    values = np.array([list(row.values()) for row in rows], dtype=np.float32)
    return torch.from_numpy(values).to(device)

"""Fits a classifier to weighted verdicts on writing against waiting."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, softplus

from simtrans.policy.network import Classifier

EPOCHS = 3
BATCH_SIZE = 512
MIN_UPDATES = 300
LEARNING_RATE = 4e-3
TOKEN_COST_WEIGHT = 3.0


@dataclass(frozen=True)
class Verdicts:
    """How much speaks for each choice [rows, prices]."""

    for_writing: Tensor
    for_waiting: Tensor

    def __add__(self, other: Verdicts) -> Verdicts:
        return Verdicts(self.for_writing + other.for_writing, self.for_waiting + other.for_waiting)


def fit_classifier(
    inputs: Tensor, log_prices: Tensor, verdicts: Verdicts, token_costs: Tensor | None = None
) -> Classifier:
    """Token costs are known for every row, visited or not, so they steady the hidden layers."""
    classifier = Classifier(inputs.shape[1]).to(log_prices.device)
    classifier.mean.copy_(inputs.mean(dim=0))
    classifier.deviation.copy_(inputs.std(dim=0, correction=0).clamp_min(0.1))
    # Every price counts alike, though a high one has more at stake.
    scales = (verdicts.for_writing + verdicts.for_waiting).mean(dim=0).clamp_min(1e-9)
    for_writing, for_waiting = verdicts.for_writing / scales, verdicts.for_waiting / scales
    optimizer = torch.optim.AdamW(classifier.parameters(), weight_decay=0.05, fused=True)
    rows = len(inputs)
    epochs = max(EPOCHS, MIN_UPDATES * min(BATCH_SIZE, rows) // rows)
    batches = [batch for _ in range(epochs) for batch in torch.randperm(rows).split(BATCH_SIZE)]
    for number, batch in enumerate(batches):
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * (1 - number / len(batches))
        costs, writing = classifier(inputs[batch], log_prices)
        loss = (
            for_writing[batch] * softplus(-writing) + for_waiting[batch] * softplus(writing)
        ).mean()
        if token_costs is not None:
            wanted = token_costs[batch].clamp(0, 1)
            loss += TOKEN_COST_WEIGHT * binary_cross_entropy_with_logits(costs, wanted)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    return classifier.eval()

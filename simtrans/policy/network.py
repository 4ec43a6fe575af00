"""The cost-sensitive classifier: it estimates the regret of writing each candidate token."""

from collections.abc import Sequence
from itertools import islice
from zlib import crc32

import torch
from torch import Tensor, nn

from simtrans.alignment import fold
from simtrans.policy.evidence import Evidence
from simtrans.policy.features import describe

HIDDEN = 96
WORD_BUCKETS = 2048
WORD_WIDTH = 8
WORD_SLOTS = 3


class Classifier(nn.Module):
    mean: Tensor
    deviation: Tensor

    def __init__(self, features: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(features))
        self.register_buffer("deviation", torch.ones(features))
        self.words = nn.Embedding(WORD_BUCKETS, WORD_WIDTH)
        # A word that training never met then says nothing.
        nn.init.zeros_(self.words.weight)
        self.layers = nn.Sequential(
            nn.Linear(features + WORD_SLOTS * WORD_WIDTH, HIDDEN),
            nn.SiLU(),
            nn.Dropout(0.1),
            nn.Linear(HIDDEN, HIDDEN),
            nn.SiLU(),
            nn.Linear(HIDDEN, 1),
        )

    def forward(self, features: Tensor, words: Tensor) -> Tensor:
        """Give the logit of each candidate's regret."""
        embedded = nn.functional.dropout1d(self.words(words), 0.2, self.training)
        known = features[:, : len(self.mean)]
        inputs = torch.cat([(known - self.mean) / self.deviation, embedded.flatten(1)], dim=1)
        logits: Tensor = self.layers(inputs)[:, 0]
        return logits


class RegretNetwork(nn.Module):
    """SEARN's interpolation of one classifier for each round."""

    shares: Tensor

    def __init__(self, classifiers: Sequence[Classifier], shares: Sequence[float]) -> None:
        super().__init__()
        self.classifiers = nn.ModuleList(classifiers)
        self.register_buffer("shares", torch.tensor(shares) / sum(shares))
        self.eval()

    @torch.inference_mode()
    def forward(self, batch: Sequence[Evidence]) -> list[list[float]]:
        """The regret, from 0 to 1, of each candidate of each decision."""
        inputs = encode(batch, self.shares.device)
        estimates = torch.stack([classifier(*inputs) for classifier in self.classifiers])
        regrets = iter((self.shares @ estimates.sigmoid()).tolist())
        return [list(islice(regrets, len(evidence.candidates))) for evidence in batch]


def encode(batch: Sequence[Evidence], device: torch.device) -> tuple[Tensor, Tensor]:
    """Give features [candidates, features] and hashed words [candidates, WORD_SLOTS]."""
    features = [list(row.values()) for evidence in batch for row in describe(evidence)]
    words = [
        [
            _bucket("token" + token.lower()),
            _bucket("written" + "".join(evidence.written[-1:]).lower()),
            _bucket("read" + fold(evidence.source[-1])[-3:]),
        ]
        for evidence in batch
        for token in evidence.candidates.values()
    ]
    return (
        torch.tensor(features, dtype=torch.float32, device=device),
        torch.tensor(words, device=device),
    )


def _bucket(text: str) -> int:
    return crc32(text.encode()) % WORD_BUCKETS

"""Training for the network that `simtrans.predict.network` runs."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from simtrans.predict.network import CLAUSE_END, FIRST_CLASS
from simtrans.training.corpus import SEED

EMBEDDING_SIZE = 48
HIDDEN_SIZE = 96
BATCH_SENTENCES = 96
LEARNING_RATE = 0.01
# A small corpus is read again until it has given this many updates.
MIN_UPDATES = 150


class Example(NamedTuple):
    """One entry for each token, the start symbol first."""

    symbols: list[int]
    pending_classes: list[int]
    clause_ends: list[bool]


class _Network(nn.Module):
    def __init__(self, symbols: int, classes: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(symbols, EMBEDDING_SIZE)
        # Rare words get few updates, too few to outgrow the default noise.
        nn.init.normal_(self.embedding.weight, std=0.1)
        self.gru = nn.GRU(EMBEDDING_SIZE, HIDDEN_SIZE, batch_first=True)
        self.output = nn.Linear(HIDDEN_SIZE, FIRST_CLASS + classes)

    def loss(self, batch: Sequence[Example]) -> Tensor:
        symbols, classes, ends = (torch.tensor(column) for column in zip(*batch, strict=True))
        hidden, _ = self.gru(self.embedding(symbols))
        logits = self.output(hidden).flatten(0, 1)  # (sentences·tokens, outputs)
        total = functional.cross_entropy(
            logits[:, FIRST_CLASS:], classes.flatten(), reduction="sum"
        ) + functional.binary_cross_entropy_with_logits(
            logits[:, CLAUSE_END], ends.flatten().float(), reduction="sum"
        )
        return total / len(logits)


def train_clause_network(
    examples: Sequence[Example], symbols: int, classes: int, path: Path
) -> None:
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(SEED)
        network = _Network(symbols, classes)
    batches = _batches(examples)
    optimizer = torch.optim.Adam(network.parameters(), LEARNING_RATE, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, len(batches))
    for batch in tqdm(batches, desc="clause network", unit=" batches"):
        optimizer.zero_grad()
        network.loss(batch).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        schedule.step()
    weights = {name: value.half().numpy() for name, value in network.state_dict().items()}
    np.savez(path, allow_pickle=False, **weights)


def _batches(examples: Sequence[Example]) -> list[list[Example]]:
    """Shuffled batches, each of sentences of one length, so that nothing needs padding."""
    by_length: dict[int, list[Example]] = {}
    for example in examples:
        by_length.setdefault(len(example.symbols), []).append(example)
    batches = [
        group[start : start + BATCH_SENTENCES]
        for group in by_length.values()
        for start in range(0, len(group), BATCH_SENTENCES)
    ]
    batches *= -(-MIN_UPDATES // len(batches))
    random.Random(SEED).shuffle(batches)
    return batches

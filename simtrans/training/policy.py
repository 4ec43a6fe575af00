"""From lattices to the graph that a policy is trained on."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

import torch

from simtrans.language import Language
from simtrans.predict.generic import GenericPredictor
from simtrans.training.graph import Graph, build_graph
from simtrans.training.lattice import Lattice
from simtrans.training.rewards import Reward
from simtrans.translators.base import Continuation

FLATTENED_SHARE = 0.2
WITHOUT_ODDS_SHARE = 0.04
WITHOUT_OUTLOOK_SHARE = 0.1


def training_graph(
    lattices: Sequence[Lattice],
    references: Sequence[str | None],
    reward: Reward,
    target: Language,
    device: torch.device,
) -> Graph:
    """Some sentences are shown as other translators and languages would give them."""
    random = Random(0)

    def disguised(lattice: Lattice) -> Lattice:
        if random.random() < WITHOUT_OUTLOOK_SHARE:
            lattice = without_outlook(lattice)
        draw = random.random()
        if draw >= FLATTENED_SHARE + WITHOUT_ODDS_SHARE:
            return lattice
        return _flattened(lattice, random.uniform(0.7, 0.95) if draw < FLATTENED_SHARE else 0.0)

    pairs = zip(lattices, references, strict=True)
    return build_graph(
        ((disguised(each), reward(each, own, target)) for each, own in pairs), device
    )


def without_outlook(lattice: Lattice) -> Lattice:
    blind = GenericPredictor(("", "")).guess([[]])[0]
    return replace(lattice, rows=[replace(row, guesses=blind) for row in lattice.rows])


def _flattened(lattice: Lattice, mass: float) -> Lattice:
    rows = [
        replace(row, views=[(tuple(flatten(c, mass) for c in own), old) for own, old in row.views])
        for row in lattice.rows
    ]
    return replace(lattice, rows=rows)


def flatten(continuation: Continuation, mass: float) -> Continuation:
    """Leave the listed tokens that much of their probability, as label smoothing does."""
    if not continuation.probabilities:
        return continuation
    if not mass:
        return Continuation(continuation.token)
    scaled = {token: mass * odds for token, odds in continuation.probabilities.items()}
    return Continuation(continuation.token, scaled)

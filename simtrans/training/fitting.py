"""Fits one round's classifier to the oracle's regrets."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from math import ceil
from random import Random

import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from simtrans.policy.network import Classifier, encode
from simtrans.training.oracle import Example
from simtrans.translators.base import Continuation

EPOCHS = 6
BATCH_SIZE = 256
LEARNING_RATE = 3e-3
FLATTENED_SHARE = 0.2
TEXT_ONLY_SHARE = 0.1


def fit_classifier(
    examples: Sequence[Example], previous: Classifier | None, device: torch.device
) -> Classifier:
    """Start from the previous round's classifier, so that its sentences are not wasted."""
    examples = [*examples, *_as_from_other_translators(examples)]
    features, words = encode([example.evidence for example in examples], device)
    regrets = torch.tensor([r for example in examples for r in example.regrets], device=device)
    if previous:
        classifier = deepcopy(previous)
    else:
        classifier = Classifier(features.shape[1]).to(device)
        classifier.mean.copy_(features.mean(dim=0))
        classifier.deviation.copy_(features.std(dim=0, correction=0).clamp_min(0.1))
    optimizer = torch.optim.AdamW(classifier.train().parameters(), weight_decay=0.05)
    steps = EPOCHS * ceil(len(regrets) / BATCH_SIZE)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, LEARNING_RATE, total_steps=steps)
    for _ in range(EPOCHS):
        for batch in torch.randperm(len(regrets)).to(device).split(BATCH_SIZE):
            logits = classifier(features[batch], words[batch])
            optimizer.zero_grad()
            binary_cross_entropy_with_logits(logits, regrets[batch]).backward()
            optimizer.step()
            schedule.step()
    return classifier.eval()


def _as_from_other_translators(examples: Sequence[Example]) -> Iterator[Example]:
    """Copies with flatter probabilities, as label smoothing gives, or with none at all."""
    random = Random(0)
    for example in examples:
        draw = random.random()
        if draw < FLATTENED_SHARE + TEXT_ONLY_SHARE:
            mass = random.uniform(0.7, 0.95) if draw < FLATTENED_SHARE else 0.0
            continuations = tuple(_scaled(each, mass) for each in example.evidence.continuations)
            yield replace(example, evidence=replace(example.evidence, continuations=continuations))


def _scaled(continuation: Continuation, mass: float) -> Continuation:
    if not continuation.probabilities:
        return continuation
    if not mass:
        return Continuation(continuation.token)
    scaled = {token: mass * odds for token, odds in continuation.probabilities.items()}
    return Continuation(continuation.token, scaled)

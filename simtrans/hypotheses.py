"""What the translator says after one output: under the bare prefix and under each guess."""

from collections import defaultdict
from collections.abc import Sequence

from simtrans.translators.base import Continuation

Hypotheses = tuple[Continuation, ...]
"""Of the bare prefix, the next word and the verb. The first stands in for an unasked verb."""


def by_output(answers: Sequence[Continuation], guesses: int) -> list[Hypotheses]:
    """Split the answers to a query with that many guesses."""
    groups = (answers[at : at + 1 + guesses] for at in range(0, len(answers), 1 + guesses))
    return [(*group, group[0]) if guesses == 1 else (*group,) for group in groups]


def mean_odds(hypotheses: Hypotheses) -> dict[str, float]:
    odds: dict[str, float] = defaultdict(float)
    for continuation in hypotheses:
        for token, probability in continuation.distribution.items():
            odds[token] += probability / len(hypotheses)
    return odds

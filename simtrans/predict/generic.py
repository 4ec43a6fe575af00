"""Guesses for a language without a trained predictor."""

from collections.abc import Sequence

from simtrans.predict.base import Guesses


class GenericPredictor:
    """Always the same two words. Even a wrong guess shows which tokens depend on what follows."""

    def __init__(self, continuations: tuple[str, str]) -> None:
        next_word, verb = continuations
        # Low odds, as the trained predictor gives them when it knows little.
        self._guesses = Guesses(next_word, 0.1, verb, verb_probability=0.02)

    def guess(self, prefixes: Sequence[Sequence[str]]) -> list[Guesses]:
        return [self._guesses] * len(prefixes)

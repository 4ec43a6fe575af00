"""The predictor of Grissom II et al. (2014), on KenLM models that may be the user's own."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from simtrans.errors import SimtransError
from simtrans.predict.base import Guesses, Predictor
from simtrans.predict.manifest import RETRAIN_HINT, Manifest
from simtrans.predict.next_word import NextWordModel
from simtrans.predict.tokens import split_tokens
from simtrans.predict.verbs import VerbModel


class NgramPredictor:
    """N-grams cannot tell whether a verb is still owed, so the outlook is that of `default`."""

    def __init__(self, folder: Path, default: Predictor) -> None:
        manifest = Manifest.read(folder)
        self.verbs = list(manifest.verb_counts)
        self._default = default
        try:
            self._verb_model = VerbModel(folder, manifest)
            self._next_word_model = NextWordModel(folder, manifest)
        except (OSError, ValueError, KeyError) as error:
            raise SimtransError(
                f"the predictor in {folder} is damaged ({error}); {RETRAIN_HINT}"
            ) from error

    def guess(self, prefixes: Sequence[Sequence[str]]) -> list[Guesses]:
        return list(map(self._guess, prefixes, self._default.guess(prefixes), strict=True))

    def verb_odds(self, prefixes: Sequence[Sequence[str]]) -> NDArray[np.float64]:
        """[prefixes, verbs]: which one ends the clause, given that one of them does."""
        scores = np.array([self._verb_model.log_scores(_tokens(words)) for words in prefixes])
        return np.asarray(np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)))

    def _guess(self, words: Sequence[str], default: Guesses) -> Guesses:
        next_word, next_word_probability = self._next_word_model.best(_tokens(words))
        (odds,) = self.verb_odds([words])
        return replace(
            default,
            next_word=next_word,
            next_word_probability=next_word_probability,
            verb=self.verbs[odds.argmax()],
            verb_probability=float(odds.max()) * default.verb_pending,
        )


def _tokens(words: Sequence[str]) -> list[str]:
    return split_tokens(" ".join(words))

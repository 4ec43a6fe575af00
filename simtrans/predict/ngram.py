"""The trained predictor: guesses at the next word and at the verb that ends the clause."""

from collections.abc import Sequence
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from simtrans.errors import SimtransError
from simtrans.predict.base import Guesses
from simtrans.predict.manifest import RETRAIN_HINT, Manifest
from simtrans.predict.network import ClauseNetwork, log_softmax
from simtrans.predict.next_word import NextWordModel
from simtrans.predict.tokens import split_tokens
from simtrans.predict.verbs import VerbModel

# Reading no further back bounds the time that a prefix takes.
MAX_TOKENS = 24
# On development text, an even mix guesses better than either model alone.
NGRAM_WEIGHT = 0.5


class NgramPredictor:
    """`ngram_weight` is the verb n-grams' say in the choice of verb; the network has the rest."""

    def __init__(self, folder: Path, ngram_weight: float = NGRAM_WEIGHT) -> None:
        manifest = Manifest.read(folder)
        self.verbs = list(manifest.verb_counts)
        self._ngram_weight = ngram_weight
        try:
            self._verb_model = VerbModel(folder, manifest)
            self._next_word_model = NextWordModel(folder, manifest)
            self._network = ClauseNetwork(folder, manifest)
        except (OSError, ValueError, KeyError, EOFError, BadZipFile) as error:
            raise SimtransError(
                f"the predictor in {folder} is damaged ({error}); {RETRAIN_HINT}"
            ) from error

    def guess(self, prefixes: Sequence[Sequence[str]]) -> list[Guesses]:
        return [self._guess(prefix) for prefix in prefixes]

    def _guess(self, words: Sequence[str]) -> Guesses:
        tokens = split_tokens(" ".join(words[-MAX_TOKENS:]))[-MAX_TOKENS:]
        next_word, next_word_probability = self._next_word_model.best(tokens)
        clause = self._network.read(tokens)
        posterior = log_softmax(
            self._ngram_weight * self._verb_model.log_scores(tokens)
            + (1 - self._ngram_weight) * clause.verb_log_probabilities
        )
        best = int(posterior.argmax())
        known_verb_pending = np.exp(clause.verb_log_probabilities).sum()
        return Guesses(
            next_word=next_word,
            next_word_probability=next_word_probability,
            verb=self.verbs[best],
            verb_probability=min(
                float(known_verb_pending * np.exp(posterior[best])), clause.verb_pending
            ),
            verb_pending=clause.verb_pending,
            clause_end=clause.clause_end,
        )

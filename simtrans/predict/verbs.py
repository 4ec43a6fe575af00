"""The verb model of Grissom II et al. (2014): an n-gram model for each verb, and a prior."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from simtrans.predict.arpa import load_arpa
from simtrans.predict.manifest import Manifest, verb_model_path
from simtrans.predict.tokens import open_clause
from simtrans.predict.vocabulary import Vocabulary


class VerbModel:
    def __init__(self, folder: Path, manifest: Manifest) -> None:
        counts = np.array(list(manifest.verb_counts.values()))
        self._log_prior = np.log(counts / counts.sum())
        self._scorers = [load_arpa(verb_model_path(folder, n)).score for n in range(len(counts))]
        self._vocabulary = Vocabulary(manifest.verb_symbols)
        self._subordinators = frozenset(manifest.subordinators)

    def log_scores(self, tokens: Sequence[str]) -> NDArray[np.float64]:
        """ln p(verb) + ln p(the clause so far | verb), for each verb."""
        clause = " ".join(self._vocabulary.encode(open_clause(tokens, self._subordinators)))
        text = clause.encode()
        # The clause has begun (True) but not ended (False).
        likelihoods = np.array([score(text, True, False) for score in self._scorers])
        return np.asarray(self._log_prior + math.log(10) * likelihoods)

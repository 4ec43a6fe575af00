"""A small recurrent network that follows the clause structure, run in numpy.

Whether a verb is still owed depends on words far back (*habe*, *weil*), on embedded clauses, and
on commas that speech lacks. An n-gram sees none of these.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simtrans.predict.manifest import NETWORK_FILE, Manifest
from simtrans.predict.vocabulary import START, Vocabulary

# The network's outputs: whether the clause ends, then one softmax over what is pending.
CLAUSE_END, FIRST_CLASS = 0, 1
# That softmax's classes. The known verbs follow in the manifest's order.
NO_VERB, OTHER_VERB, FIRST_VERB = 0, 1, 2

Vector = NDArray[np.float32]


class ClauseState(NamedTuple):
    clause_end: float
    verb_pending: float
    verb_log_probabilities: Vector
    """For each known verb, that it is the pending one."""


class ClauseNetwork:
    """One GRU layer, with torch's names and gate order."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        with np.load(folder / NETWORK_FILE, allow_pickle=False) as file:
            weights = {name: file[name].astype(np.float32) for name in file.files}
        self._vocabulary = Vocabulary(manifest.network_symbols)
        # A symbol's share of the gates never changes, so it is worked out once: (symbols, 3·hidden)
        self._inputs = (
            weights["embedding.weight"] @ weights["gru.weight_ih_l0"].T + weights["gru.bias_ih_l0"]
        )
        self._recurrent = weights["gru.weight_hh_l0"]
        self._recurrent_bias = weights["gru.bias_hh_l0"]
        self._output = weights["output.weight"]
        self._output_bias = weights["output.bias"]

    def read(self, tokens: Sequence[str]) -> ClauseState:
        size = self._recurrent.shape[1]
        hidden = np.zeros(size, np.float32)
        for symbol in [START, *self._vocabulary.encode(tokens)]:
            new = self._inputs[self._vocabulary.ids[symbol]]
            old = self._recurrent.dot(hidden) + self._recurrent_bias
            gates = _sigmoid(new[: 2 * size] + old[: 2 * size])
            candidate = np.tanh(new[2 * size :] + gates[:size] * old[2 * size :])
            hidden = candidate + gates[size:] * (hidden - candidate)
        logits = self._output.dot(hidden) + self._output_bias
        classes = log_softmax(logits[FIRST_CLASS:])
        return ClauseState(
            clause_end=float(_sigmoid(logits[CLAUSE_END])),
            verb_pending=1 - float(np.exp(classes[NO_VERB])),
            verb_log_probabilities=classes[FIRST_VERB:],
        )


def log_softmax(scores: Vector) -> Vector:
    shifted = scores - scores.max()
    return np.asarray(shifted - np.log(np.exp(shifted).sum()))


def _sigmoid(values: Vector) -> Vector:
    return np.asarray(1 / (1 + np.exp(-values)))

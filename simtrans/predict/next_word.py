"""The next word: likely successors from a table, rescored by a trigram model."""

from collections.abc import Sequence
from pathlib import Path

import kenlm

from simtrans.predict.arpa import load_arpa
from simtrans.predict.manifest import NEXT_WORD_FILE, SUCCESSORS_FILE, Manifest
from simtrans.predict.vocabulary import START, Vocabulary
from simtrans.textfiles import read_lines


class NextWordModel:
    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self._model = load_arpa(folder / NEXT_WORD_FILE)
        self._vocabulary = Vocabulary(manifest.next_word_symbols)
        # KenLM scores a given word, but cannot list the words that follow a context.
        self._successors = dict(line.split("\t") for line in read_lines(folder / SUCCESSORS_FILE))

    def best(self, tokens: Sequence[str]) -> tuple[str, float]:
        """The likeliest word to follow, and its probability."""
        history = self._model.order - 1
        context = [START, *self._vocabulary.encode(tokens[-history:])][-history:]
        state, scratch = kenlm.State(), kenlm.State()
        self._model.NullContextWrite(state)
        for symbol in context:
            self._model.BaseScore(state, symbol, scratch)
            state, scratch = scratch, state
        scores = {
            word: self._model.BaseScore(state, word.lower(), scratch)
            for start in range(len(context) + 1)
            for word in self._successors.get(" ".join(context[start:]), "").split()
        }
        word = max(scores, key=scores.__getitem__)
        return word, 10 ** scores[word]

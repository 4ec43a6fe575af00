"""The default predictor: a language model that reads each word once."""

from collections.abc import Sequence
from pathlib import Path

import torch
from cachetools import LRUCache
from torch import Tensor
from torch.nn.functional import linear

from simtrans.predict.base import Guesses, Outlook
from simtrans.predict.network import FLAGS, UNLISTED, LanguageModel, State
from simtrans.predict.tokens import split_tokens
from simtrans.predict.vocabulary import START

REMEMBERED_PREFIXES = 2048
_LOOKBACK = 8
"""A state further back than this many tokens is not searched for."""


class NeuralPredictor:
    def __init__(self, path: Path, device: torch.device) -> None:
        self._model = LanguageModel.load(path).to(device)
        self._device = device
        self._verb_vectors = self._model.verb_vectors()
        self.verbs = self._model.lists.verbs
        # Keyed by a hash, so that no speaker's words outlive the session.
        self._states: LRUCache[int, State] = LRUCache(REMEMBERED_PREFIXES)

    @torch.inference_mode()
    def guess(self, prefixes: Sequence[Sequence[str]]) -> list[Guesses]:
        model = self._model
        word, verb, flags, classes = model.read_out(self._read(prefixes))
        words = linear(word, model.outputs.weight, model.word_bias).softmax(dim=1)
        columns = zip(
            _likeliest(words, model.lists.outputs),
            _likeliest(self._verb_odds(verb), self.verbs),
            flags.sigmoid().tolist(),
            classes.softmax(dim=1).tolist(),
            strict=True,
        )
        guesses = []
        for (next_word, word_odds), (final_verb, verb_odds), odds, kinds in columns:
            outlook = Outlook(**dict(zip(FLAGS, odds, strict=True)), word_classes=tuple(kinds))
            guesses.append(
                Guesses(next_word, word_odds, final_verb, verb_odds * outlook.verb_pending, outlook)
            )
        return guesses

    @torch.inference_mode()
    def verb_odds(self, prefixes: Sequence[Sequence[str]]) -> Tensor:
        """[prefixes, verbs]: which one ends the clause, given that one is to come."""
        return self._verb_odds(self._model.read_out(self._read(prefixes))[1])[:, UNLISTED + 1 :]

    def _verb_odds(self, vectors: Tensor) -> Tensor:
        return linear(vectors, self._verb_vectors, self._model.verb_bias).softmax(dim=1)

    def _read(self, prefixes: Sequence[Sequence[str]]) -> Tensor:
        """Go on from each prefix's last known state, all of them in step."""
        texts = [(START, *split_tokens(" ".join(words))) for words in prefixes]
        starts = list(map(self._resume, texts))
        read = [count for count, _ in starts]
        hidden, cell = (torch.stack([state[part] for _, state in starts]) for part in (0, 1))
        lstm = self._model.lstm
        while rows := [row for row, text in enumerate(texts) if read[row] < len(text)]:
            pieces = [self._model.lists.pieces(texts[row][read[row]]) for row in rows]
            embedded = self._model.embed(torch.tensor(pieces, device=self._device))
            # nn.LSTM would rearrange its weights on every call.
            state = hidden[rows], cell[rows]
            hidden[rows], cell[rows] = torch.lstm_cell(embedded, state, *lstm.all_weights[0])
            for row in rows:
                read[row] += 1
        for row, text in enumerate(texts):
            self._states[hash(text)] = hidden[row].clone(), cell[row].clone()
        return hidden

    def _resume(self, text: tuple[str, ...]) -> tuple[int, State]:
        for count in reversed(range(len(text) + 1)[-_LOOKBACK:]):
            if state := self._states.get(hash(text[:count])):
                return count, state
        blank = torch.zeros(self._model.lstm.hidden_size, device=self._device)
        return 0, (blank, blank)


def _likeliest(odds: Tensor, words: Sequence[str]) -> list[tuple[str, float]]:
    best = odds[:, UNLISTED + 1 :].max(dim=1)
    return list(zip([words[at] for at in best.indices.tolist()], best.values.tolist(), strict=True))

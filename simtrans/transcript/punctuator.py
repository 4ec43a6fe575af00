"""A small recurrent network that restores case and punctuation, as few words later as it can."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

import torch
from torch import Tensor, nn

from simtrans.weights import load_weights, save_weights

FORMAT = "simtrans-punctuator-1"
MARKS = ("", ",", ".", "?")
CASES = (str, str.capitalize, str.upper)
LOOKAHEAD = 4
"""Each word gives a verdict on the gap before itself and before the three words behind it."""
WINDOW = 48

_BUCKETS = 60_000
_WIDTH = 40
_HIDDEN = 256


@dataclass(frozen=True, slots=True)
class Gap:
    before: Sequence[str]
    """The words since the sentence began."""
    after: Sequence[str]
    """From one to `LOOKAHEAD` words."""


@dataclass(frozen=True, slots=True)
class Reading:
    marks: dict[str, float]
    """The probability of each mark in the gap."""
    word: str
    """The word after the gap, in its likeliest case."""


class Punctuator(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.pieces = nn.Embedding(_BUCKETS, _WIDTH)
        nn.init.normal_(self.pieces.weight, std=0.1)
        inputs = _WIDTH * len(pieces(""))
        self.gru = nn.GRU(inputs, _HIDDEN, batch_first=True)
        self.head = nn.Sequential(
            nn.Linear(_HIDDEN + inputs, _HIDDEN // 2),
            nn.SiLU(),
            nn.Linear(_HIDDEN // 2, len(CASES) + LOOKAHEAD * len(MARKS)),
        )

    def forward(self, words: Tensor) -> tuple[Tensor, Tensor]:
        """From [texts, words, pieces] to logits [..., cases] and [..., LOOKAHEAD, marks]."""
        embedded = self.pieces(words).flatten(2)
        logits = self.head(torch.cat([self.gru(embedded)[0], embedded], dim=2))
        return logits[..., : len(CASES)], logits[..., len(CASES) :].unflatten(2, (LOOKAHEAD, -1))

    @torch.inference_mode()
    def read(self, gaps: Sequence[Gap]) -> list[Reading]:
        windows = [[*gap.before, *gap.after][-WINDOW:] for gap in gaps]
        rows = [torch.tensor(list(map(pieces, window))) for window in windows]
        cases, marks = self(nn.utils.rnn.pad_sequence(rows, batch_first=True))
        readings = []
        for index, (gap, window) in enumerate(zip(gaps, windows, strict=True)):
            odds = marks[index, len(window) - 1, len(gap.after) - 1].softmax(dim=0).tolist()
            recase = CASES[int(cases[index, len(window) - len(gap.after)].argmax())]
            readings.append(Reading(dict(zip(MARKS, odds, strict=True)), recase(gap.after[0])))
        return readings

    def save(self, path: Path) -> None:
        halves = {name: tensor.half() for name, tensor in self.state_dict().items()}
        save_weights(halves, path, FORMAT)

    @classmethod
    def load(cls, path: Path) -> Punctuator:
        punctuator = cls()
        punctuator.load_state_dict(load_weights(path, FORMAT))
        return punctuator.eval()


def pieces(word: str) -> list[int]:
    """Hashes of the word and its endings, which tell a rare word's part of speech."""
    bare = re.sub(r"\d+", "0", re.sub(r"\W", "", word.casefold()))
    parts = (f"word {bare}", f"shape {bare[:2]} {bare[-2:]}", f"ending {bare[-4:]}")
    return [crc32(part.encode()) % _BUCKETS for part in parts]

"""Trains the punctuator on sentences that are run together, in lower case and without marks."""

from collections import defaultdict
from collections.abc import Sequence
from hashlib import sha256
from itertools import count
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from tqdm import tqdm

from simtrans.alignment import has_letters
from simtrans.errors import SimtransError
from simtrans.training.corpus import SEED, sample_lines
from simtrans.transcript.boundaries import ENCLOSING, ends_in_stop
from simtrans.transcript.punctuator import LOOKAHEAD, MARKS, WINDOW, Punctuator, pieces
from simtrans.transcript.words import split_words

BATCH_SIZE = 64
LEARNING_RATE = 6e-3
MID_SENTENCE_SHARE = 0.2
"""Live, a pause or a wrong cut starts a window in the middle of a sentence."""
CHECKPOINT_STEPS = 200
_UNKNOWN = -100


class _Stream:
    """All sentences as one run of words."""

    def __init__(self, lines: Sequence[str]) -> None:
        numbers: dict[str, int] = defaultdict(count().__next__)
        sentences = [
            np.array([numbers[word] for word in words], dtype=np.int32)
            for words in map(split_words, lines)
            if words and ends_in_stop(words[-1]) and has_letters(words[-1])
        ]
        if sum(map(len, sentences)) < 2 * WINDOW:
            raise SimtransError("the text has too few lines that end in . ! or ?")
        # Recognisers give no dashes that stand alone.
        is_word = np.array(list(map(has_letters, numbers)))
        sentences = [words[is_word[words]] for words in sentences]
        self.words = torch.from_numpy(np.concatenate(sentences)).long()
        ends = torch.tensor(list(map(len, sentences))).cumsum(0)
        self.starts = torch.cat([torch.tensor([0]), ends[ends <= len(self.words) - WINDOW]])
        self.pieces = torch.tensor(list(map(pieces, numbers)))
        self.cases = torch.tensor(list(map(_case, numbers)))[self.words]
        self.cases[self.starts] = _UNKNOWN
        # A full stop within a line belongs to an abbreviation.
        marks = torch.tensor(list(map(_mark, numbers)))[self.words]
        self.marks = torch.where(marks == MARKS.index(","), marks, 0)
        self.marks[ends - 1] = marks[ends - 1]

    def loss(self, punctuator: Punctuator, starts: Tensor) -> Tensor:
        places = starts[:, None] + torch.arange(WINDOW)
        cases, marks = punctuator(self.pieces[self.words[places]])
        gaps = places[:, :, None] - 1 - torch.arange(LOOKAHEAD)
        wanted = torch.where(gaps >= starts[:, None, None], self.marks[gaps], _UNKNOWN)
        case_loss = cross_entropy(cases.flatten(0, 1), self.cases[places].flatten())
        return cross_entropy(marks.flatten(0, 2), wanted.flatten()) + case_loss / 2


def train_punctuator(
    texts: Sequence[Path], work: Path, sentences: int | None, epochs: int = 1
) -> Punctuator:
    lines = sample_lines(texts, sentences)
    stream = _Stream(lines)
    torch.manual_seed(SEED)
    windows = BATCH_SIZE * ceil(epochs * len(stream.words) / WINDOW / BATCH_SIZE)
    starts = torch.where(
        torch.rand(windows) < MID_SENTENCE_SHARE,
        torch.randint(len(stream.words) - WINDOW, [windows]),
        stream.starts[
            torch.randperm(max(windows, len(stream.starts)))[:windows] % len(stream.starts)
        ],
    ).split(BATCH_SIZE)

    punctuator = Punctuator()
    optimizer = torch.optim.AdamW(punctuator.parameters(), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, LEARNING_RATE, total_steps=len(starts) + 1, pct_start=0.05
    )
    parts: list[Any] = [punctuator, optimizer, schedule]
    work.mkdir(parents=True, exist_ok=True)
    digest = sha256(repr((lines, epochs)).encode()).hexdigest()[:16]
    checkpoint = work / f"punctuator-{digest}.pt"
    if checkpoint.exists():
        for part, state in zip(parts, torch.load(checkpoint, weights_only=True), strict=True):
            part.load_state_dict(state)
    done = schedule.last_epoch
    for batch in tqdm(starts[done:], "punctuator", len(starts), initial=done, unit="step"):
        optimizer.zero_grad()
        stream.loss(punctuator, batch).backward()
        torch.nn.utils.clip_grad_norm_(punctuator.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        if schedule.last_epoch % CHECKPOINT_STEPS == 0:
            torch.save([part.state_dict() for part in parts], checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
    return punctuator.eval()


def _case(word: str) -> int:
    letters = "".join(filter(str.isalpha, word))
    return 2 if len(letters) > 1 and letters.isupper() else int(letters[:1].isupper())


def _mark(word: str) -> int:
    last = word.rstrip(ENCLOSING)[-1:]
    return MARKS.index("?" if last == "?" else "." if ends_in_stop(word) else "," * (last in ",;:"))

"""A recurrent language model that also tells what the open clause still owes."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from zlib import crc32

import torch
from torch import Tensor, nn

from simtrans.errors import SimtransError
from simtrans.predict.base import WORD_CLASSES
from simtrans.predict.vocabulary import START
from simtrans.weights import load_weights, save_weights

FORMAT = "simtrans-predictor-1"
FLAGS = (
    "verb_pending",
    "particle_pending",
    "negation_pending",
    "clause_end",
    "verb_near",
    "end_near",
)
"""The fields of `Outlook` that have a logistic output each."""
UNLISTED = 0
"""The class of every word that a list lacks. Listed ones count from 1."""

_PIECE_BUCKETS = 8000
_WORD_WIDTH = 128
_PIECE_WIDTH = 64
_OUTPUT_WIDTH = 128

State = tuple[Tensor, Tensor]


@dataclass(frozen=True)
class WordLists:
    """Each has the commonest first."""

    inputs: list[str]
    """In lower case."""
    outputs: list[str]
    """What may be guessed, in its usual case."""
    verbs: list[str]
    """Those of the outputs that end clauses."""

    def pieces(self, token: str) -> list[int]:
        """The word, and what tells the form of a rare one: its edges, an inner ge, its capital."""
        word = token.lower()
        shape = f"{token[0].isupper()} {word[0].isdigit()} {'ge' in word[:-4]} {'zu' in word[2:-4]}"
        parts = [f"{word[:4]}-", f"-{word[-2:]}", f"-{word[-5:]}", shape]
        hashes = (crc32(part.encode(errors="replace")) % _PIECE_BUCKETS for part in parts)
        return [self._input_classes.get(word, UNLISTED), *hashes]

    @cached_property
    def _input_classes(self) -> dict[str, int]:
        return classes_of([START, *self.inputs])


def classes_of(words: Sequence[str]) -> dict[str, int]:
    return {word.lower(): number for number, word in enumerate(words, UNLISTED + 1)}


class LanguageModel(nn.Module):
    def __init__(self, lists: WordLists, hidden: int) -> None:
        super().__init__()
        self.lists = lists
        self.words = nn.Embedding(len(lists.inputs) + 2, _WORD_WIDTH)
        self.pieces = nn.Embedding(_PIECE_BUCKETS, _PIECE_WIDTH)
        self.lstm = nn.LSTM(_WORD_WIDTH + _PIECE_WIDTH, hidden)
        self.outputs = nn.Embedding(len(lists.outputs) + 1, _OUTPUT_WIDTH)
        # Rare words get few updates, too few to outgrow the default noise.
        for table in (self.words, self.pieces, self.outputs):
            nn.init.normal_(table.weight, std=0.05)
        self.word_bias = nn.Parameter(torch.zeros(len(lists.outputs) + 1))
        self.verb_bias = nn.Parameter(torch.zeros(len(lists.verbs) + 1))
        self._head_sizes = [_OUTPUT_WIDTH, _OUTPUT_WIDTH, len(FLAGS), len(WORD_CLASSES)]
        self.heads = nn.Linear(hidden, sum(self._head_sizes))
        outputs = classes_of(lists.outputs)
        self._verb_rows = [UNLISTED, *(outputs[verb.lower()] for verb in lists.verbs)]

    def embed(self, pieces: Tensor) -> Tensor:
        """From [..., pieces] to the LSTM's inputs."""
        return torch.cat([self.words(pieces[..., 0]), self.pieces(pieces[..., 1:]).sum(-2)], -1)

    def read_out(self, hidden: Tensor) -> Sequence[Tensor]:
        """A vector for the next word and one for the verb; logits of the flags and word classes."""
        parts: Sequence[Tensor] = self.heads(hidden).split(self._head_sizes, dim=-1)
        return parts

    def verb_vectors(self) -> Tensor:
        # Shared with the next word, which teaches a rare verb's company too.
        return self.outputs.weight[self._verb_rows]

    def save(self, path: Path) -> None:
        lists = bytearray(json.dumps(asdict(self.lists), ensure_ascii=False).encode())
        tensors = {name: weight.half() for name, weight in self.state_dict().items()}
        save_weights(tensors | {"lists": torch.frombuffer(lists, dtype=torch.uint8)}, path, FORMAT)

    @classmethod
    def load(cls, path: Path) -> LanguageModel:
        tensors = load_weights(path, FORMAT)
        try:
            lists = WordLists(**json.loads(tensors.pop("lists").numpy().tobytes()))
            model = cls(lists, hidden=tensors["heads.weight"].shape[1])
            model.load_state_dict(tensors)
        except (KeyError, ValueError, TypeError, RuntimeError) as error:
            raise SimtransError(f"the predictor {path} is damaged") from error
        return model.requires_grad_(False).eval()

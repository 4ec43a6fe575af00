"""A learned open end: embeddings that a model reads in place of the words still to come."""

from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from simtrans.errors import SimtransError
from simtrans.language import MODELS
from simtrans.translators.pair import Pair
from simtrans.weights import load_weights, save_weights

FORMAT = "simtrans-open-end-1"


@dataclass(frozen=True)
class OpenEnd:
    embeddings: Tensor  # [tokens, width]
    fingerprint: bytes
    """Of the model and the pair that it was learned for. To any other it is noise."""

    def save(self, path: Path) -> None:
        mark = torch.tensor(list(self.fingerprint), dtype=torch.uint8)
        save_weights({"embeddings": self.embeddings, "fingerprint": mark}, path, FORMAT)

    @classmethod
    def load(cls, path: Path) -> "OpenEnd":
        tensors = load_weights(path, FORMAT)
        return cls(tensors["embeddings"], bytes(tensors["fingerprint"].tolist()))

    def append_to(self, model: Any) -> list[int]:
        """Add the embeddings to a model of transformers, and give their ids."""
        own = model.get_input_embeddings().weight
        table = torch.cat([own, self.embeddings.to(own.device)])
        model.set_input_embeddings(
            nn.Embedding(len(table), own.shape[1], _weight=table, _freeze=True)
        )
        return list(range(len(own), len(table)))


def fingerprint(model: Any, pair: Pair) -> bytes:
    """By the encoder's weights, so that a copy in a folder is known and a tuned one is not."""
    parameters = model.get_encoder().parameters()
    starts = {each.flatten()[:16].cpu().numpy().tobytes() for each in parameters}
    return sha256(" ".join(pair.codes).encode() + b"".join(sorted(starts))).digest()


def find_open_end(name: str, model: Any, pair: Pair, own: Path | None) -> OpenEnd | None:
    """The user's own, or else the shipped one if it fits."""
    path = own or MODELS / pair.codes[0] / "open-end.safetensors"
    if not (own or path.exists()):
        return None
    found = OpenEnd.load(path)
    if found.fingerprint == fingerprint(model, pair):
        return found
    if own:
        raise SimtransError(
            f"{own} was learned for another model or pair than {name}, {' to '.join(pair.names)}"
        )
    return None


def takes_no_open_end(name: str) -> SimtransError:
    return SimtransError(f"an open end needs a local T5 or Marian model, and {name} is neither")

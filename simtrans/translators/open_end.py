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
    def load(cls, path: Path) -> OpenEnd:
        tensors = load_weights(path, FORMAT)
        if tensors.keys() != {"embeddings", "fingerprint"} or not _is_table(tensors["embeddings"]):
            raise SimtransError(f"the open end {path} is damaged")
        return cls(tensors["embeddings"].float(), tensors["fingerprint"].numpy().tobytes())

    @property
    def digest(self) -> str:
        return sha256(self.embeddings.numpy().tobytes()).hexdigest()[:8]

    def fits(self, model: Any, pair: Pair) -> bool:
        width = model.get_input_embeddings().embedding_dim
        return self.fingerprint == fingerprint(model, pair) and self.embeddings.shape[1] == width

    def append_to(self, model: Any) -> list[int]:
        """Add the embeddings to a model of transformers, and give their ids."""
        own = model.get_input_embeddings().weight
        table = torch.cat([own, self.embeddings.to(own.device)])
        model.set_input_embeddings(
            nn.Embedding(len(table), own.shape[1], _weight=table, _freeze=True)
        )
        return list(range(len(own), len(table)))


def _is_table(embeddings: Tensor) -> bool:
    return embeddings.ndim == 2 and len(embeddings) > 0 and bool(embeddings.isfinite().all())


def fingerprint(model: Any, pair: Pair) -> bytes:
    """By the weights of the encoder, which reads the open end, so that a copy is known too."""
    parameters = model.get_encoder().parameters()
    starts = {each.flatten()[:16].cpu().numpy().tobytes() for each in parameters}
    return sha256(" ".join(pair.codes).encode() + b"".join(sorted(starts))).digest()


def shipped_open_end(model: Any, pair: Pair) -> OpenEnd | None:
    path = MODELS / pair.codes[0] / "open-end.safetensors"
    return found if path.exists() and (found := OpenEnd.load(path)).fits(model, pair) else None


def takes_no_open_end(name: str) -> SimtransError:
    return SimtransError(f"an open end needs a local T5 or Marian model, and {name} is neither")

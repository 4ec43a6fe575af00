"""Trained weights on disk: safetensors, with a format version in the metadata."""

from collections.abc import Mapping
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from simtrans.errors import SimtransError


def save_weights(tensors: Mapping[str, Tensor], path: Path, format: str) -> None:
    on_host = {name: tensor.cpu() for name, tensor in tensors.items()}
    path.write_bytes(save(on_host, metadata={"format": format}))


def load_weights(path: Path, format: str) -> dict[str, Tensor]:
    try:
        with safe_open(path, "pt") as file:
            found = (file.metadata() or {}).get("format")
            if found != format:
                raise SimtransError(f"{path} has the format {found}; this release reads {format}")
            return {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except (OSError, SafetensorError) as error:
        raise SimtransError(f"cannot read {path}: {error}") from error

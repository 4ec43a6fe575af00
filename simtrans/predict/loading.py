"""From the user's path, or none, to a predictor."""

from pathlib import Path

import torch

from simtrans.errors import SimtransError
from simtrans.language import MODELS, Language
from simtrans.predict.base import Predictor
from simtrans.predict.generic import GenericPredictor
from simtrans.predict.neural import NeuralPredictor


def shipped_predictor(language: Language) -> Path:
    return MODELS / language.code / "predictor.safetensors"


def load_predictor(path: Path | None, language: Language, device: torch.device) -> Predictor:
    """A file holds a neural predictor, and a folder KenLM models."""
    if path is None:
        shipped = shipped_predictor(language)
        if shipped.exists():
            return NeuralPredictor(shipped, device)
        return GenericPredictor(language.continuations)
    if not path.is_dir():
        return NeuralPredictor(path, device)
    try:
        from simtrans.predict.ngram import NgramPredictor
    except ModuleNotFoundError as error:
        raise SimtransError(
            f"the folder {path} needs kenlm: run scripts/install-kenlm.sh in simtrans's repository"
        ) from error
    return NgramPredictor(path, load_predictor(None, language, device))

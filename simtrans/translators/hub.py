"""Finds a model's files: in a folder, in the cache, or on the Hugging Face hub."""

import logging
from pathlib import Path

from huggingface_hub import snapshot_download, try_to_load_from_cache

from simtrans.errors import SimtransError
from simtrans.translators.pair import DEFAULT_PAIR, Pair

PREFERRED = "Helsinki-NLP/opus-mt-{}-{}"
FALLBACK = "google/flan-t5-base"
FALLBACK_LANGUAGES = ("de", "en", "fr", "ro")
"""Those that its vocabulary was made for."""

_SMALL_FILES = ["*.json", "*.model", "*.spm", "merges.txt", "vocab.txt"]
_WEIGHTS = ["model*.safetensors", "pytorch_model*.bin"]

logger = logging.getLogger(__name__)


def find_default(pair: Pair = DEFAULT_PAIR) -> tuple[str, Path]:
    preferred = PREFERRED.format(*pair.codes)
    try:
        return preferred, find_model(preferred)
    except SimtransError as error:
        if not set(pair.codes) <= set(FALLBACK_LANGUAGES):
            others = ", ".join(FALLBACK_LANGUAGES)
            raise SimtransError(
                f"{error}. Without it, the languages available are {others}", "unsupported_language"
            ) from error
        logger.warning("%s cannot be downloaded; using %s", preferred, FALLBACK)
        return FALLBACK, find_model(FALLBACK)


def find_model(name: str) -> Path:
    if (folder := Path(name).expanduser()).is_dir():
        return folder
    try:
        return _cached(name) or _download(name)
    except Exception as error:  # The hub's client has no common base for what it raises.
        reason = str(error).strip().partition("\n")[0]
        raise SimtransError(
            f"the translator {name} is no folder and cannot be downloaded: {reason}", "not_found"
        ) from error


def _cached(name: str) -> Path | None:
    """Look in the cache first, so that a start needs no network."""
    # A sharded model may lack a shard, so it is not found here and the hub is asked.
    for pattern in _WEIGHTS:
        if isinstance(weights := try_to_load_from_cache(name, pattern.replace("*", "")), str):
            return Path(weights).parent
    return None


def _download(name: str) -> Path:
    # Weights come last, so that they mark a whole download, and in one format only.
    folder = Path(snapshot_download(name, allow_patterns=_SMALL_FILES))
    for pattern in _WEIGHTS:
        snapshot_download(name, allow_patterns=pattern)
        if any(folder.glob(pattern)):
            return folder
    raise FileNotFoundError("it has no PyTorch weights")

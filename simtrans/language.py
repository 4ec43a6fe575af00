"""What simtrans knows of a source language, read from that language's model folder."""

import json
import re
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from simtrans.errors import SimtransError

GERMAN_MODELS = Path(str(files("simtrans.models"))) / "de"
TARGET_CODES = frozenset(["en", "eng"])


@dataclass(frozen=True)
class Language:
    codes: frozenset[str]
    abbreviations: frozenset[str]
    sentence_openers: frozenset[str]
    """Words that are capitalised only at the start of a sentence."""
    fillers: frozenset[str]

    @classmethod
    def load(cls, folder: Path = GERMAN_MODELS) -> "Language":
        fields = json.loads((folder / "language.json").read_bytes())
        return cls(**{name: frozenset(fields[name]) for name in cls.__annotations__})

    def check_pair(self, source: str, target: str) -> None:
        if _primary(source) not in self.codes or _primary(target) not in TARGET_CODES:
            raise SimtransError(
                f"cannot translate from {source!r} to {target!r}; available: de to en",
                "unsupported_language",
            )


def _primary(code: str) -> str:
    return re.split("[-_]", code)[0].lower()

"""What simtrans knows of a source language, read from that language's model folder."""

import json
import re
from collections.abc import Callable
from functools import cached_property
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel
from text_to_num import alpha2digit, text2num

from simtrans.errors import SimtransError

if TYPE_CHECKING:
    from simtrans.transcript.punctuator import Punctuator

GERMAN_MODELS = Path(str(files("simtrans.models"))) / "de"
TARGET_CODES = frozenset(["en", "eng"])


class Language(BaseModel, frozen=True):
    format: Literal[1]
    folder: Path
    codes: tuple[str, ...]
    """The two-letter code first."""
    abbreviations: frozenset[str] = frozenset()
    abbreviated_endings: tuple[str, ...] = ()
    sentence_openers: frozenset[str] = frozenset()
    """Words that are capitalised only at the start of a sentence."""
    fillers: frozenset[str] = frozenset()
    stutters: frozenset[str] = frozenset()
    """Words that grammar never puts twice in a row."""
    native_stems: tuple[str, ...] = ()
    """How ordinary words begin whose capital a translator may lack. Others are names."""
    has_number_words: bool = False
    """Whether text2num reads this language."""

    @classmethod
    def load(cls, folder: Path = GERMAN_MODELS) -> "Language":
        return cls(folder=folder, **json.loads((folder / "language.json").read_bytes()))

    @cached_property
    def punctuator(self) -> "Punctuator | None":
        from simtrans.transcript.punctuator import Punctuator

        path = self.folder / "punctuator.safetensors"
        return Punctuator.load(path) if path.exists() else None

    def spell(self, can_spell: Callable[[str], bool], word: str) -> str | None:
        if can_spell(word):
            return word
        # T5 has ä and ö but not their capitals.
        parts = word.split("-")
        word = "-".join(
            part.lower() if part.startswith(self.native_stems) else part for part in parts
        )
        return word if can_spell(word) else None

    def number(self, words: str) -> int | None:
        try:
            return int(text2num(words, self.codes[0])) if self.has_number_words else None
        except ValueError:
            return None

    def with_digits(self, text: str) -> str:
        return str(alpha2digit(text, self.codes[0], 0)) if self.has_number_words else text

    def check_pair(self, source: str, target: str) -> None:
        if _primary(source) not in self.codes or _primary(target) not in TARGET_CODES:
            raise SimtransError(
                f"cannot translate from {source!r} to {target!r}; available: de to en",
                "unsupported_language",
            )


def _primary(code: str) -> str:
    return re.split("[-_]", code)[0].lower()

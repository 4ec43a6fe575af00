"""What simtrans knows of a language, read from that language's model folder."""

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

MODELS = Path(str(files("simtrans.models")))
GERMAN_MODELS = MODELS / "de"
_WITHOUT_SPACES = frozenset(["bo", "dz", "ja", "km", "lo", "my", "th", "yue", "zh"])


class Language(BaseModel, frozen=True):
    format: Literal[1] = 1
    code: str
    abbreviations: frozenset[str] = frozenset()
    abbreviated_endings: tuple[str, ...] = ()
    sentence_openers: frozenset[str] = frozenset()
    """Words that are capitalised only at the start of a sentence."""
    fillers: frozenset[str] = frozenset()
    stutters: frozenset[str] = frozenset()
    """Words that grammar never puts twice in a row."""
    native_stems: tuple[str, ...] = ()
    """How ordinary words begin whose capital a translator may lack. Others are names."""
    continuations: tuple[str, str] = (",", "1")
    """What stands in for the next word and the verb where there is no predictor."""
    has_number_words: bool = False
    """Whether text2num reads this language."""
    hard_numbers: frozenset[str] = frozenset()
    """Short number words that translators get wrong."""
    number_articles: frozenset[str] = frozenset()
    """Number words that are an article unless more of the number follows."""
    negation: re.Pattern[str] | None = None
    """Matches a whole word that negates, in lower case."""
    particles: frozenset[str] = frozenset()
    """Separable parts of verbs, which come at the end of a clause."""
    correction: str = ""
    """What announces a correction in this language."""

    @classmethod
    def load(cls, code: str = "de") -> Language:
        path = MODELS / code / "language.json"
        return cls(code=code, **(json.loads(path.read_bytes()) if path.exists() else {}))

    @cached_property
    def punctuator(self) -> Punctuator | None:
        from simtrans.transcript.punctuator import Punctuator

        path = MODELS / self.code / "punctuator.safetensors"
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

    def negates(self, text: str) -> bool:
        words = re.findall(r"\w+(?:['’]\w+)?", text.lower())
        return self.negation is not None and any(map(self.negation.fullmatch, words))

    def number(self, words: str) -> int | None:
        try:
            return int(text2num(words, self.code)) if self.has_number_words else None
        except ValueError:
            return None

    def with_digits(self, text: str) -> str:
        return str(alpha2digit(text, self.code, 0)) if self.has_number_words else text


def check_spaces(code: str) -> None:
    if code in _WITHOUT_SPACES:
        raise SimtransError(
            f"simtrans reads and writes word by word, and {code!r} has no spaces between words",
            "unsupported_language",
        )

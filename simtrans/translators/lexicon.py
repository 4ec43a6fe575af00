"""The words of a translation, as far as comparing two translations needs to know them."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources import files

from simtrans.alignment import fold, has_letters
from simtrans.errors import SimtransError
from simtrans.translators.base import leaves_word_whole

FORMAT = 1
PUNCTUATION = -1
MIN_STEM = 4
MAX_ENDING = 3


def split_tokens(text: str) -> tuple[str, ...]:
    """Words with their leading space, and each mark that closes a word on its own."""
    tokens: list[str] = []
    for word in text.split():
        end = len(word)
        while end > 1 and leaves_word_whole(word[end - 1]):
            end -= 1
        tokens += [" " + word[:end], *word[end:]]
    return tuple(tokens)


@dataclass(frozen=True, slots=True)
class Word:
    token: str
    origin: int
    """The index of the token that it stands in; a contraction has two words."""
    key: str
    kind: int | None
    """Light words of a kind, such as articles, stand in for each other. Content words have none."""
    irreplaceable: bool
    """A name, number or negation, for which no other word is a synonym."""

    def resembles(self, other: Word) -> bool:
        if self.kind is not None or other.kind is not None:
            return self.kind == other.kind
        stem, longer = sorted((self.key, other.key), key=len)
        return (
            len(stem) >= max(MIN_STEM, len(longer) - MAX_ENDING)
            and longer.startswith(stem)
            and longer.isalpha()
        )


@dataclass(frozen=True, eq=False)
class Lexicon:
    kinds: Mapping[str, int] = field(default_factory=dict)
    negations: Sequence[str] = ()
    contractions: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, language: str) -> Lexicon:
        """In a language without a list, every word is a content word."""
        path = files("simtrans.models") / language / "light-words.json"
        if not path.is_file():
            return cls()
        lists = json.loads(path.read_bytes())
        if lists.get("format") != FORMAT:
            raise SimtransError(f"{path} is not in format {FORMAT}")
        kinds = {word: kind for kind, words in enumerate(lists["kinds"]) for word in words.split()}
        return cls(kinds, lists["negations"].split(), lists["contractions"])

    def read(self, tokens: Sequence[str]) -> list[Word]:
        words = []
        for origin, token in enumerate(tokens):
            spelled_out = self.contractions.get(token.strip().lower().replace("’", "'"))
            for part in split_tokens(spelled_out) if spelled_out else [token]:
                words.append(self._word(part, origin))
        return words

    def _word(self, token: str, origin: int) -> Word:
        text = token.strip()
        if not has_letters(text):
            return Word(token, origin, text, PUNCTUATION if token == text else None, False)
        is_acronym = len(text) > 1 and text.isupper()
        kind = None if is_acronym else self.kinds.get(text.lower())
        is_plain = text.islower() and not any(map(str.isdigit, text))
        # Without a list, a negation cannot be told from other words.
        may_negate = not self.negations or text in self.negations
        return Word(token, origin, fold(text), kind, may_negate or not is_plain)

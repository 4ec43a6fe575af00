"""Carries through the translator what it cannot spell or should not touch."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from simtrans.alignment import fold

MAX_WORD_CHARACTERS = 80
"""A longer word is no German word, and is copied."""

_ASCII_QUOTES = str.maketrans("„“”«»‚‘’‹›", "\"\"\"\"\"'''''")
_EDGES = re.compile(r"""([("']*)(.*?[^.,;:!?)"']|)([.,;:!?)"']*)""")
_ADDRESS = re.compile(r"://|^www\.|\w@\w")
_PLACEHOLDER = re.compile(r"X\d+", re.IGNORECASE)
_LETTERS = re.compile(r"[^\W\d_]+")


@dataclass
class Shield:
    """The stand-ins of one segment."""

    copies: dict[str, str] = field(default_factory=dict)
    """Originals, by placeholder."""
    unwritten: list[str] = field(default_factory=list)
    spellings: dict[str, str] = field(default_factory=dict)
    """Names, by their folded form."""

    def cover(self, word: str, can_spell: Callable[[str], bool]) -> str:
        """Give the word as the translator should see it."""
        if len(word) > 4 * MAX_WORD_CHARACTERS:
            return self._placeholder(word)
        parts = _EDGES.fullmatch(word.translate(_ASCII_QUOTES))
        assert parts
        opening, core, closing = parts.groups()
        original = word[len(opening) : len(opening) + len(core)]
        must_copy = bool(
            len(core) > MAX_WORD_CHARACTERS or _ADDRESS.search(core) or _PLACEHOLDER.search(core)
        )
        if not must_copy and not can_spell(core):
            core = _LETTERS.sub(lambda name: self._respell(name[0], can_spell), core)
            must_copy = not can_spell(core)
        return opening + (self._placeholder(original) if must_copy else core) + closing

    def uncover(self, text: str) -> str:
        """Put the originals back into whole words of the translation."""
        if self.spellings:
            text = _LETTERS.sub(lambda name: self.spellings.get(fold(name[0]), name[0]), text)
        return _PLACEHOLDER.sub(lambda match: self._original(match[0]), text)

    def take_unwritten(self) -> str:
        """What the translator dropped, so that it is not lost."""
        return "".join(" " + self._original(name) for name in list(self.unwritten))

    def _placeholder(self, original: str) -> str:
        name = f"X{len(self.copies) + 1}"
        self.copies[name] = original
        self.unwritten.append(name)
        return name

    def _original(self, placeholder: str) -> str:
        if placeholder.upper() in self.unwritten:
            self.unwritten.remove(placeholder.upper())
        return self.copies.get(placeholder.upper(), placeholder)

    def _respell(self, name: str, can_spell: Callable[[str], bool]) -> str:
        if can_spell(name):
            return name
        # T5 has ä and ö but not their capitals, and such a word may need translating.
        self.spellings[fold(name)] = name
        return name.replace("Ä", "ä").replace("Ö", "ö")

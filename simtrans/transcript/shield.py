"""Carries through the translator what it cannot spell or should not touch."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from simtrans.transcript.words import split_edges

MAX_WORD_CHARACTERS = 80
"""A longer word is no German word, and is copied."""

_ASCII_QUOTES = str.maketrans("„“”«»‚‘’‹›", "\"\"\"\"\"'''''")
_ADDRESS = re.compile(r"://|^www\.|\w@\w|\d{6}|^0\d{2}")
"""Of the web, mail or telephone."""
_PLACEHOLDER = re.compile(r"X\d+", re.IGNORECASE)

Speller = Callable[[str], str | None]
"""Gives a form of the word that the translator can take, if there is one."""


@dataclass
class Shield:
    """The stand-ins of one segment."""

    copies: dict[str, str] = field(default_factory=dict)
    """Originals, by placeholder."""
    unwritten: list[str] = field(default_factory=list)

    def cover(self, word: str, spell: Speller, translation: str | None = None) -> str:
        """Give the word as the translator should see it. A `translation` will stand for it."""
        opening, original, closing = split_edges(word)
        if len(opening + closing) > MAX_WORD_CHARACTERS:
            return self._placeholder(word)
        core = original.translate(_ASCII_QUOTES)
        if translation is not None:
            # A term may bring its own closing mark, as "Inc." does.
            closing = closing.removeprefix(split_edges(translation)[2])
            core = self._placeholder(translation)
        elif len(core) > MAX_WORD_CHARACTERS or _ADDRESS.search(core) or _PLACEHOLDER.search(core):
            core = self._placeholder(original)
        elif core:
            core = spell(core) or self._placeholder(original)
        return (opening + core + closing).translate(_ASCII_QUOTES)

    def uncover(self, text: str) -> str:
        """Put the originals back into whole words of the translation."""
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

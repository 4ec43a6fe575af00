"""Carries through the translator what it cannot spell or should not touch."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from simtrans.alignment import fold
from simtrans.transcript.words import split_edges

MAX_WORD_CHARACTERS = 80
"""A longer word is no German word, and is copied."""

_ASCII_QUOTES = str.maketrans("„“”«»‚‘’‹›", "\"\"\"\"\"'''''")
_SHORTEST_NAME = 3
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

    def cover(
        self, word: str, can_spell: Callable[[str], bool], translation: str | None = None
    ) -> str:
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
        elif not can_spell(core):
            core = self._respell(core, can_spell) or self._placeholder(original)
        return (opening + core + closing).translate(_ASCII_QUOTES)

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

    def _respell(self, word: str, can_spell: Callable[[str], bool]) -> str | None:
        # T5 has ä and ö but not their capitals, and such a word may need translating.
        respelled = word.replace("Ä", "ä").replace("Ö", "ö")
        if not can_spell(respelled):
            return None
        for name in _LETTERS.findall(word):
            # A shorter one would be found in English words such as "a".
            if len(name) >= _SHORTEST_NAME and not can_spell(name):
                self.spellings[fold(name)] = name
        return respelled

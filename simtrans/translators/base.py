"""The black box: given sources and the committed text, how does the translation go on?

A token is the translator's own unit. It carries its own space, so one that opens a word starts
with " " and the text is the concatenation of the tokens.
"""

from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Protocol

END = ""
"""The token that ends a translation."""

STOPS = (END, ".", "!", "?", '."')
"""The tokens that end a sentence."""

_CLOSERS = frozenset('.,;:!?)]"%…”’»')


def opens_word(token: str) -> bool:
    return token.startswith(" ")


def leaves_word_whole(token: str) -> bool:
    """Whether a token can follow a word that the reader has seen, without changing the word."""
    return opens_word(token) or _CLOSERS.issuperset(token)


def split_into_words(tokens: Sequence[str]) -> list[list[str]]:
    words: list[list[str]] = []
    for token in tokens:
        if opens_word(token) or not words:
            words.append([])
        words[-1].append(token)
    return words


class Handle:
    """Names an open segment. A translator may keep a cache for it until it is dropped."""


@dataclass(frozen=True, slots=True)
class Query:
    handle: Handle
    source: str
    committed: tuple[str, ...]
    guesses: tuple[str, ...] = ()
    """Each is appended to the source to make one more hypothesis."""
    rivals: tuple[tuple[str, ...], ...] = ()
    """Other outputs to go on from, for a beam search."""
    word_closed: bool = False
    """The last word has been shown, so the next token must leave it whole."""
    final: bool = False
    """The source is complete: take no short cuts."""
    goes_on: bool = False
    """Only the next few tokens are wanted, so the bare source may be marked as unfinished."""
    optional: bool = False
    """A translator for which it would cost a call may answer with no continuations."""

    @property
    def sources(self) -> list[str]:
        return [self.source, *(f"{self.source} {guess}" for guess in self.guesses)]

    @property
    def outputs(self) -> list[tuple[str, ...]]:
        return [self.committed, *self.rivals]


@dataclass(frozen=True, slots=True)
class Continuation:
    token: str
    probabilities: Mapping[str, float] | None = None
    """The likeliest tokens, best first, if the translator tells."""
    rest: tuple[str, ...] = ()
    """The token and all that follow it, if the translator gives whole translations."""

    @property
    def distribution(self) -> Mapping[str, float]:
        return self.probabilities or {self.token: 1.0}


class Translator(Protocol):
    name: str

    def submit(self, queries: Sequence[Query]) -> list[Future[list[Continuation]]]:
        """Answer each query, now or later: for each of its outputs, under each of its sources."""

    def can_spell(self, text: str) -> bool:
        """Whether every character of the text can pass through the translator."""

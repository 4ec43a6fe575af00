"""Runs of words that reach the translator as one: glossary terms and spoken numbers."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from simtrans.language import Language
from simtrans.transcript.words import split_edges, split_words

MIN_NUMBER_LETTERS = 9
"""A translator knows most short number words, and the audience expects those as words."""
MILLION = 10**6


@dataclass(frozen=True, slots=True)
class Phrase:
    length: int
    """In source words."""
    text: str
    translation: str | None = None
    """What must stand for it in the output."""


class Phrases:
    def __init__(self, glossary: Mapping[str, str], language: Language) -> None:
        self._language = language
        self._terms: dict[str, list[tuple[list[str], str]]] = defaultdict(list)
        for term, translation in sorted(glossary.items(), key=lambda entry: -len(entry[0])):
            if words := split_words(term):
                cores = [_core(word) for word in words]
                written = " ".join(split_words(translation) or words)
                self._terms[cores[0].casefold()].append((cores, written))

    def first(
        self, previous: Sequence[str], words: Sequence[str], *, spoken: bool, complete: bool
    ) -> Phrase | None:
        """Give the phrase that the words begin with, or `None` if the next word will tell.

        `spoken` words have no case of their own, and their numbers may come in pieces.
        """
        for term, written in self._terms.get(_core(words[0]).casefold(), ()):
            run = words[: len(term)]
            if self._begins(term, run, spoken):
                if len(run) == len(term):
                    return Phrase(len(run), " ".join(run), written)
                if not complete:
                    return None
        # Straight behind a word, a capital makes a noun: "die Elf" is a team.
        may_be_noun = previous and previous[-1][-1].isalpha() and words[0][0].isalpha()
        core = _core(words[0]) if may_be_noun else _core(words[0]).lower()
        is_hard = len(core) >= MIN_NUMBER_LETTERS or core in self._language.hard_numbers
        values = self._values(words if spoken else words[:1]) if is_hard else []
        if not values or self._continues_number(previous, core):
            return Phrase(1, words[0])
        if spoken and len(values) == len(words) and not complete:
            return None
        if words[len(values) - 1] in self._language.number_articles:
            values.pop()
        opening, closing = split_edges(words[0])[0], split_edges(words[len(values) - 1])[2]
        return Phrase(len(values), f"{opening}{values[-1]}{closing}")

    def _continues_number(self, previous: Sequence[str], word: str) -> bool:
        """As in "zwei tausendvierhundert" and "vier und zwanzig", which must stay whole."""
        if not previous:
            return False
        is_article = previous[-1].lower() in self._language.number_articles
        runs = [*previous, word], [previous[-1] + word] if is_article else previous[-1:]
        return any(self._language.number(" ".join(run)) is not None for run in runs)

    def _begins(self, term: Sequence[str], words: Sequence[str], spoken: bool) -> bool:
        # "Deutsche, Bank" is not the term, but "Dr. Weber" is.
        if any(word.endswith(tuple(",;:!?")) for word in words[: len(term) - 1]):
            return False
        pairs = zip(term, map(_core, words), strict=False)
        return all(self._is_same(wanted, word, spoken) for wanted, word in pairs)

    def _is_same(self, wanted: str, word: str, spoken: bool) -> bool:
        # The term MIT must not take every "mit".
        is_common = word.capitalize() in self._language.sentence_openers
        if spoken and word.islower() and not is_common:
            return word.casefold() == wanted.casefold()
        return word in (wanted, wanted[:1].upper() + wanted[1:])

    def _values(self, words: Sequence[str]) -> list[int]:
        """Of the first word, the first two and so on, while they make one number."""
        values = []
        for length, last in enumerate(words, 1):
            value = self._language.number(" ".join(map(_core, words[:length])))
            if value is None or value >= MILLION:
                break
            values.append(value)
            if split_edges(last)[2]:
                break
        return values


def _core(word: str) -> str:
    return split_edges(word)[1] or word

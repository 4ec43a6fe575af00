"""Finds the stable words in a recogniser's revised hypotheses."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from rapidfuzz.distance import Indel, Levenshtein

from simtrans.alignment import common_length, fold
from simtrans.language import Language
from simtrans.messages import Hypothesis
from simtrans.transcript.boundaries import ends_in_stop
from simtrans.transcript.words import Heard, hear

REMEMBERED_IDS = 64
_OPENING_LETTERS = 48
_TELLING_WORDS, _TELLING_LETTERS = 4, 20
# Unrelated sentences have up to half of their letters in the same order.
_UNRELATED, _ALIKE = 0.55, 0.7
# Reformatting changes an utterance's length a little, and mostly shortens it.
_LEAST_GROWTH, _MOST_GROWTH = 0.6, 1.15
_ALIGNMENT_REACH = 32
_WORDS_AFTER_CUT = 4


@dataclass
class Utterance:
    words: list[Heard] = field(default_factory=list)
    taken: int = 0
    """How many of the words have been passed on. A revision adds only negations."""
    id: str = ""
    opening: str = ""
    """Its first letters, by which it is known again."""
    interrupted: bool = False
    """A flush or a silence took the rest, so the recogniser may start anew without a final."""
    negations: list[str] = field(default_factory=list)
    """Those that have been passed on."""
    finished: dict[str, tuple[str, int]] = field(default_factory=dict)
    """How the last utterances began, and how many letters they had, by id."""

    def revise(self, hypothesis: Hypothesis, language: Language) -> list[Heard]:
        """Give the words that have become stable: final, or heard twice and not the last."""
        words = hear(hypothesis.text, hypothesis.start_time, hypothesis.end_time)
        if not words:
            # Recognisers send empty hypotheses in the middle of an utterance too.
            is_over = hypothesis.final and hypothesis.id in ("", self.id)
            return self._finish(language) if is_over else []
        opening = _opening(words, language)
        is_known = hypothesis.id in self.finished
        if is_known and self._is_resent(hypothesis, opening, _length(words, language)):
            return []
        left_over = self._finish(language) if self._is_over(hypothesis, opening) else []
        if hypothesis.id:
            self.id = hypothesis.id
            self.finished.pop(self.id, None)
        stable = self._take_stable(words, hypothesis.final, language)
        if self.words is words:
            self.opening = opening
        if hypothesis.final:
            self._finish(language)
        return left_over + stable

    @property
    def has_unstable_words(self) -> bool:
        return self.taken < len(self.words)

    def take_rest(self, language: Language) -> list[Heard]:
        rest, self.taken = self.words[self.taken :], len(self.words)
        self.interrupted = True
        return self._noted(rest, language)

    def _is_resent(self, hypothesis: Hypothesis, opening: str, length: int) -> bool:
        """Ids start again when a recogniser reconnects, so the words must be alike as well."""
        old_opening, old_length = self.finished[hypothesis.id]
        growth = length / old_length
        is_as_long = growth <= _MOST_GROWTH and (growth >= _LEAST_GROWTH or not hypothesis.final)
        return is_as_long and _likeness(old_opening, opening) >= _ALIKE

    def _is_over(self, hypothesis: Hypothesis, opening: str) -> bool:
        if hypothesis.id and self.id:
            return hypothesis.id != self.id
        if not self.words or _start_together(self.words[0], hypothesis):
            return False
        if self.interrupted:
            return _likeness(self.opening, opening) < _ALIKE
        # Until words have become stable, a recogniser may rewrite everything.
        is_telling = self.taken >= _TELLING_WORDS and len(opening) >= _TELLING_LETTERS
        return is_telling and _likeness(self.opening, opening) < _UNRELATED

    def _take_stable(self, words: list[Heard], final: bool, language: Language) -> list[Heard]:
        # A hypothesis that has shrunk would forget words that were passed on.
        if len(words) <= self.taken and not final:
            return []
        before, after = _folded(self.words), _folded(words)
        start = _position_after_revision(before, after, self.taken, language)
        end = len(words)
        if not final:
            end = start + common_length(before[self.taken :], after[start:-1])
            # A new full stop may vanish again, so it too must be heard twice.
            for at, old in zip(range(start, end), self.words[self.taken :], strict=False):
                if ends_in_stop(words[at].text) and not ends_in_stop(old.text):
                    end = at
                    break
        self.words, self.taken = words, end
        self.interrupted &= not self.has_unstable_words
        # Better late than never: without its negation, the utterance says the opposite.
        added = self._added_negations(words[:start], language) if final else []
        return self._noted(added + words[start:end], language)

    def _added_negations(self, revised: list[Heard], language: Language) -> list[Heard]:
        negations = [word for word in revised if language.negates(word.text)]
        # One that was only respelled is no further one.
        negations.sort(key=lambda word: fold(word.text) not in self.negations)
        return negations[len(self.negations) :]

    def _noted(self, passed_on: list[Heard], language: Language) -> list[Heard]:
        self.negations += [fold(word.text) for word in passed_on if language.negates(word.text)]
        return passed_on

    def _finish(self, language: Language) -> list[Heard]:
        rest = self.take_rest(language)
        if self.id:
            self.finished[self.id] = self.opening, _length(self.words, language)
            self.finished = dict(list(self.finished.items())[-REMEMBERED_IDS:])
        self.words, self.taken, self.negations = [], 0, []
        self.interrupted = False
        self.id = self.opening = ""
        return rest


def _start_together(first: Heard, hypothesis: Hypothesis) -> bool:
    return first.start_time is not None and first.start_time == hypothesis.start_time


def _folded(words: Sequence[Heard]) -> list[str]:
    return [fold(word.text) for word in words]


def _letters(words: Sequence[str], language: Language) -> str:
    """The words as they sound alike, however they were spaced, cased or numbered."""
    return fold(language.with_digits(" ".join(words)))


def _opening(words: Sequence[Heard], language: Language) -> str:
    first = [word.text[:_OPENING_LETTERS] for word in words[:_ALIGNMENT_REACH]]
    return _letters(first, language)[:_OPENING_LETTERS]


def _length(words: Sequence[Heard], language: Language) -> int:
    return max(1, len(_letters([word.text for word in words], language)))


def _likeness(first: str, second: str) -> float:
    length = min(len(first), len(second))
    return Indel.normalized_similarity(first[:length], second[:length]) if length else 0.0


def _position_after_revision(
    before: list[str], after: list[str], position: int, language: Language
) -> int:
    """Cut the new words where the fewest edits are needed on both sides of the cut."""
    if before[:position] == after[:position]:
        return position
    offset = min(max(0, position - _ALIGNMENT_REACH), len(after))
    taken, rest = before[offset:position], before[position : position + _WORDS_AFTER_CUT]
    edits = {
        cut: Levenshtein.distance(taken, after[offset:cut])
        + Levenshtein.distance(rest, after[cut : cut + len(rest)])
        for cut in range(offset, min(position + _ALIGNMENT_REACH, len(after)) + 1)
    }
    letters = _letters(taken, language)
    return min(
        (cut for cut in edits if edits[cut] <= min(edits.values()) + 1),
        key=lambda cut: (
            Levenshtein.distance(letters, _letters(after[offset:cut], language)) > 0,
            edits[cut],
            Indel.distance(letters, _letters(after[offset:cut], language)),
            abs(cut - position),
        ),
    )

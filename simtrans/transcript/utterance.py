"""Finds the stable words in a recogniser's revised hypotheses."""

from dataclasses import dataclass, field
from difflib import SequenceMatcher

from simtrans.alignment import common_length, fold
from simtrans.messages import Hypothesis
from simtrans.transcript.words import split_words

REMEMBERED_IDS = 64
_ALIGNMENT_REACH = 32


@dataclass
class Utterance:
    words: list[str] = field(default_factory=list)
    taken: int = 0
    """How many of the words have been passed on. A revision of those is ignored."""
    finished_ids: list[str] = field(default_factory=list)

    def revise(self, hypothesis: Hypothesis) -> list[str]:
        """Give the words that have become stable: final, or heard twice and not the last."""
        words = split_words(hypothesis.text)
        # Recognisers send empty hypotheses in the middle of an utterance too.
        if hypothesis.id in self.finished_ids or not (words or hypothesis.final):
            return []
        before, after = list(map(fold, self.words)), list(map(fold, words))
        start = _position_after_revision(before, after, self.taken)
        if hypothesis.final:
            self.words, self.taken = [], 0
            if hypothesis.id:
                self.finished_ids = [*self.finished_ids, hypothesis.id][-REMEMBERED_IDS:]
            return words[start:]
        # A hypothesis that has shrunk would forget words that were passed on.
        if len(after) < self.taken and after == before[: len(after)]:
            return []
        agreed = common_length(before[self.taken :], after[start:-1])
        self.words, self.taken = words, start + agreed
        return words[start : self.taken]

    @property
    def has_unstable_words(self) -> bool:
        return self.taken < len(self.words)

    def take_rest(self) -> list[str]:
        rest, self.taken = self.words[self.taken :], len(self.words)
        return rest


def _position_after_revision(before: list[str], after: list[str], position: int) -> int:
    if before[:position] == after[:position]:
        return position
    offset = max(0, position - _ALIGNMENT_REACH)
    old = before[offset : position + _ALIGNMENT_REACH]
    new = after[offset : position + 2 * _ALIGNMENT_REACH]
    position -= offset
    for kind, old_start, old_end, new_start, new_end in SequenceMatcher(
        None, old, new, autojunk=False
    ).get_opcodes():
        if old_start < position <= old_end:
            if kind == "equal" or old_end - old_start == new_end - new_start:
                return min(offset + new_start + position - old_start, len(after))
            # Where the cut is lost in a rewritten stretch, repeating is better than losing.
            exact = position == old_end and old_end < len(old)
            return min(offset + (new_end if exact else new_start), len(after))
    raise AssertionError("the opcodes cover every old word")

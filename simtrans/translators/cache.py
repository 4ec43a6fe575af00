"""What a local model keeps of one open segment, and which rows each query needs computed."""

from dataclasses import dataclass
from itertools import pairwise

from torch import Tensor

from simtrans.translators.base import END, Query, opens_word
from simtrans.translators.slots import Run, Runs
from simtrans.translators.transformer import Transformer
from simtrans.translators.vocabulary import Vocabulary

MAX_DRAFT_TOKENS = 3
_ALL = 1 << 30


@dataclass(frozen=True, slots=True)
class Refresh:
    """How many tokens back the state is computed anew when the source changes.

    Earlier tokens keep the state that they had under the shorter source; a guess borrows it
    from the bare prefix.
    """

    source: int
    target: int
    guess_source: int
    guess_target: int


EXACT = Refresh(_ALL, _ALL, _ALL, _ALL)
RECENT = Refresh(source=6, target=8, guess_source=2, guess_target=2)


class SegmentCache:
    def __init__(self, model: Transformer, vocabulary: Vocabulary, refresh: Refresh) -> None:
        self.sources = Runs(model.source_pool)
        self.targets = Runs(model.target_pool)
        """The hypotheses after the committed tokens, then again after each drafted token."""
        self.expected: dict[tuple[str, ...], str] = {}
        """The token that the model last proposed after each output."""
        self._vocabulary = vocabulary
        self._refresh = refresh
        self._encoded: tuple[str, tuple[str, ...], bool] | None = None
        self._outputs: list[tuple[str, ...]] = []
        self.logits: dict[tuple[str, ...], Tensor] = {}
        """From the last pass, [hypotheses, vocabulary] after each output."""

    def knows(self, query: Query) -> bool:
        return _sources(query) == self._encoded and query.committed in self.logits

    def store(self, logits: Tensor) -> None:
        self.logits = dict(zip(self._outputs, logits.chunk(len(self._outputs)), strict=True))

    def plan(self, query: Query, *, draft: bool) -> bool:
        """Choose the rows of the next pass. Tell whether the sources need encoding."""
        targets, ids = self.targets, self._vocabulary.target_ids(query.committed)
        longest = targets.current[-len(self.sources.current) :]
        changed = _sources(query) != self._encoded
        if changed:
            refresh = EXACT if query.final else self._refresh
            self._plan_sources(query, refresh)
            bare = targets.extend(next(iter(longest), None), ids, redo=refresh.target)
            runs = [
                bare,
                *(targets.extend(bare, ids, redo=refresh.guess_target) for _ in query.guesses),
            ]
        else:
            runs = [targets.extend(run, ids, redo=1) for run in longest]
        self._outputs = [query.committed]
        for _ in range(MAX_DRAFT_TOKENS if draft else 0):
            if (token := self._likely_token(self._outputs[-1])) == END:
                break
            self._outputs.append((*self._outputs[-1], token))
            ids = self._vocabulary.target_ids(self._outputs[-1])
            runs += [targets.extend(run, ids, redo=1) for run in runs[-len(self.sources.current) :]]
        targets.replace(runs)
        return changed

    @property
    def attended(self) -> list[Run]:
        """For each target, its source."""
        return self.sources.current * len(self._outputs)

    def _plan_sources(self, query: Query, refresh: Refresh) -> None:
        def extend(base: Run | None, text: str, spare: int) -> Run:
            return self.sources.extend(base, self._vocabulary.source_ids(text), redo=1, spare=spare)

        bare = extend(next(iter(self.sources.current), None), query.source, refresh.source)
        guessed = [
            extend(bare, f"{query.source} {guess}", refresh.guess_source) for guess in query.guesses
        ]
        self.sources.replace([bare, *guessed])
        self._encoded = _sources(query)

    def _likely_token(self, output: tuple[str, ...]) -> str:
        """What was proposed here before, or else the rest of a word copied from the source."""
        if output in self.expected or not output:
            return self.expected.get(output, END)
        # T5 spells the article "a" as two tokens.
        if output[-1] == " " and self._vocabulary.has_token("a"):
            return "a"
        source = [self._vocabulary.tokens.get(id_, END) for id_ in self.sources.current[0].ids]
        following = dict(pairwise(source)).get(output[-1], END)
        return END if opens_word(following) else following


def _sources(query: Query) -> tuple[str, tuple[str, ...], bool]:
    return query.source, query.guesses, query.final

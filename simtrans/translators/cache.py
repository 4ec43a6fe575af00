"""What a local model keeps of one open segment, and which rows each query needs computed."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from torch import Tensor

from simtrans.alignment import common_length
from simtrans.translators.base import END, Query, opens_word
from simtrans.translators.slots import Run, Runs
from simtrans.translators.transformer import Transformer
from simtrans.translators.vocabulary import Vocabulary

Output = tuple[str, ...]

MAX_DRAFT_TOKENS = 3
_ALL = 1 << 30


@dataclass(frozen=True, slots=True)
class Refresh:
    """How many tokens back the state is computed anew when the source changes.

    Earlier tokens keep the state that they had under the shorter source; a guess borrows it
    from the bare prefix. Once the source has grown by the factor `growth`, the bare prefix is
    computed whole, which costs the same for each word however long the sentence is.
    """

    source: int
    target: int
    guess: int
    """On each side."""
    growth: float


EXACT = Refresh(_ALL, _ALL, _ALL, growth=1.0)
RECENT = Refresh(source=7, target=3, guess=1, growth=1.6)


class _Encoded(NamedTuple):
    source: str
    final: bool
    goes_on: bool
    guesses: tuple[str, ...]

    @classmethod
    def of(cls, query: Query) -> _Encoded:
        return cls(query.source, query.final, query.goes_on, query.guesses)


class SegmentCache:
    def __init__(self, model: Transformer, vocabulary: Vocabulary, refresh: Refresh) -> None:
        self.sources = Runs(model.source_pool)
        self.logits: dict[Output, Tensor] = {}
        """[sources, vocabulary] after each output."""
        self.expected: dict[Output, str] = {}
        """The token that the model last proposed after each output."""
        self._targets = Runs(model.target_pool)
        self._vocabulary = vocabulary
        self._refresh = refresh
        self._encoded: _Encoded | None = None
        self._last_whole = 0
        """The length of the last source that was computed whole."""
        self._runs: dict[Output, list[Run]] = {}
        """One run for each source."""
        self._planned: dict[Output, list[Run]] = {}
        """Those of the next pass."""

    @property
    def targets(self) -> list[Run]:
        return [run for runs in self._planned.values() for run in runs]

    @property
    def attended(self) -> list[Run]:
        """For each target, its source."""
        return self.sources.current * len(self._planned)

    def knows(self, query: Query) -> bool:
        return self._encoded == _Encoded.of(query) and self.logits.keys() >= set(query.outputs)

    def store(self, logits: Tensor) -> None:
        self.logits.update(zip(self._planned, logits.chunk(len(self._planned)), strict=True))

    def plan(self, query: Query, *, draft: bool) -> bool:
        """Choose the rows of the next pass. Tell whether the sources need encoding."""
        changed = self._encoded != _Encoded.of(query)
        earlier, self._planned = self._runs, {}
        # After a look ahead, the writing goes on from where it was.
        self._runs = dict(earlier) if query.optional and not changed else {}
        self.logits = {output: self.logits[output] for output in self._runs}
        if changed:
            refresh = self._choose_refresh(query)
            self._plan_sources(query, refresh)
            ids = self._vocabulary.target_ids(query.committed)
            base = _closest(earlier, query.committed, 0)
            bare = self._targets.extend(base, ids, redo=refresh.target)
            guessed = [self._targets.extend(bare, ids, redo=refresh.guess) for _ in query.guesses]
            earlier = {}
            self._runs[query.committed] = self._planned[query.committed] = [bare, *guessed]
        drafts = self._drafts(query.committed) if draft and not query.rivals else ()
        for output in (*query.outputs, *drafts):
            if output not in self._runs:
                runs = self._go_on(earlier | self._runs, output, len(query.guesses))
                self._runs[output] = self._planned[output] = runs
        self._targets.replace([run for runs in self._runs.values() for run in runs])
        return changed

    def _go_on(self, known: dict[Output, list[Run]], output: Output, guesses: int) -> list[Run]:
        ids, redo = self._vocabulary.target_ids(output), self._refresh.guess
        extend = self._targets.extend
        if redo == _ALL:
            return [extend(_closest(known, output, at), ids) for at in range(1 + guesses)]
        bare = extend(_closest(known, output, 0), ids)
        # Always from the bare prefix, so that a guess says the same however its output came about.
        return [bare, *(extend(bare, ids, redo=redo) for _ in range(guesses))]

    def _choose_refresh(self, query: Query) -> Refresh:
        if query.final:
            return EXACT
        if len(query.source) < self._refresh.growth * self._last_whole:
            return self._refresh
        self._last_whole = len(query.source)
        return replace(self._refresh, source=_ALL, target=_ALL)

    def _plan_sources(self, query: Query, refresh: Refresh) -> None:
        sources = self.sources
        bare_ids = self._vocabulary.source_ids(query.source, goes_on=query.goes_on)
        guessed_ids = map(self._vocabulary.source_ids, query.sources[1:])
        bare = sources.extend(next(iter(sources.current), None), bare_ids, spare=refresh.source)
        guessed = [sources.extend(bare, ids, spare=refresh.guess) for ids in guessed_ids]
        sources.replace([bare, *guessed])
        self._encoded = _Encoded.of(query)

    def _drafts(self, output: Output) -> Iterator[Output]:
        for _ in range(MAX_DRAFT_TOKENS):
            if (token := self._likely_token(output)) == END:
                return
            output = (*output, token)
            yield output

    def _likely_token(self, output: Output) -> str:
        """What was proposed here before, or else the rest of a word copied from the source."""
        if output in self.expected or not output:
            return self.expected.get(output, END)
        # T5 spells the article "a" as two tokens.
        if output[-1] == " " and self._vocabulary.has_token("a"):
            return "a"
        source = [self._vocabulary.tokens.get(id_, END) for id_ in self.sources.current[0].ids]
        following = dict(pairwise(source)).get(output[-1], END)
        return END if opens_word(following) else following


def _closest(runs: dict[Output, list[Run]], output: Output, source: int) -> Run | None:
    if not runs:
        return None
    return runs[max(runs, key=lambda known: common_length(known, output))][source]

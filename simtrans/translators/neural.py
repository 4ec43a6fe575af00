"""A local model behind the black-box interface."""

from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from itertools import islice
from weakref import WeakKeyDictionary

import torch
from torch import Tensor

from simtrans.translators.base import END, Continuation, Handle, Query, leaves_word_whole
from simtrans.translators.layout import row_count
from simtrans.translators.slots import Run, Runs
from simtrans.translators.transformer import Transformer
from simtrans.translators.vocabulary import Vocabulary

ALTERNATIVES = 8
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
RECENT = Refresh(source=6, target=3, guess_source=2, guess_target=1)


@dataclass(slots=True)
class _Cache:
    sources: Runs
    targets: Runs
    encoded: tuple[str, tuple[str, ...], bool] | None = None


class NeuralTranslator:
    def __init__(
        self, name: str, model: Transformer, vocabulary: Vocabulary, refresh: Refresh
    ) -> None:
        self.name = name
        self._model = model
        self._vocabulary = vocabulary
        self._refresh = refresh
        self._caches: WeakKeyDictionary[Handle, _Cache] = WeakKeyDictionary()
        # Added to the logits: inside a word, after a closed word, and before the first word.
        tokens = [vocabulary.tokens.get(number) for number in range(model.vocabulary_size)]
        known = [token is not None for token in tokens]
        closed = [token is not None and leaves_word_whole(token) for token in tokens]
        first = [allowed and token != END for allowed, token in zip(closed, tokens, strict=True)]
        self._bans = torch.tensor([known, closed, first], device=model.device).float().log()

    def can_spell(self, text: str) -> bool:
        return self._vocabulary.can_spell(text)

    def submit(self, queries: Sequence[Query]) -> list[Future[list[Continuation]]]:
        best = self.logits(queries).softmax(dim=1).topk(ALTERNATIVES)
        continuations = map(self._continuation, best.indices.tolist(), best.values.tolist())
        futures: list[Future[list[Continuation]]] = [Future() for _ in queries]
        for future, query in zip(futures, queries, strict=True):
            future.set_result(list(islice(continuations, 1 + len(query.guesses))))
        return futures

    @torch.inference_mode()
    def logits(self, queries: Sequence[Query]) -> Tensor:
        """The next token's logits [hypotheses, vocabulary], in the order of the queries."""
        # Out of the table until the pass is through, so that a failed one leaves nothing behind.
        caches = [self._take_cache(query.handle) for query in queries]
        changed = [
            cache.sources.current
            for query, cache in zip(queries, caches, strict=True)
            if self._plan(query, cache)
        ]
        if changed:
            self._model.encode(sorted(changed, key=row_count))
        order = sorted(range(len(caches)), key=lambda at: row_count(caches[at].targets.current))
        logits = self._model.decode(
            [caches[at].targets.current for at in order],
            [caches[at].sources.current for at in order],
        )
        self._caches.update(zip((query.handle for query in queries), caches, strict=True))
        owners = [at for at in order for _ in caches[at].targets.current]
        rows = sorted(range(len(owners)), key=owners.__getitem__)
        return logits[rows].add_(self._bans[[_ban(queries[owners[row]]) for row in rows]])

    def _take_cache(self, handle: Handle) -> _Cache:
        if handle in self._caches:
            return self._caches.pop(handle)
        return _Cache(Runs(self._model.source_pool), Runs(self._model.target_pool))

    def _plan(self, query: Query, cache: _Cache) -> bool:
        """Choose the rows to compute. Tell whether the source needs encoding."""
        sources, targets = cache.sources, cache.targets
        target_ids = self._vocabulary.target_ids(query.committed)
        wanted = (query.source, query.guesses, query.final)
        if wanted == cache.encoded:
            targets.replace([targets.extend(run, target_ids, redo=1) for run in targets.current])
            return False
        cache.encoded = wanted
        refresh = EXACT if query.final else self._refresh

        def source(base: Run | None, text: str, spare: int) -> Run:
            return sources.extend(base, self._vocabulary.source_ids(text), redo=1, spare=spare)

        bare = source(next(iter(sources.current), None), query.source, refresh.source)
        guessed = [
            source(bare, f"{query.source} {guess}", refresh.guess_source) for guess in query.guesses
        ]
        sources.replace([bare, *guessed])
        bare = targets.extend(next(iter(targets.current), None), target_ids, redo=refresh.target)
        guessed = [targets.extend(bare, target_ids, redo=refresh.guess_target) for _ in guessed]
        targets.replace([bare, *guessed])
        return True

    def _continuation(self, ids: list[int], probabilities: list[float]) -> Continuation:
        tokens = self._vocabulary.tokens
        likeliest = {tokens[id_]: p for id_, p in zip(ids, probabilities, strict=True) if p > 0}
        return Continuation(tokens[ids[0]], likeliest)


def _ban(query: Query) -> int:
    return int(query.word_closed) if query.committed else 2

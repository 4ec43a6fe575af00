"""A local model behind the black-box interface."""

from collections.abc import Sequence
from concurrent.futures import Future
from itertools import islice
from weakref import WeakKeyDictionary

import torch
from torch import Tensor

from simtrans.translators.base import END, Continuation, Handle, Query, leaves_word_whole
from simtrans.translators.cache import Refresh, SegmentCache
from simtrans.translators.layout import row_count
from simtrans.translators.transformer import Transformer
from simtrans.translators.vocabulary import Vocabulary

ALTERNATIVES = 8
MAX_DRAFTING_QUERIES = 2
"""A small pass spends its time reading weights, so rows for the likely next queries are free."""


class NeuralTranslator:
    def __init__(
        self, name: str, model: Transformer, vocabulary: Vocabulary, refresh: Refresh
    ) -> None:
        self.name = name
        self._model = model
        self._vocabulary = vocabulary
        self._refresh = refresh
        self._caches: WeakKeyDictionary[Handle, SegmentCache] = WeakKeyDictionary()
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
        continuations = map(
            self._continuation, best.indices.tolist(), best.values.tolist(), strict=True
        )
        futures: list[Future[list[Continuation]]] = [Future() for _ in queries]
        for future, query in zip(futures, queries, strict=True):
            answer = list(islice(continuations, len(query.sources) * len(query.outputs)))
            self._caches[query.handle].expected[query.committed] = answer[0].token
            future.set_result(answer)
        return futures

    @torch.inference_mode()
    def logits(self, queries: Sequence[Query]) -> Tensor:
        """The next token's logits [hypotheses, vocabulary], in the order of the queries."""
        # Out of the table until the pass is through, so that a failed one leaves nothing behind.
        asked = [(query, self._take_cache(query.handle)) for query in queries]
        if unknown := [(query, cache) for query, cache in asked if not cache.knows(query)]:
            self._compute(unknown, draft=len(queries) <= MAX_DRAFTING_QUERIES)
        self._caches.update((query.handle, cache) for query, cache in asked)
        return torch.cat(
            [
                self._bans[int(query.word_closed) if output else 2] + cache.logits[output]
                for query, cache in asked
                for output in query.outputs
            ]
        )

    def _take_cache(self, handle: Handle) -> SegmentCache:
        if handle in self._caches:
            return self._caches.pop(handle)
        return SegmentCache(self._model, self._vocabulary, self._refresh)

    def _compute(self, asked: list[tuple[Query, SegmentCache]], *, draft: bool) -> None:
        changed = [
            cache.sources.current for query, cache in asked if cache.plan(query, draft=draft)
        ]
        if changed:
            self._model.encode(sorted(changed, key=row_count))
        caches = sorted((cache for _, cache in asked), key=lambda c: row_count(c.targets))
        targets = [cache.targets for cache in caches]
        logits = self._model.decode(targets, [cache.attended for cache in caches])
        for cache, own in zip(caches, logits.split(list(map(len, targets))), strict=True):
            # A view would keep the whole batch's logits alive.
            cache.store(own.clone())

    def _continuation(self, ids: list[int], probabilities: list[float]) -> Continuation:
        tokens = self._vocabulary.tokens
        likeliest = {tokens[id_]: p for id_, p in zip(ids, probabilities, strict=True) if p > 0}
        return Continuation(tokens[ids[0]], likeliest)

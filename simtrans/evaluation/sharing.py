"""Lets the settings of a sweep share the answers that do not depend on a session's history."""

from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import replace

from simtrans.translators.base import Continuation, Handle, Query, Translator
from simtrans.translators.text import TextTranslator

MAX_REMEMBERED = 150_000


class SharedTranslator:
    def __init__(self, translator: Translator) -> None:
        self.name = translator.name
        self._translator = translator
        self._anyone = Handle()
        self._known: dict[Query | None, Future[list[Continuation]]] = {}

    def submit(self, queries: Sequence[Query]) -> list[Future[list[Continuation]]]:
        keys = list(map(self._key, queries))
        new = [at for at, key in enumerate(keys) if key not in self._known]
        answers = self._translator.submit([queries[at] for at in new]) if new else []
        fresh = dict(zip(new, answers, strict=True))
        # A sweep meets the sentences again in the same order, so evicting the oldest keeps none.
        if len(self._known) < MAX_REMEMBERED:
            self._known.update((keys[at], fresh[at]) for at in new if keys[at] is not None)
        return [fresh[at] if at in fresh else self._known[key] for at, key in enumerate(keys)]

    def can_spell(self, text: str) -> bool:
        return self._translator.can_spell(text)

    def _key(self, query: Query) -> Query | None:
        # Before a segment's end, a model reuses state from the segment's earlier queries.
        is_exact = query.final or isinstance(self._translator, TextTranslator)
        return replace(query, handle=self._anyone) if is_exact else None

"""Lets the settings of a sweep share the answers that do not depend on a session's history."""

from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future
from dataclasses import replace
from typing import Generic, TypeVar

from simtrans.predict.base import Guesses, Predictor
from simtrans.translators.base import Continuation, Handle, Query, Translator
from simtrans.translators.text import TextTranslator

MAX_REMEMBERED = 150_000

Question = TypeVar("Question")
Answer = TypeVar("Answer")


class _Memory(Generic[Question, Answer]):
    """Passes on a batch without what was asked before. A key of `None` is always passed on."""

    def __init__(
        self,
        ask: Callable[[Sequence[Question]], list[Answer]],
        key: Callable[[Question], Hashable | None],
    ) -> None:
        self._ask = ask
        self._key = key
        self._known: dict[Hashable, Answer] = {}

    def __call__(self, questions: Sequence[Question]) -> list[Answer]:
        keys = list(map(self._key, questions))
        new = [at for at, key in enumerate(keys) if key not in self._known]
        answers = self._ask([questions[at] for at in new]) if new else []
        fresh = dict(zip(new, answers, strict=True))
        # A sweep meets the sentences again in the same order, so evicting the oldest keeps none.
        if len(self._known) < MAX_REMEMBERED:
            self._known.update((keys[at], fresh[at]) for at in new if keys[at] is not None)
        return [fresh[at] if at in fresh else self._known[key] for at, key in enumerate(keys)]


class SharedPredictor:
    def __init__(self, predictor: Predictor) -> None:
        self._memory = _Memory[Sequence[str], Guesses](predictor.guess, tuple)

    def guess(self, prefixes: Sequence[Sequence[str]]) -> list[Guesses]:
        return self._memory(prefixes)


class SharedTranslator:
    def __init__(self, translator: Translator) -> None:
        self.name = translator.name
        self._translator = translator
        self._anyone = Handle()
        self._memory = _Memory(translator.submit, self._key)

    def submit(self, queries: Sequence[Query]) -> list[Future[list[Continuation]]]:
        return self._memory(queries)

    def can_spell(self, text: str) -> bool:
        return self._translator.can_spell(text)

    def _key(self, query: Query) -> Query | None:
        # Before a segment's end, a model reuses state from the segment's earlier queries.
        is_exact = query.final or isinstance(self._translator, TextTranslator)
        return replace(query, handle=self._anyone) if is_exact else None

"""A function from text to text behind the black-box interface. Its tokens are words."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from weakref import WeakKeyDictionary

from simtrans.alignment import fold
from simtrans.errors import SimtransError
from simtrans.translators.base import END, Continuation, Handle, Query

MAX_CONCURRENT_CALLS = 32


class TextTranslator:
    """Calls the function from several threads, so that a slow call holds up only its session."""

    def __init__(self, name: str, function: Callable[[str], str]) -> None:
        self.name = name
        self._function = function
        self._workers = ThreadPoolExecutor(MAX_CONCURRENT_CALLS, "simtrans-translator")
        self._translations: WeakKeyDictionary[Handle, dict[str, list[str]]] = WeakKeyDictionary()

    def can_spell(self, text: str) -> bool:
        return True

    def submit(self, queries: Sequence[Query]) -> list[Future[list[Continuation]]]:
        return [self._workers.submit(self._answer, query) for query in queries]

    def _answer(self, query: Query) -> list[Continuation]:
        known = self._translations.get(query.handle, {})
        translations = self._translations[query.handle] = {
            source: known[source] if source in known else self._translate(source).split()
            for source in dict.fromkeys(query.sources)
        }
        return [
            Continuation(_next_token(output, translations[source]))
            for output in query.outputs
            for source in query.sources
        ]

    def _translate(self, source: str) -> str:
        try:
            translation: object = self._function(source)
        except Exception as error:
            raise SimtransError(f"{self.name} failed: {error!r}", "internal") from error
        if not isinstance(translation, str):
            raise SimtransError(f"{self.name} must return a str, not {type(translation).__name__}")
        return translation


def _next_token(committed: Sequence[str], translation: Sequence[str]) -> str:
    """The function cannot be given a prefix, so take its first word that is not yet written."""
    unmatched = [fold(token) for token in committed]
    missing = []
    for word in translation:
        if fold(word) in unmatched:
            unmatched.remove(fold(word))
        else:
            missing.append(word)
    # A written word that this translation lacks most likely stands for one of its early words.
    return " " + missing[len(unmatched)] if len(missing) > len(unmatched) else END

"""A function from text to text behind the black-box interface. Its tokens are words and marks."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from simtrans.errors import SimtransError
from simtrans.translators.base import END, Continuation, Query
from simtrans.translators.calls import CallingTranslator
from simtrans.translators.lexicon import Lexicon, split_tokens
from simtrans.translators.pair import primary
from simtrans.translators.remainder import Tokens, remainder

MAX_TOKENS = 400
"""Several times what the longest segment needs. Aligning a loop would only waste time."""


class TextTranslator(CallingTranslator[str, Tokens]):
    """A `batched` function takes a list of texts and gives a list."""

    def __init__(
        self,
        name: str,
        function: Callable[[Any], object],
        target: str = "en",
        *,
        batched: bool = False,
    ) -> None:
        super().__init__(name, batched=batched)
        self._translate = function if batched else lambda texts: [function(*texts)]
        self._lexicon = Lexicon.of(primary(target))

    def _questions(self, query: Query) -> list[str]:
        return query.sources

    def _characters(self, question: str) -> int:
        return len(question)

    def _call(self, questions: Sequence[str]) -> Mapping[str, Tokens]:
        texts = self._translate(list(questions))
        if not isinstance(texts, list | tuple) or len(texts) != len(questions):
            raise SimtransError("it must return a list with one translation for each text")
        for text in texts:
            if not isinstance(text, str):
                raise SimtransError(f"it must return a str, not {type(text).__name__}")
        return {
            source: split_tokens(text)[:MAX_TOKENS]
            for source, text in zip(questions, texts, strict=True)
        }

    def _continue(self, query: Query, answers: Sequence[Tokens]) -> list[Continuation]:
        rests = (
            remainder(output, translation, self._lexicon)
            for output in query.outputs
            for translation in answers
        )
        return [Continuation(rest[0] if rest else END, rest=rest) for rest in rests]

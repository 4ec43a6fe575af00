"""A language model that goes on from the committed text. Its tokens are the server's pieces."""

from collections.abc import Iterator, Mapping, Sequence
from math import exp
from typing import NamedTuple

from simtrans.alignment import has_letters
from simtrans.errors import SimtransError
from simtrans.translators.base import END, Continuation, Query, leaves_word_whole, opens_word
from simtrans.translators.calls import CallingTranslator
from simtrans.translators.chat import CONTROL_TOKEN, Chat, Choice, Piece, can_pass
from simtrans.translators.lexicon import split_tokens

TOKENS_AHEAD = 12
"""A call costs more than a token, so each also brings the tokens that may be asked for next."""
TOKENS_AT_THE_END = 64


class _Question(NamedTuple):
    source: str
    written: str
    final: bool


class ContinuingTranslator(CallingTranslator[_Question, list[Continuation]]):
    """An answer is the run of steps that the model took from the written text."""

    def __init__(self, name: str, chat: Chat, *, echoes: bool, text_only: bool) -> None:
        super().__init__(name)
        self.text_only = text_only
        self._chat = chat
        self._echoes = echoes

    def can_spell(self, text: str) -> bool:
        return can_pass(text)

    def _questions(self, query: Query) -> list[_Question]:
        return [
            _Question(source, "".join(output), query.final)
            for output in query.outputs
            for source in query.sources
        ]

    def _characters(self, question: _Question) -> int:
        return len(question.source) + len(question.written)

    def _call(self, questions: Sequence[_Question]) -> Mapping[_Question, list[Continuation]]:
        ((source, written, final),) = questions
        choice = self._chat.go_on(source, written, TOKENS_AT_THE_END if final else TOKENS_AHEAD)
        echo = self._chat.label + written if self._echoes and choice.text else ""
        if not choice.text.startswith(echo):
            raise SimtransError("the server did not go on from the committed text")
        text = choice.text.removeprefix(echo)
        steps = _steps(choice, text if written else " " + text.lstrip())
        answers = {}
        for at, step in enumerate(steps):
            answers[_Question(source, written, final)] = steps[at:]
            written += step.token
        return answers

    def _continue(self, query: Query, answers: Sequence[list[Continuation]]) -> list[Continuation]:
        chosen = [
            _permitted(steps, bool(question.written), query.word_closed)
            for steps, question in zip(answers, self._questions(query), strict=True)
        ]
        # Each rival of a beam search would cost a call for each of its tokens.
        return [Continuation(step.token) for step in chosen] if query.final else chosen


def _steps(choice: Choice, text: str) -> list[Continuation]:
    """A segment is one line, so what a model adds after a line break is its own remark."""
    line, *remarks = text.split("\n")
    finished = bool(remarks) or choice.finish_reason != "length"
    pieces = iter(choice.pieces)
    steps = _spell(line.rstrip(), pieces)
    if steps is None:
        tokens = list(split_tokens(line))
        tokens[0] = tokens[0] if opens_word(line) else tokens[0].lstrip()
        # The limit may have cut the last word.
        whole = [*tokens, END] if finished else tokens[:-1] or tokens
        return list(map(Continuation, whole))
    if finished or not steps:
        last = next(pieces, None)
        steps.append(_step(END, last) if last else Continuation(END))
    return steps


def _spell(line: str, pieces: Iterator[Piece]) -> list[Continuation] | None:
    """Give nothing if the pieces are missing or are not the text, as with half a character."""
    steps, token = [], ""
    while line:
        piece = next(pieces, None)
        if not piece or not line.startswith(token := token + piece.token):
            return None
        # Servers trim a prefix, so a lone space must never end one.
        if token.strip():
            steps.append(_step(token, piece))
            line, token = line.removeprefix(token), ""
    return steps


def _step(token: str, piece: Piece) -> Continuation:
    if piece.logprob is None:
        return Continuation(token)
    odds = {token: exp(piece.logprob)}
    for other in piece.top_logprobs or []:
        text = END if CONTROL_TOKEN.search(other.token) or "\n" in other.token else other.token
        is_usable = not (text.isspace() or "\ufffd" in text or other.token == piece.token)
        if is_usable and other.logprob is not None:
            odds.setdefault(text, exp(other.logprob))
    return Continuation(token, {other: p for other, p in odds.items() if p > 0} or None)


def _permitted(steps: Sequence[Continuation], has_begun: bool, word_closed: bool) -> Continuation:
    """A server cannot be told that a word is closed, or that it must write something."""
    if has_begun and not word_closed:
        return steps[0]
    odds = {
        token: probability
        for token, probability in steps[0].distribution.items()
        if (leaves_word_whole(token) if has_begun else opens_word(token))
    }
    if steps[0].token in odds or any(map(has_letters, odds)):
        return Continuation(next(iter(odds)), steps[0].probabilities and odds)
    # What would have been glued to the closed word becomes a word of its own.
    return Continuation(steps[0].token and " " + steps[0].token)

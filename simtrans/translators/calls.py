"""Calls to a translator that costs time and money: in the background, cached, batched, counted."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from functools import partial
from threading import RLock
from weakref import WeakSet

from cachetools import LRUCache

from simtrans.errors import SimtransError
from simtrans.translators.background import gather, in_background
from simtrans.translators.base import Continuation, Handle, Query
from simtrans.translators.keys import redact
from simtrans.translators.line import Limits, Line

CACHED_ANSWERS = 8192


class BatchRefused(Exception):
    """The translator wants one text in a call."""


@dataclass
class Usage:
    calls: int = 0
    answered: int = 0
    characters: int = 0
    """Of the text in all calls, which is what most services charge for."""

    def __str__(self) -> str:
        return f"{self.calls:,} calls, {self.answered:,} answered, {self.characters:,} characters"


@dataclass(eq=False)
class _Pending[Question: Hashable, Answer]:
    question: Question
    answer: Future[Answer] = field(default_factory=Future)
    askers: WeakSet[Handle] = field(default_factory=WeakSet)


class CallingTranslator[Question: Hashable, Answer](ABC):
    """Turns a query into questions for the translator, and their answers into continuations."""

    text_only = True
    """Whether its continuations lack probabilities."""

    def __init__(self, name: str, *, batched: bool = False) -> None:
        self.name = name
        self.usage = Usage()
        self._batched = batched
        self._line = Line(name, Limits.from_environment())
        self._lock = RLock()
        self._known: LRUCache[Question, Answer] = LRUCache(CACHED_ANSWERS)
        self._pending: dict[Question, _Pending[Question, Answer]] = {}

    @abstractmethod
    def _questions(self, query: Query) -> list[Question]: ...

    @abstractmethod
    def _characters(self, question: Question) -> int: ...

    @abstractmethod
    def _call(self, questions: Sequence[Question]) -> Mapping[Question, Answer]:
        """Answer these questions, and any others that the same call settles."""

    @abstractmethod
    def _continue(self, query: Query, answers: Sequence[Answer]) -> list[Continuation]: ...

    def can_spell(self, text: str) -> bool:
        return True

    def submit(self, queries: Sequence[Query]) -> list[Future[list[Continuation]]]:
        return list(map(self._submit, queries))

    def _submit(self, query: Query) -> Future[list[Continuation]]:
        if query.optional:
            return gather([], lambda _answers: [])
        new: list[_Pending[Question, Answer]] = []
        with self._lock:
            answers = [
                self._await(each, query.handle, new.append) for each in self._questions(query)
            ]
        self._send(new)
        # The handle is left behind, so that its death can tell that the session has gone.
        return gather(answers, partial(self._continue, replace(query, handle=Handle())))

    def _await(
        self, question: Question, handle: Handle, ask: Callable[[_Pending[Question, Answer]], None]
    ) -> Future[Answer]:
        pending = self._pending.get(question) or _Pending(question)
        if question not in self._pending and question in self._known:
            pending.answer.set_result(self._known[question])
        elif question not in self._pending:
            ask(self._pending.setdefault(question, pending))
        pending.askers.add(handle)
        return pending.answer

    def _send(self, new: Sequence[_Pending[Question, Answer]]) -> None:
        # A batch is one session's, so that nobody waits for another's slow or faulty text.
        for batch in [new] if self._batched and new else [[pending] for pending in new]:
            in_background(partial(self._settle, batch))

    def _settle(self, batch: Sequence[_Pending[Question, Answer]]) -> None:
        call = partial(self._counted_call, [pending.question for pending in batch])
        try:
            answers = self._line.call(call, partial(self._is_wanted, batch))
        except BatchRefused:
            self._batched = False
            self._send(batch)
        # A function may raise anything, even SystemExit, and only its session is to end of it.
        except BaseException as error:
            self._release(batch, {})
            told = error if isinstance(error, SimtransError | ConnectionError) else repr(error)
            for pending in batch:
                failure = SimtransError(redact(f"{self.name} failed: {told}"), "internal")
                failure.__cause__ = error
                pending.answer.set_exception(failure)
        else:
            self._release(batch, answers)
            for pending in batch:
                pending.answer.set_result(answers[pending.question])

    def _counted_call(self, questions: Sequence[Question]) -> Mapping[Question, Answer]:
        with self._lock:
            self.usage.calls += 1
            self.usage.characters += sum(map(self._characters, questions))
        answers = self._call(questions)
        with self._lock:
            self.usage.answered += 1
        return answers

    def _is_wanted(self, batch: Sequence[_Pending[Question, Answer]]) -> bool:
        with self._lock:
            if not (wanted := any(pending.askers for pending in batch)):
                self._release(batch, {})
            return wanted

    def _release(
        self, batch: Sequence[_Pending[Question, Answer]], answers: Mapping[Question, Answer]
    ) -> None:
        with self._lock:
            self._known.update(answers)
            for pending in batch:
                if self._pending.get(pending.question) is pending:
                    del self._pending[pending.question]

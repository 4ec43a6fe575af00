"""Runs many asking generators together, with one batch for each model call."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from itertools import islice
from threading import Event
from typing import Any, NoReturn

from simtrans.asking import Asking, Call, Model, Request
from simtrans.translators.base import Query, Translator

MAX_BATCH_QUERIES = 64


@dataclass(eq=False)
class Task:
    work: Asking[Any]
    translator: Translator
    on_result: Callable[[Any], None]
    on_fault: Callable[[Exception], None]
    request: Request | None = None
    """Asked and not yet passed on."""
    reply: Future[Any] | None = None


class Batcher:
    """Use it from one thread. `wake` is called, from any thread, when an answer has come."""

    def __init__(self) -> None:
        self.wake: Callable[[], None] = lambda: None
        self.on_batch: Callable[[int], None] = lambda _queries: None
        self._line: dict[Task, None] = {}

    def start(self, task: Task) -> None:
        self._line[task] = None
        self._resume(task, None)

    def cancel(self, task: Task) -> None:
        self._line.pop(task, None)

    def step(self) -> bool:
        """Make at most one call to each translator. Tell whether a further step has work."""
        self._answer_calls()
        self._submit_queries()
        replied = [task for task in self._line if task.reply and task.reply.done()]
        for task in replied:
            self._take_reply(task)
        self._answer_calls()
        return bool(replied) or any(task.request for task in self._line)

    def _answer_calls(self) -> None:
        while True:
            batches: dict[Model, dict[Task, Any]] = defaultdict(dict)
            for task in self._line:
                if isinstance(task.request, Call):
                    batches[task.request.model][task] = task.request.input
            if not batches:
                return
            for model, inputs in batches.items():
                for task, answer in self._run_batch(model, inputs):
                    self._resume(task, answer)

    def _submit_queries(self) -> None:
        batches: dict[Translator, dict[Task, Query]] = defaultdict(dict)
        for task in self._line:
            if isinstance(task.request, Query):
                batch = batches[task.translator]
                if len(batch) < MAX_BATCH_QUERIES:
                    batch[task] = task.request
        for translator, queries in batches.items():
            self.on_batch(len(queries))
            for task, reply in self._run_batch(translator.submit, queries):
                task.request, task.reply = None, reply
                reply.add_done_callback(lambda _: self.wake())
                # To the back of the line, so that a full batch starves nobody.
                self._line[task] = self._line.pop(task)

    def _run_batch(self, model: Model, inputs: dict[Task, Any]) -> Sequence[tuple[Task, Any]]:
        try:
            return list(zip(inputs, model(list(inputs.values())), strict=True))
        except Exception as error:
            if len(inputs) == 1:
                self._fail(next(iter(inputs)), error)
                return []
        # Only the task that caused a fault should end of it.
        return [pair for task in inputs for pair in self._run_batch(model, {task: inputs[task]})]

    def _take_reply(self, task: Task) -> None:
        assert task.reply
        reply, task.reply = task.reply, None
        if error := reply.exception():
            # A user's function may even call sys.exit.
            self._fail(task, error if isinstance(error, Exception) else RuntimeError(repr(error)))
        else:
            self._resume(task, reply.result())

    def _resume(self, task: Task, answer: Any) -> None:
        try:
            task.request = task.work.send(answer)
        except StopIteration as end:
            self.cancel(task)
            task.on_result(end.value)
        except Exception as error:
            self._fail(task, error)

    def _fail(self, task: Task, error: Exception) -> None:
        self.cancel(task)
        task.on_fault(error)
        self.wake()


def run_all[Result](
    works: Mapping[int, Asking[Result]], translator: Translator, at_once: int
) -> Iterator[tuple[int, Result]]:
    """Yield each work's key and result as it finishes. The first fault is raised."""
    batcher, replied = Batcher(), Event()
    batcher.wake = replied.set
    waiting = iter(works)
    running = 0
    results: dict[int, Result] = {}

    def fail(error: Exception) -> NoReturn:
        raise error

    while (starting := list(islice(waiting, at_once - running))) or running:
        for key in starting:
            batcher.start(Task(works[key], translator, partial(results.__setitem__, key), fail))
        replied.clear()
        if not (batcher.step() or results):
            replied.wait()
        running += len(starting) - len(results)
        while results:
            yield results.popitem()

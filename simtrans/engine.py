"""Steps all sessions together, with one batch for each model call."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from typing import Any

from simtrans.asking import Asking, Call, Model, Request
from simtrans.direction import Direction, choose_direction
from simtrans.errors import SimtransError
from simtrans.messages import Settings
from simtrans.policy.base import Policy
from simtrans.session import Session
from simtrans.session_state import SessionState
from simtrans.translators.base import Query, Translator

MAX_BATCH_QUERIES = 64


@dataclass(eq=False)
class _Task:
    session: Session
    work: Asking[None] | None = None
    request: Request | None = None
    """Asked and not yet passed on."""
    reply: Future[Any] | None = None


class Engine:
    """Use it from one thread. `wake` is called, from any thread, on a late answer or a fault."""

    def __init__(self, *directions: Direction) -> None:
        self.directions = directions
        self.wake: Callable[[], None] = lambda: None
        self.on_batch: Callable[[int], None] = lambda _queries: None
        self.next_deadline: float | None = None
        """When a silence runs out, on the clock of `step`."""
        self._tasks: dict[Session, _Task] = {}

    @property
    def translator(self) -> Translator:
        """That of the first pair."""
        return self.directions[0].translator

    def open(
        self,
        settings: Settings,
        translator: Translator | None = None,
        policy: Policy | None = None,
    ) -> Session:
        return self._join(SessionState(settings), translator, policy)

    def restore(self, saved: str, translator: Translator | None = None) -> Session:
        return self._join(SessionState.load(saved), translator, None)

    def close(self, session: Session) -> None:
        if self._tasks.pop(session, None) and not session.error:
            session.error = SimtransError("the session is closed")

    def step(self, now: float = 0.0) -> bool:
        """Make at most one call to each translator. Tell whether a further step has work."""
        deadlines = [session.tick(now) for session in self._tasks]
        self.next_deadline = min((time for time in deadlines if time is not None), default=None)
        starting = [task for task in self._tasks.values() if task.session.busy and not task.work]
        for task in starting:
            task.work = task.session.work()
            self._resume(task, None)
        self._answer_calls()
        self._submit_queries()
        replied = [task for task in self._tasks.values() if task.reply and task.reply.done()]
        for task in replied:
            self._take_reply(task)
        self._answer_calls()
        return bool(starting or replied) or any(task.request for task in self._tasks.values())

    def _join(
        self, state: SessionState, translator: Translator | None, policy: Policy | None
    ) -> Session:
        own = choose_direction(self.directions, state.settings.source, state.settings.target)
        own = replace(own, translator=translator or own.translator)
        if policy:
            own = replace(own, make_policy=lambda _settings: policy)
        state.settings = replace(state.settings, source=own.source, target=own.target)
        session = Session(state, own)
        self._tasks[session] = _Task(session)
        return session

    def _answer_calls(self) -> None:
        while True:
            batches: dict[Model, dict[_Task, Any]] = defaultdict(dict)
            for task in self._tasks.values():
                if isinstance(task.request, Call):
                    batches[task.request.model][task] = task.request.input
            if not batches:
                return
            for model, inputs in batches.items():
                for task, answer in self._run_batch(model, inputs):
                    self._resume(task, answer)

    def _submit_queries(self) -> None:
        batches: dict[Translator, dict[_Task, Query]] = defaultdict(dict)
        for task in self._tasks.values():
            if isinstance(task.request, Query):
                batch = batches[task.session.direction.translator]
                if len(batch) < MAX_BATCH_QUERIES:
                    batch[task] = task.request
        for translator, queries in batches.items():
            self.on_batch(len(queries))
            for task, reply in self._run_batch(translator.submit, queries):
                task.request, task.reply = None, reply
                reply.add_done_callback(lambda _: self.wake())
                # To the back of the line, so that a full batch starves nobody.
                self._tasks[task.session] = self._tasks.pop(task.session)

    def _run_batch(self, model: Model, inputs: dict[_Task, Any]) -> Sequence[tuple[_Task, Any]]:
        try:
            return list(zip(inputs, model(list(inputs.values())), strict=True))
        except Exception as error:
            if len(inputs) == 1:
                self._fail(next(iter(inputs)), error)
                return []
        # Only the session that caused a fault should end of it.
        return [pair for task in inputs for pair in self._run_batch(model, {task: inputs[task]})]

    def _take_reply(self, task: _Task) -> None:
        assert task.reply
        reply, task.reply = task.reply, None
        if error := reply.exception():
            # A user's function may even call sys.exit.
            self._fail(task, error if isinstance(error, Exception) else RuntimeError(repr(error)))
        else:
            self._resume(task, reply.result())

    def _resume(self, task: _Task, answer: Any) -> None:
        assert task.work
        try:
            task.request = task.work.send(answer)
        except StopIteration:
            task.work = task.request = None
        except Exception as error:
            self._fail(task, error)

    def _fail(self, task: _Task, error: Exception) -> None:
        task.session.error = error
        self.close(task.session)
        self.wake()

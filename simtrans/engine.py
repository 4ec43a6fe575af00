"""Steps all sessions together."""

from dataclasses import replace

from simtrans.batcher import Batcher, Task
from simtrans.direction import Direction, choose_direction
from simtrans.errors import SimtransError
from simtrans.messages import Settings
from simtrans.policy.base import Policy
from simtrans.session import Session
from simtrans.session_state import SessionState
from simtrans.translators.base import Translator


class Engine:
    """Use it from one thread."""

    def __init__(self, *directions: Direction) -> None:
        self.directions = directions
        self.batcher = Batcher()
        self.next_deadline: float | None = None
        """When a silence runs out, on the clock of `step`."""
        self._tasks: dict[Session, Task | None] = {}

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
        if task := self._tasks.pop(session, None):
            self.batcher.cancel(task)
        session.error = session.error or SimtransError("the session is closed")

    def step(self, now: float = 0.0) -> bool:
        """Make at most one call to each translator. Tell whether a further step has work."""
        deadlines = [session.tick(now) for session in self._tasks]
        self.next_deadline = min((time for time in deadlines if time is not None), default=None)
        starting = [session for session, task in self._tasks.items() if session.busy and not task]
        for session in starting:
            self._start(session)
        return self.batcher.step() or bool(starting)

    def _join(
        self, state: SessionState, translator: Translator | None, policy: Policy | None
    ) -> Session:
        own = choose_direction(self.directions, state.settings.source, state.settings.target)
        own = replace(own, translator=translator or own.translator)
        if policy:
            own = replace(own, make_policy=lambda _settings: policy)
        state.settings = replace(state.settings, source=own.source, target=own.target)
        session = Session(state, own)
        self._tasks[session] = None
        return session

    def _start(self, session: Session) -> None:
        def rest(_result: None) -> None:
            self._tasks[session] = None

        def fail(error: Exception) -> None:
            session.error = error
            self.close(session)

        task = self._tasks[session] = Task(session.work(), session.direction.translator, rest, fail)
        self.batcher.start(task)

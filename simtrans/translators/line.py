"""One call to a slow and unreliable translator: time-outs, retries and pauses."""

import logging
import os
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from threading import Semaphore
from time import monotonic, sleep

from pydantic import BaseModel, Field, ValidationError
from tenacity import (
    RetryCallState,
    RetryError,
    Retrying,
    retry_if_exception_type,
    stop_before_delay,
    wait_random_exponential,
)

from simtrans.errors import SimtransError
from simtrans.translators.background import in_background

BACKOFF = wait_random_exponential(multiplier=0.5, max=10, min=0.2)

logger = logging.getLogger(__name__)


class TryAgain(ConnectionError):
    """The translator may answer later. `after` holds back all calls to it, in seconds."""

    def __init__(self, reason: str = "it is unavailable", after: float = 0.0) -> None:
        super().__init__(reason)
        self.after = after


class Limits(BaseModel):
    concurrency: int = Field(64, gt=0)
    timeout: float = Field(20, gt=0, le=86_400)
    patience: float = Field(600, gt=0, le=86_400)

    @classmethod
    def from_environment(cls) -> Limits:
        given = {name: os.environ.get(_variable(name)) for name in cls.model_fields}
        try:
            return cls.model_validate({name: value for name, value in given.items() if value})
        except ValidationError as error:
            fault = error.errors()[0]
            raise SimtransError(f"{_variable(str(fault['loc'][0]))}: {fault['msg']}") from error


def _variable(limit: str) -> str:
    return f"SIMTRANS_CALL_{limit.upper()}"


class Line:
    def __init__(self, name: str, limits: Limits) -> None:
        self._name = name
        self._limits = limits
        self._slots = Semaphore(limits.concurrency)
        self._paused_until = self._quiet_until = 0.0

    def call[Result](self, work: Callable[[], Result], is_wanted: Callable[[], bool]) -> Result:
        """Try until an answer comes, patience runs out, or nobody wants the answer any more."""
        running: list[Future[Result]] = []
        start = monotonic()
        out_of_patience = stop_before_delay(self._limits.patience)
        retrying = Retrying(
            retry=retry_if_exception_type((ConnectionError, TimeoutError)),
            wait=lambda state: max(BACKOFF(state), _pause(state)),
            stop=lambda state: out_of_patience(state) or not is_wanted(),
            before_sleep=self._announce,
        )
        try:
            result: Result = retrying(self._attempt, work, running)
        except RetryError as error:
            cause = error.last_attempt.exception()
            raise TryAgain(f"gave up after {monotonic() - start:.0f} s: {cause}") from cause
        return result

    def _attempt[Result](self, work: Callable[[], Result], running: list[Future[Result]]) -> Result:
        with self._slots:
            if not any(attempt.done() for attempt in running):
                while (pause := self._paused_until - monotonic()) > 0:
                    sleep(pause)
                running.append(in_background(work))
            # A late answer still counts, so a translator that is merely slow is not swamped.
            timeout = min(self._limits.timeout * 2 ** (len(running) - 1), self._limits.patience)
            done, _ = wait(running, timeout, FIRST_COMPLETED)
        if not done:
            raise TimeoutError("the call timed out")
        running.remove(attempt := done.pop())
        return attempt.result()

    def _announce(self, state: RetryCallState) -> None:
        now = monotonic()
        self._paused_until = max(self._paused_until, now + _pause(state))
        if now >= self._quiet_until and state.outcome:
            self._quiet_until = now + 60
            # An error's text may quote the transcript or a key.
            kind = type(state.outcome.exception()).__name__
            logger.warning("%s is not answering (%s); trying again", self._name, kind)


def _pause(state: RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    return error.after if isinstance(error, TryAgain) else 0.0

"""Futures for work that may take any time."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from threading import Thread


def in_background[Result](work: Callable[[], Result]) -> Future[Result]:
    """Not in a pool: calls that hang would fill it, and keep the process from ending."""
    future: Future[Result] = Future()
    Thread(target=_fulfil, args=(future, work), name="simtrans-translator", daemon=True).start()
    return future


def gather[Part, Result](
    parts: Sequence[Future[Part]], combine: Callable[[list[Part]], Result]
) -> Future[Result]:
    """Combine the parts' results when the last has come, without a thread to wait for them."""
    future: Future[Result] = Future()

    def advance(_finished: object = None) -> None:
        if awaited := next((part for part in parts if not part.done()), None):
            awaited.add_done_callback(advance)
        else:
            _fulfil(future, lambda: combine([part.result() for part in parts]))

    advance()
    return future


def _fulfil[Result](future: Future[Result], work: Callable[[], Result]) -> None:
    try:
        result = work()
    except BaseException as error:
        future.set_exception(error)
    else:
        future.set_result(result)

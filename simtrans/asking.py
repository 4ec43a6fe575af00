"""How a session asks. Its work is a generator that yields requests and is sent the answers."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from simtrans.translators.base import Query


class Model(Protocol):
    def __call__(self, inputs: Sequence[Any], /) -> Sequence[Any]:
        """Answer a batch at once."""


@dataclass(frozen=True, slots=True)
class Call:
    """A request to a small local model. Calls to the same model are answered in one batch."""

    model: Model
    input: Any


Request = Call | Query
type Asking[Result] = Generator[Request, Any, Result]

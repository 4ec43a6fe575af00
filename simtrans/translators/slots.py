"""Keys and values of all sessions in one pool, so that batching never moves a cache."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count

import torch

from simtrans.alignment import common_length

PADDING_SLOT = 0


class SlotPool:
    """One slot holds one token's keys and values in every layer."""

    def __init__(self, layers: int, width: int, device: torch.device) -> None:
        self.layers = [torch.zeros(1, width, device=device) for _ in range(layers)]
        self._unused = count(PADDING_SLOT + 1)
        self._free: deque[int] = deque()

    def take(self, amount: int) -> list[int]:
        slots = [self._free.pop() if self._free else next(self._unused) for _ in range(amount)]
        needed = max(slots, default=0) + 1
        if needed > len(self.layers[0]):
            for index, layer in enumerate(self.layers):
                self.layers[index] = layer.new_empty(2 * needed, layer.shape[1])
                self.layers[index][: len(layer)] = layer
        return slots

    def give_back(self, slots: Iterable[int]) -> None:
        self._free.extend(slots)


@dataclass(frozen=True, slots=True)
class Run:
    """One hypothesis's tokens. The state of the first `kept` is in their slots already."""

    ids: Sequence[int]
    slots: list[int]
    kept: int


class Runs:
    """The hypotheses of one segment on one side of the model. They may share slots."""

    def __init__(self, pool: SlotPool) -> None:
        self.current: list[Run] = []
        self._pool = pool
        self._owned: set[int] = set()

    def extend(self, base: Run | None, ids: Sequence[int], *, redo: int = 1, spare: int = 0) -> Run:
        """Plan `ids` on the state of `base`, computing anew at least their last `redo`.

        The last `spare` tokens that the two have in common are computed anew as well.
        """
        common = common_length(base.ids, ids) if base else 0
        kept = max(0, min(common - spare, len(ids) - redo))
        fresh = self._pool.take(len(ids) - kept)
        self._owned.update(fresh)
        return Run(ids, (base.slots[:kept] if base else []) + fresh, kept)

    def replace(self, runs: list[Run]) -> None:
        self.current = runs
        used = {slot for run in runs for slot in run.slots}
        self._pool.give_back(self._owned - used)
        self._owned = used

    def __del__(self) -> None:
        self._pool.give_back(self._owned)

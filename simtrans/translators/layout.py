"""Packs the new tokens of many segments into rows, and says which slots each row attends to."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, groupby

import numpy as np
import torch
from torch import Tensor

from simtrans.translators.slots import PADDING_SLOT, Run

Group = Sequence[Run]
"""The hypotheses of one segment."""

MAX_THIN_ROWS = 8
MIN_THIN_SEGMENTS = 3
"""Fewer do not repay the planning."""


@dataclass(frozen=True, slots=True)
class Block:
    """Neighbouring segments with equally many rows, which attend in one call."""

    is_thin: bool
    """Then the segments have few rows, in any number, and each row stands as a segment."""
    rows: slice
    slots: Tensor  # [segments, keys]
    visible: Tensor  # [segments, queries, keys]
    distance: Tensor  # [segments, queries, keys], the key's position less the query's


def row_count(group: Group) -> int:
    return sum(len(run.ids) - run.kept for run in group)


class Layout:
    """The rows of one pass. Groups sorted by `row_count` give the fewest blocks."""

    def __init__(self, groups: Sequence[Group], device: torch.device) -> None:
        self._groups = groups
        self._device = device
        runs = [run for group in groups for run in group]
        rows = [
            (run.ids[position], position, run.slots[position])
            for run in runs
            for position in range(run.kept, len(run.ids))
        ]
        self.ids, self.positions, self.slots = torch.tensor(rows, device=device).T.contiguous()
        self.last_rows = [end - 1 for end in accumulate(row_count([run]) for run in runs)]

    def blocks(self, attended: Sequence[Group]) -> list[Block]:
        """Let each run's rows see the run in the same place of `attended`."""
        blocks = []
        start = 0
        pairs = zip(self._groups, attended, strict=True)
        for queries, alike in groupby(pairs, key=lambda pair: self._queries(pair[0])):
            members = list(alike)
            rows = slice(start, start + sum(row_count(group) for group, _ in members))
            blocks.append(
                self._block(rows, queries, members) if queries else self._thin_block(rows, members)
            )
            start = rows.stop
        return blocks

    def _queries(self, group: Group) -> int | None:
        rows = row_count(group)
        may_be_thin = len(self._groups) >= MIN_THIN_SEGMENTS
        return None if may_be_thin and rows <= MAX_THIN_ROWS else rows

    def _thin_block(self, rows: slice, members: list[tuple[Group, Group]]) -> Block:
        seen_by_row = [
            seen.slots
            for member in members
            for run, seen in zip(*member, strict=True)
            for _ in range(row_count([run]))
        ]
        lengths = np.array(list(map(len, seen_by_row)))
        positions = np.arange(lengths.max())
        visible = positions < lengths[:, None]
        slots = np.full(visible.shape, PADDING_SLOT)
        slots[visible] = list(chain.from_iterable(seen_by_row))
        distance = self._tensor(positions) - self.positions[rows, None, None]
        return Block(True, rows, self._tensor(slots), self._tensor(visible)[:, None], distance)

    def _block(self, rows: slice, queries: int, members: list[tuple[Group, Group]]) -> Block:
        # A slot that several hypotheses share is read once.
        positions_of = [
            {slot: position for run in attended for position, slot in enumerate(run.slots)}
            for _, attended in members
        ]
        width = max(map(len, positions_of))
        slots = np.full((len(members), width), PADDING_SLOT)
        positions = np.zeros_like(slots)
        visible = np.zeros((len(members), queries, width), dtype=bool)
        for index, (position_of, member) in enumerate(zip(positions_of, members, strict=True)):
            slots[index, : len(position_of)] = list(position_of)
            positions[index, : len(position_of)] = list(position_of.values())
            column_of = {slot: column for column, slot in enumerate(position_of)}
            row = 0
            for run, seen in zip(*member, strict=True):
                end = row + row_count([run])
                visible[index, row:end, [column_of[slot] for slot in seen.slots]] = True
                row = end
        distance = self._tensor(positions)[:, None, :] - self.positions[rows].view(-1, queries, 1)
        return Block(False, rows, self._tensor(slots), self._tensor(visible), distance)

    def _tensor(self, values: np.ndarray) -> Tensor:
        return torch.from_numpy(values).to(self._device)

"""Many lattices as one graph of tensors, on which policies are played exactly.

A *state* is a number of words read and of tokens written. An *offer* is a token that could be
written there. After a wrong token the game goes on along the path, its detour being paid for.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor

from simtrans.errors import SimtransError
from simtrans.policy.evidence import Evidence
from simtrans.policy.network import encode, encode_progress
from simtrans.training.lattice import Lattice
from simtrans.training.rewards import Costs

SKIPPED_SHARE = 0.5
"""A wait that leads out of the lattice is taken to save this share of the token's cost."""


@dataclass(frozen=True)
class Play:
    """What a policy does in each state [states, prices]."""

    writes: Tensor
    """The probability that it writes."""
    token_costs: Tensor
    """The mean cost of what it writes."""

    def mixed(self, other: Play, share: float) -> Play:
        """Follow `other` in that share of the steps."""
        writes = self.writes.lerp(other.writes, share)
        spent = (self.writes * self.token_costs).lerp(other.writes * other.token_costs, share)
        return Play(writes, spent / writes.clamp_min(1e-9))


@dataclass(frozen=True)
class Graph:
    """The last state is the end of every sentence."""

    starts: Tensor
    read: Tensor
    written: Tensor
    after_wait: Tensor
    after_write: Tensor
    wait_costs: Tensor
    """At a price of 1."""
    skip_costs: Tensor
    is_inner: Tensor
    """Whether there is something to write, and a wait stays within the lattice."""
    progress: Tensor
    """For each inner state."""
    offer_states: Tensor
    offer_actions: Tensor
    offer_costs: Tensor
    offers: Tensor

    def waiting(self, log_prices: Tensor) -> Tensor:
        return self.wait_costs[:, None] * log_prices.exp() + self.skip_costs[:, None]

    def play(self, costs: Tensor, writes: Tensor) -> Play:
        """From each offer's estimated cost, and whether it would be written [offers, prices]."""
        chosen = self.cheapest(costs)
        states = self.offer_states[chosen]
        play = Play(*writes.new_zeros(2, len(self.read), writes.shape[1], dtype=torch.float32))
        play.writes[states] = writes[chosen].float()
        play.token_costs[states] = self.offer_costs[chosen, None]
        return play

    def cheapest(self, costs: Tensor) -> Tensor:
        """One offer for each state that has any; the first among equals."""
        order = costs.argsort(stable=True)
        order = order[self.offer_states[order].argsort(stable=True)]
        states = self.offer_states[order]
        return order[states.diff(prepend=states[:1] - 1) != 0]

    def expert(self, log_prices: Tensor) -> Play:
        """The best play with hindsight, by dynamic programming."""
        play = self.play(self.offer_costs, torch.ones_like(self.offer_costs[:, None] + log_prices))
        self._sweep(play, log_prices, improve=True)
        return play

    def values(self, play: Play, log_prices: Tensor) -> Tensor:
        """The mean cost of all roll-outs from each state."""
        return self._sweep(play, log_prices, improve=False)

    def visits(self, play: Play) -> tuple[Tensor, Tensor]:
        """The share of roll-ins that pass each state, and that reach it with a new word."""
        visits = torch.zeros_like(play.writes)
        visits[self.starts] = 1.0
        by_writing = torch.zeros_like(visits)
        for level in self._levels:
            writing = visits[level] * play.writes[level]
            visits.index_add_(0, self.after_wait[level], visits[level] - writing)
            visits.index_add_(0, self.after_write[level], writing)
            by_writing.index_add_(0, self.after_write[level], writing)
        return visits, (visits - by_writing).clamp_min(0)

    def _sweep(self, play: Play, log_prices: Tensor, *, improve: bool) -> Tensor:
        """Value the states backwards. `improve` makes `play` wait where that is no dearer."""
        waiting, values = self.waiting(log_prices), torch.zeros_like(play.writes)
        for level in reversed(self._levels):
            wait = waiting[level] + values[self.after_wait[level]]
            write = play.token_costs[level] + values[self.after_write[level]]
            if improve:
                play.writes[level] *= write < wait
            values[level] = wait.lerp(write, play.writes[level])
        return values

    @cached_property
    def _levels(self) -> list[Tensor]:
        """Every action leads to a later level."""
        steps = (self.read + self.written)[:-1]
        return list(steps.argsort().split(steps.bincount().tolist()))


def build_graph(sentences: Iterable[tuple[Lattice, Costs]], device: torch.device) -> Graph:
    starts: list[int] = []
    states: list[tuple[int, int, int, int]] = []
    state_costs: list[tuple[float, float, bool]] = []
    offers: list[tuple[int, int]] = []
    offer_costs: list[float] = []
    offer_inputs, progress_inputs = [], []
    for lattice, costs in sentences:
        starts.append(len(states))
        detours = {(each.at, each.token): costs.detour(each) for each in lattice.detours}
        offered: list[Evidence] = []
        inner: list[Evidence] = []
        for read, row in enumerate(lattice.rows, 1):
            # A last state, beyond the views, can only wait.
            following = lattice.rows[read].first if read < len(lattice.rows) else None
            next_row = len(states) + len(row.views) + 1
            for at, evidence in enumerate([*lattice.evidence(read), None], row.first):
                candidates = evidence.candidates if evidence else {}
                own = [detours.get((at, token), 0.0) for token in candidates.values()]
                offers += [(len(states), action) for action in candidates]
                offer_costs += own
                leaves = following is not None and at < following
                after_wait = -1 if following is None else next_row + max(at - following, 0)
                skip_cost = SKIPPED_SHARE * next(iter(own), 1.0) if leaves else 0.0
                states.append((read, at, after_wait, len(states) + 1 if own else after_wait))
                state_costs.append((costs.wait(read, at), skip_cost, bool(own) and not leaves))
                if evidence and own:
                    offered.append(evidence)
                    inner += [evidence] * (not leaves)
        if inner:
            progress_inputs.append(encode_progress(inner, device))
        if offered:
            offer_inputs.append(encode(offered, device))
    if not progress_inputs:
        raise SimtransError("the translator gave no text for any unfinished sentence")
    columns = torch.tensor([*states, (0, 0, -1, -1)], device=device).T
    wait_costs, skip_costs, is_inner = torch.tensor([*state_costs, (0, 0, 0)], device=device).T
    offer_states, offer_actions = torch.tensor(offers, device=device).T
    return Graph(
        starts=torch.tensor(starts, device=device),
        read=columns[0],
        written=columns[1],
        after_wait=columns[2] % (len(states) + 1),
        after_write=columns[3] % (len(states) + 1),
        wait_costs=wait_costs,
        skip_costs=skip_costs,
        is_inner=is_inner.bool(),
        progress=torch.cat(progress_inputs),
        offer_states=offer_states,
        offer_actions=offer_actions,
        offer_costs=torch.tensor(offer_costs, device=device),
        offers=torch.cat(offer_inputs),
    )

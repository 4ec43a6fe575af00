"""An encoder-decoder transformer over packed rows. T5 and Marian differ only in its parts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from simtrans.translators.attention import Attend, Heads
from simtrans.translators.layout import Group, Layout
from simtrans.translators.linear import Linear
from simtrans.translators.slots import SlotPool

Function = Callable[[Tensor], Tensor]


@dataclass(frozen=True, slots=True)
class Sublayer:
    """`expand`, then attention or an activation, then `project`, inside a residual connection."""

    norm: Function
    expand: Linear
    project: Linear


@dataclass(frozen=True, slots=True)
class Layer:
    attention: Sublayer
    feed_forward: Sublayer
    cross_attention: Sublayer | None = None


@dataclass(frozen=True, slots=True)
class Stack:
    layers: list[Layer]
    embed: Callable[[Tensor, Tensor], Tensor]
    """Maps ids and positions to rows."""
    distance_bias: Function | None
    """Maps distances [...] to attention biases [..., heads]."""
    final_norm: Function


@dataclass
class Transformer:
    encoder: Stack
    decoder: Stack
    memory_projections: list[Linear]
    """For each decoder layer, the keys and values of the encoder's output."""
    head: Linear
    vocabulary_size: int
    activation: Function
    norm_first: bool
    heads: Heads
    device: torch.device

    def __post_init__(self) -> None:
        width = 2 * self.heads.count * self.heads.size
        depth = len(self.decoder.layers)
        self.source_pool = SlotPool(len(self.encoder.layers) + depth, width, self.device)
        self.target_pool = SlotPool(depth, width, self.device)

    def encode(self, sources: Sequence[Group]) -> None:
        """Fill the fresh slots of the sources."""
        layout = Layout(sources, self.device)
        attend = self.heads.plan(
            layout.blocks(sources), self.source_pool, self.encoder.distance_bias
        )
        rows = self.encoder.embed(layout.ids, layout.positions)
        for layer, store in zip(self.encoder.layers, self.source_pool.layers, strict=False):
            rows = self._attend_self(layer.attention, rows, store, layout, attend)
            rows = self._residual(layer.feed_forward, rows, self.activation)
        rows = self.encoder.final_norm(rows)
        for project, store in zip(self.memory_projections, self._memories(), strict=True):
            store.index_copy_(0, layout.slots, project(rows))

    def decode(self, targets: Sequence[Group], sources: Sequence[Group]) -> Tensor:
        """Fill the fresh slots of the targets; give each one's next logits [runs, vocabulary]."""
        layout = Layout(targets, self.device)
        attend = self.heads.plan(
            layout.blocks(targets), self.target_pool, self.decoder.distance_bias, causal=True
        )
        attend_source = self.heads.plan(layout.blocks(sources), self.source_pool)
        rows = self.decoder.embed(layout.ids, layout.positions)
        for layer, store, memory in zip(
            self.decoder.layers, self.target_pool.layers, self._memories(), strict=True
        ):
            assert layer.cross_attention
            rows = self._attend_self(layer.attention, rows, store, layout, attend)
            rows = self._attend_memory(layer.cross_attention, rows, memory, attend_source)
            rows = self._residual(layer.feed_forward, rows, self.activation)
        return self.head(self.decoder.final_norm(rows[layout.last_rows]))

    def _memories(self) -> list[Tensor]:
        return self.source_pool.layers[len(self.encoder.layers) :]

    def _residual(self, sublayer: Sublayer, rows: Tensor, mix: Function) -> Tensor:
        if self.norm_first:
            return sublayer.project(mix(sublayer.expand(sublayer.norm(rows)))).add_(rows)
        return sublayer.norm(sublayer.project(mix(sublayer.expand(rows))).add_(rows))

    def _attend_self(
        self, sublayer: Sublayer, rows: Tensor, store: Tensor, layout: Layout, attend: Attend
    ) -> Tensor:
        def mix(expanded: Tensor) -> Tensor:  # [rows, queries + keys + values]
            width = store.shape[1] // 2
            store.index_copy_(0, layout.slots, expanded[:, width:])
            return attend(expanded[:, :width], store)

        return self._residual(sublayer, rows, mix)

    def _attend_memory(
        self, sublayer: Sublayer, rows: Tensor, memory: Tensor, attend: Attend
    ) -> Tensor:
        return self._residual(sublayer, rows, lambda queries: attend(queries, memory))

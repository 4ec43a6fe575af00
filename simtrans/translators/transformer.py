"""An encoder-decoder transformer over packed rows. T5 and Marian differ only in its parts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from simtrans.translators.layout import Block, Group, Layout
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
    heads: int
    head_size: int
    attention_scale: float
    device: torch.device

    def __post_init__(self) -> None:
        width = 2 * self.heads * self.head_size
        depth = len(self.decoder.layers)
        self.source_pool = SlotPool(len(self.encoder.layers) + depth, width, self.device)
        self.target_pool = SlotPool(depth, width, self.device)

    def encode(self, sources: Sequence[Group]) -> None:
        """Fill the fresh slots of the sources."""
        layout = Layout(sources, self.device)
        masks = self._masks(layout.blocks(sources), self.encoder.distance_bias, causal=False)
        rows = self.encoder.embed(layout.ids, layout.positions)
        for layer, store in zip(self.encoder.layers, self.source_pool.layers, strict=False):
            rows = self._attend_self(layer.attention, rows, store, layout, masks)
            rows = self._residual(layer.feed_forward, rows, self.activation)
        rows = self.encoder.final_norm(rows)
        for project, store in zip(self.memory_projections, self._memories(), strict=True):
            store.index_copy_(0, layout.slots, project(rows))

    def decode(self, targets: Sequence[Group], sources: Sequence[Group]) -> Tensor:
        """Fill the fresh slots of the targets; give each one's next logits [runs, vocabulary]."""
        layout = Layout(targets, self.device)
        masks = self._masks(layout.blocks(targets), self.decoder.distance_bias, causal=True)
        cross_masks = self._masks(layout.blocks(sources), None, causal=False)
        rows = self.decoder.embed(layout.ids, layout.positions)
        for layer, store, memory in zip(
            self.decoder.layers, self.target_pool.layers, self._memories(), strict=True
        ):
            assert layer.cross_attention
            rows = self._attend_self(layer.attention, rows, store, layout, masks)
            rows = self._attend_memory(layer.cross_attention, rows, memory, cross_masks)
            rows = self._residual(layer.feed_forward, rows, self.activation)
        return self.head(self.decoder.final_norm(rows[layout.last_rows]))

    def _memories(self) -> list[Tensor]:
        return self.source_pool.layers[len(self.encoder.layers) :]

    def _residual(self, sublayer: Sublayer, rows: Tensor, mix: Function) -> Tensor:
        if self.norm_first:
            return sublayer.project(mix(sublayer.expand(sublayer.norm(rows)))).add_(rows)
        return sublayer.norm(sublayer.project(mix(sublayer.expand(rows))).add_(rows))

    def _attend_self(
        self,
        sublayer: Sublayer,
        rows: Tensor,
        store: Tensor,
        layout: Layout,
        masks: list[tuple[Block, Tensor]],
    ) -> Tensor:
        def mix(expanded: Tensor) -> Tensor:  # [rows, queries + keys + values]
            width = self.heads * self.head_size
            store.index_copy_(0, layout.slots, expanded[:, width:])
            return self._attend(expanded[:, :width], store, masks)

        return self._residual(sublayer, rows, mix)

    def _attend_memory(
        self, sublayer: Sublayer, rows: Tensor, memory: Tensor, masks: list[tuple[Block, Tensor]]
    ) -> Tensor:
        return self._residual(sublayer, rows, lambda queries: self._attend(queries, memory, masks))

    def _attend(self, queries: Tensor, store: Tensor, masks: list[tuple[Block, Tensor]]) -> Tensor:
        results = []
        for block, mask in masks:
            segments = len(mask)
            stored = store.index_select(0, block.slots)
            # Each becomes [segments, heads, tokens, head_size].
            keys, values = (
                stored.view(segments, -1, 2, self.heads, self.head_size)
                .permute(2, 0, 3, 1, 4)
                .unbind()
            )
            asking = queries[block.rows].view(segments, -1, self.heads, self.head_size)
            mixed = scaled_dot_product_attention(
                asking.transpose(1, 2), keys, values, mask, scale=self.attention_scale
            )
            results.append(mixed.transpose(1, 2).reshape(-1, queries.shape[1]))
        return results[0] if len(results) == 1 else torch.cat(results)

    def _masks(
        self, blocks: list[Block], distance_bias: Function | None, *, causal: bool
    ) -> list[tuple[Block, Tensor]]:
        masks = []
        for block in blocks:
            visible = block.visible & (block.distance <= 0) if causal else block.visible
            bias = distance_bias(block.distance).permute(0, 3, 1, 2) if distance_bias else 0.0
            masks.append((block, torch.where(visible[:, None], bias, -torch.inf).contiguous()))
        return masks

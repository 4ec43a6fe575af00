"""Attention from packed rows to the slots of a pool, planned once for all layers of a pass."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import embedding_bag, scaled_dot_product_attention

from simtrans.translators.layout import Block
from simtrans.translators.slots import SlotPool

warnings.filterwarnings("ignore", "Sparse CSR tensor support is in beta")

Attend = Callable[[Tensor, Tensor], Tensor]
"""Maps queries [rows, width] and a layer's store [slots, keys + values] to [rows, width]."""


@dataclass(frozen=True)
class Heads:
    count: int
    size: int
    scale: float

    def plan(
        self,
        blocks: list[Block],
        pool: SlotPool,
        distance_bias: Callable[[Tensor], Tensor] | None = None,
        *,
        causal: bool = False,
    ) -> Attend:
        parts = []
        for block in blocks:
            visible = block.visible & (block.distance <= 0) if causal else block.visible
            bias = distance_bias(block.distance).permute(0, 3, 1, 2) if distance_bias else 0.0
            mask = torch.where(visible[:, None], bias, -torch.inf).contiguous()
            if block.is_thin:
                parts.append((block.rows, self._in_place(block.slots, mask, pool)))
            else:
                parts.append((block.rows, self._gathered(block.slots, mask)))

        def attend_all(queries: Tensor, store: Tensor) -> Tensor:
            results = [attend(queries[rows], store) for rows, attend in parts]
            return results[0] if len(results) == 1 else torch.cat(results)

        return attend_all

    def _gathered(self, slots: Tensor, mask: Tensor) -> Attend:
        """Copies each segment's keys and values together, for dense products."""
        segments, flat_slots = len(slots), slots.flatten()

        def attend(queries: Tensor, store: Tensor) -> Tensor:
            stored = store.index_select(0, flat_slots).view(segments, -1, 2, self.count, self.size)
            # Each becomes [segments, heads, tokens, size].
            keys, values = stored.permute(2, 0, 3, 1, 4).unbind()
            asking = queries.view(segments, -1, self.count, self.size).transpose(1, 2)
            mixed = scaled_dot_product_attention(asking, keys, values, mask, scale=self.scale)
            return mixed.transpose(1, 2).reshape(-1, queries.shape[1])

        return attend

    def _in_place(self, slots: Tensor, mask: Tensor, pool: SlotPool) -> Attend:
        """Reads them where they lie. For a few rows a segment, that takes half the time."""
        scores = mask.expand(-1, self.count, -1, -1).flatten(0, 2).clone()  # [rows * heads, keys]
        is_seen = scores.isfinite()
        places = is_seen.flatten().nonzero()[:, 0]
        # A store is read as one vector for each slot, for keys or values, and for each head.
        heads = torch.arange(self.count, device=slots.device)[:, None]
        keys = (slots[:, None] * 2 * self.count + heads).flatten()[places]
        values = keys + self.count
        bounds = torch.cat([places.new_zeros(1), is_seen.sum(1).cumsum(0)])
        shape = len(scores), pool.layers[0].numel() // self.size
        biases = torch.sparse_csr_tensor(
            bounds, keys, scores.take(places), shape, check_invariants=False
        )

        def attend(queries: Tensor, store: Tensor) -> Tensor:
            asking, vectors = queries.reshape(-1, self.size), store.view(-1, self.size)
            products = torch.sparse.sampled_addmm(biases, asking, vectors.T, alpha=self.scale)
            weights = scores.put_(places, products.values()).softmax(dim=1).take(places)
            mixed = embedding_bag(
                values, vectors, bounds[:-1], mode="sum", per_sample_weights=weights
            )
            return mixed.view(len(queries), -1)

        return attend

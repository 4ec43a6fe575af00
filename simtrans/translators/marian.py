"""Takes the parts of a `Transformer` from transformers' Marian (the opus-mt models)."""

from typing import Any

import torch
from torch import Tensor

from simtrans.translators.attention import Heads
from simtrans.translators.linear import Linear, Packer
from simtrans.translators.transformer import Layer, Stack, Sublayer, Transformer


def convert_marian(model: Any, pack: Packer) -> Transformer:
    encoder, decoder = model.model.encoder, model.model.decoder

    def joined(*linears: Any) -> Linear:
        weight = torch.cat([linear.weight for linear in linears])
        return pack(weight, torch.cat([linear.bias for linear in linears]))

    def layer(module: Any) -> Layer:
        own = module.self_attn
        cross = getattr(module, "encoder_attn", None)
        return Layer(
            Sublayer(
                module.self_attn_layer_norm,
                joined(own.q_proj, own.k_proj, own.v_proj),
                joined(own.out_proj),
            ),
            Sublayer(module.final_layer_norm, joined(module.fc1), joined(module.fc2)),
            Sublayer(module.encoder_attn_layer_norm, joined(cross.q_proj), joined(cross.out_proj))
            if cross
            else None,
        )

    def stack(module: Any) -> Stack:
        embeddings, scale = module.embed_tokens.weight, module.embed_scale
        waves = module.embed_positions.weight

        def embed(ids: Tensor, positions: Tensor) -> Tensor:
            # Only a segment of very rare characters is this long; it should not fail its batch.
            rows: Tensor = embeddings[ids] * scale + waves[positions.clamp_max(len(waves) - 1)]
            return rows

        return Stack([layer(part) for part in module.layers], embed, None, lambda rows: rows)

    attention = decoder.layers[0].self_attn
    return Transformer(
        encoder=stack(encoder),
        decoder=stack(decoder),
        memory_projections=[
            joined(part.encoder_attn.k_proj, part.encoder_attn.v_proj) for part in decoder.layers
        ],
        head=pack(model.lm_head.weight, model.final_logits_bias[0]),
        vocabulary_size=len(model.lm_head.weight),
        activation=decoder.layers[0].activation_fn,
        norm_first=False,
        heads=Heads(attention.num_heads, attention.head_dim, scale=attention.head_dim**-0.5),
        device=model.device,
    )

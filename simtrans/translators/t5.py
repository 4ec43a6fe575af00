"""Takes the parts of a `Transformer` from transformers' T5."""

from typing import Any

import torch
from torch import Tensor

from simtrans.translators.attention import Heads
from simtrans.translators.linear import Linear, Packer
from simtrans.translators.transformer import Function, Layer, Stack, Sublayer, Transformer


def convert_t5(model: Any, pack: Packer) -> Transformer:
    config = model.config
    embeddings = model.shared.weight.clone()
    floor = embeddings.new_tensor((config.d_model * config.layer_norm_epsilon) ** 0.5)

    def normalise(rows: Tensor) -> Tensor:
        # RMS norm in three small kernels; its constant factor is in the weights that follow.
        return rows.div(torch.linalg.vector_norm(rows, dim=1, keepdim=True).hypot_(floor))

    def after_norm(norm: Any, *linears: Any, scale: float = 1.0) -> Linear:
        weight = torch.cat([linear.weight for linear in linears])
        return pack(weight.mul_(norm.weight * scale * config.d_model**0.5), None)

    def sublayer(norm: Any, inputs: list[Any], output: Any) -> Sublayer:
        return Sublayer(normalise, after_norm(norm, *inputs), pack(output.weight, None))

    def layer(block: Any) -> Layer:
        first, *middle, last = block.layer
        own, dense = first.SelfAttention, last.DenseReluDense
        inputs = [dense.wi_0, dense.wi_1] if config.is_gated_act else [dense.wi]
        crosses = [
            sublayer(part.layer_norm, [part.EncDecAttention.q], part.EncDecAttention.o)
            for part in middle
        ]
        return Layer(
            sublayer(first.layer_norm, [own.q, own.k, own.v], own.o),
            sublayer(last.layer_norm, inputs, dense.wo),
            *crosses,
        )

    def stack(module: Any) -> Stack:
        return Stack(
            [layer(block) for block in module.block],
            lambda ids, _positions: embeddings[ids],
            _distance_bias(module.block[0].layer[0].SelfAttention),
            normalise,
        )

    crosses = [block.layer[1].EncDecAttention for block in model.decoder.block]
    head_scale = config.d_model**-0.5 if config.scale_decoder_outputs else 1.0
    return Transformer(
        encoder=stack(model.encoder),
        decoder=stack(model.decoder),
        memory_projections=[
            after_norm(model.encoder.final_layer_norm, cross.k, cross.v) for cross in crosses
        ],
        head=after_norm(model.decoder.final_layer_norm, model.lm_head, scale=head_scale),
        vocabulary_size=len(model.lm_head.weight),
        activation=_activation(model),
        norm_first=True,
        heads=Heads(config.num_heads, config.d_kv, scale=1.0),
        device=model.device,
    )


def _distance_bias(attention: Any) -> Function:
    reach = attention.relative_attention_max_distance
    # One row gives the distances from 0 up, one column those from 0 down.
    square = attention.compute_bias(reach + 1, reach + 1)[0].permute(1, 2, 0)
    table = torch.cat([square[1:, 0].flip(0), square[0]])  # [2 * reach + 1, heads]
    return lambda distance: table[distance.clamp(-reach, reach) + reach]


def _activation(model: Any) -> Function:
    activate: Function = model.encoder.block[0].layer[-1].DenseReluDense.act
    if model.config.dense_act_fn == "gelu_new":
        activate = _gelu
    if not model.config.is_gated_act:
        return activate

    def gated(rows: Tensor) -> Tensor:
        gate, value = rows.chunk(2, dim=1)
        return activate(gate).mul_(value)

    return gated


def _gelu(rows: Tensor) -> Tensor:
    """The tanh form, written with a sigmoid, which takes half the time."""
    inner = torch.addcmul(rows, rows * rows, rows, value=0.044715)
    return inner.mul_(2 * (2 / torch.pi) ** 0.5).sigmoid_().mul_(rows)

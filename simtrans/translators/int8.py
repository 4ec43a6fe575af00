"""Eight-bit matrix products that keep the model's answers.

A few input channels of T5 are far larger than the rest and would take all of the eight bits.
One pass over a sample finds them, and half of their size is moved into the weights.
"""

import warnings
from collections.abc import Callable

import torch
from torch import Tensor

from simtrans.translators.linear import Linear, Packer, kernel
from simtrans.translators.slots import Run
from simtrans.translators.transformer import Transformer
from simtrans.translators.vocabulary import Vocabulary

_SAMPLE_SOURCE = (
    "Ich bin gestern mit dem Zug nach Ulm gefahren, weil Frau Weber am 3. Juni 2015 sagte: "
    '"Das kostet 5 Millionen Euro." Die Regierung hat den Vertrag nicht unterschrieben.'
)
_SAMPLE_TARGET = (
    "I went to Ulm by train yesterday, because Mrs Weber said on 3 June 2015: "
    '"That costs 5 million euros." The government has not signed the contract.'
)


def quantize(convert: Callable[[Packer], Transformer], vocabulary: Vocabulary) -> Transformer:
    sizes: list[Tensor] = []

    def measuring(weight: Tensor, bias: Tensor | None) -> Linear:
        size = torch.ones(weight.shape[1])
        sizes.append(size)

        def linear(rows: Tensor) -> Tensor:
            size.copy_(_channel_sizes(rows / _peaks(rows)))
            return torch.nn.functional.linear(rows, weight, bias)

        return linear

    _run_sample(convert(measuring), vocabulary)
    return convert(lambda weight, bias: _pack(weight, bias, sizes.pop(0)))


def _run_sample(model: Transformer, vocabulary: Vocabulary) -> None:
    ids = vocabulary.source_ids(_SAMPLE_SOURCE)
    source = Run(ids, model.source_pool.take(len(ids)), kept=0)
    model.encode([[source]])
    ids = vocabulary.target_ids(vocabulary.split(_SAMPLE_TARGET))
    slots = model.target_pool.take(len(ids))
    # One run for each prefix, so that every position reaches the output layer.
    prefixes = [Run(ids[: kept + 1], slots[: kept + 1], kept) for kept in range(len(ids))]
    model.decode([prefixes], [[source] * len(prefixes)])


def _pack(weight: Tensor, bias: Tensor | None, input_sizes: Tensor) -> Linear:
    # A channel that was quiet in the sample may not be so in use.
    input_sizes = input_sizes.clamp_min(input_sizes.median())
    smoothing = (_channel_sizes(weight) / input_sizes).sqrt()
    weight = weight / smoothing
    # Without VNNI, pairs of products are added in 16 bits, which 8-bit weights would overflow.
    largest = 127 if torch.cpu.get_capabilities().get("avx512_vnni") else 63
    scales = weight.amax(1).maximum(-weight.amin(1)).clamp_min(1e-12).double() / largest
    zeros = torch.zeros(len(scales), dtype=torch.long)
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        quantized = torch.quantize_per_channel(weight, scales, zeros, 0, torch.qint8)
    packed = torch.ops.quantized.linear_prepack(quantized, None)
    multiply = kernel(torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32)

    def linear(rows: Tensor) -> Tensor:
        rows = rows * smoothing
        # A scale for each row, so that no session's precision depends on its neighbours.
        peaks = _peaks(rows)
        product = multiply(rows.div_(peaks), 1 / 127, 128, packed).mul_(peaks)
        return product if bias is None else product.add_(bias)

    return linear


def _peaks(rows: Tensor) -> Tensor:
    return rows.abs().amax(dim=1, keepdim=True).clamp_min_(1e-12)


def _channel_sizes(rows: Tensor) -> Tensor:
    norms: Tensor = torch.linalg.vector_norm(rows, dim=0)
    return norms.div_(len(rows) ** 0.5).clamp_min_(1e-5)

"""Gradients through a model whose weights do not learn, with the engine's matrix products."""

from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from simtrans.translators.linear import Linear, fastest_precision, pack_linear


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, linear: Linear, transposed: Linear, inputs: Tensor) -> Tensor:
        context.transposed = transposed
        return _on_rows(linear, inputs)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[None, None, Tensor]:
        return None, None, _on_rows(context.transposed, *gradients)


def speed_up(model: Any) -> None:
    precision = fastest_precision(model.device, allow_int8=False)
    for module in model.modules():
        if isinstance(module, nn.Linear):
            linear = pack_linear(module.weight, module.bias, precision)
            transposed = pack_linear(module.weight.T.contiguous(), None, precision)
            module.forward = partial(_Product.apply, linear, transposed)  # type: ignore[method-assign]


def _on_rows(linear: Linear, inputs: Tensor) -> Tensor:
    return linear(inputs.flatten(0, -2).contiguous()).view(*inputs.shape[:-1], -1)

"""Matrix products, which are nearly all of the translator's time, in each precision."""

from collections.abc import Callable
from typing import Any, Literal

import torch
from torch import Tensor

Precision = Literal["float32", "bfloat16", "float16", "int8"]
Linear = Callable[[Tensor], Tensor]
"""Maps float32 [rows, inputs] to float32 [rows, outputs]."""
Packer = Callable[[Tensor, Tensor | None], Linear]
"""Makes a `Linear` from a weight and a bias."""


def fastest_precision(device: torch.device, *, allow_int8: bool) -> Precision:
    if device.type == "cuda":
        # Launching kernels takes the time, and a shorter number needs two more for each product.
        return "float32"
    processor = torch.cpu.get_capabilities()
    has_fbgemm = processor.get("avx2") and "fbgemm" in torch.backends.quantized.supported_engines
    # int8 beats bfloat16 on vector units, but its kernels leave AMX's matrix units idle.
    if has_fbgemm and allow_int8 and not processor.get("amx_bf16"):
        return "int8"
    if processor.get("avx512_bf16") and torch.ops.mkldnn._is_mkldnn_bf16_supported():
        return "bfloat16"
    return "float16" if has_fbgemm else "float32"


def pack_linear(weight: Tensor, bias: Tensor | None, precision: Precision) -> Linear:
    """Pack for any precision but int8, which needs calibration."""
    if precision == "float16":
        # Only the weights are halved; the arithmetic is float32.
        packed = torch.ops.quantized.linear_prepack_fp16(weight, bias)
        multiply = kernel(torch.ops.quantized.linear_dynamic_fp16)
        return lambda rows: multiply(rows, packed)
    dtype = torch.bfloat16 if precision == "bfloat16" else torch.float32
    weight = weight.to(dtype)
    bias = None if bias is None else bias.to(dtype)
    if _can_prepack(weight):
        packed = torch.ops.mkldnn._reorder_linear_weight(weight, 16)
        multiply = kernel(torch.ops.mkldnn._linear_pointwise)
        return lambda rows: multiply(rows.to(dtype), packed, bias, "none", [], "").float()
    return lambda rows: torch.nn.functional.linear(rows.to(dtype), weight, bias).float()


def kernel(operator: Any) -> Callable[..., Tensor]:
    """Without torch's Python wrapper, which inspects the arguments on every call."""
    function: Callable[..., Tensor] = operator.default._op
    return function


def _can_prepack(weight: Tensor) -> bool:
    if not (weight.is_cpu and torch.cpu.get_capabilities().get("avx2")):
        return False
    return torch.backends.mkldnn.is_available() and (
        weight.dtype == torch.float32 or torch.ops.mkldnn._is_mkldnn_bf16_supported()
    )

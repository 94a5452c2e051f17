"""Frozen linear layers, each in the form in which a CPU multiplies it fastest."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor
from torch.nn.functional import linear

Linear = Callable[[Tensor], Tensor]

_USUAL_ROWS = 512


def float_linear(weight: Tensor, bias: Tensor, dtype: torch.dtype) -> Linear:
    """It takes and gives `dtype`."""
    weight, bias = weight.to(dtype), bias.to(dtype)
    if dtype != torch.bfloat16 or not torch.cpu._is_avx512_bf16_supported():
        return partial(linear, weight=weight, bias=bias)
    # Otherwise oneDNN lays the weight out anew in every call.
    packed = torch.ops.mkldnn._reorder_linear_weight(weight, _USUAL_ROWS)
    return lambda rows: torch.ops.mkldnn._linear_pointwise(rows, packed, bias, "none", [], "")


def int8_linear(weight: Tensor, bias: Tensor, dtype: torch.dtype) -> Linear:
    """Weights with a scale for each output, times inputs with a scale for each row."""
    weight_steps, weight_scale = _quantise(weight)
    weight_scale, bias = weight_scale.flatten().to(dtype), bias.to(dtype)

    def apply(rows: Tensor) -> Tensor:
        steps, scale = _quantise(rows)
        products = torch._int_mm(steps, weight_steps.T).to(dtype).mul_(scale)
        return torch.addcmul(bias, products, weight_scale, out=products)

    return apply


def _quantise(rows: Tensor) -> tuple[Tensor, Tensor]:
    largest = torch.maximum(rows.amax(dim=1, keepdim=True), -rows.amin(dim=1, keepdim=True))
    scale = largest.clamp_min(1e-8) / 126  # bf16 may round a quotient up by one
    return (rows / scale).round_().to(torch.int8), scale

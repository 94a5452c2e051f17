"""A frozen linear layer, in the form in which a CPU multiplies it fastest."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import linear

Linear = Callable[[Tensor], Tensor]

_USUAL_ROWS = 512
_WEIGHT_STEPS = 63  # 7 bits: with more, AVX2's 16-bit sums of two products can overflow
_ZERO = 128
_TINY = 1e-12
_OUTLIERS = 16


def frozen_linear(weight: Tensor, bias: Tensor, dtype: torch.dtype) -> Linear:
    """It takes and gives `dtype`."""
    weight, bias = weight.to(dtype), bias.to(dtype)
    if dtype != torch.bfloat16 or not torch.cpu._is_avx512_bf16_supported():
        return partial(linear, weight=weight, bias=bias)
    # Otherwise oneDNN lays the weight out anew in every call.
    packed = torch.ops.mkldnn._reorder_linear_weight(weight, _USUAL_ROWS)
    return lambda rows: torch.ops.mkldnn._linear_pointwise(rows, packed, bias, "none", [], "")


def int8_linear(weight: Tensor, bias: Tensor, outliers: Tensor | None = None) -> Linear:
    """It takes and gives fp32, and multiplies in 8 bits, each row on a scale of its own.

    The input columns `outliers` stay in fp32: their size would leave the others few steps.
    """
    if outliers is not None:
        exact = weight[:, outliers].T.contiguous()
        rest = int8_linear(weight.index_fill(1, outliers, 0), bias)
        return lambda rows: rest(rows.index_fill(1, outliers, 0)).addmm_(rows[:, outliers], exact)
    scales = _step(weight, _WEIGHT_STEPS)
    steps = (weight / scales).round_().to(torch.int8)
    packed = torch.ops.onednn.qlinear_prepack(steps, [_USUAL_ROWS, weight.shape[1]])
    operand = (packed, scales.flatten(), torch.zeros(len(weight), dtype=torch.long), None)
    plain_output: tuple[object, ...] = (1.0, 0, torch.float32, "none", [], "")
    rounding = torch.tensor(_ZERO + 0.5)

    def apply(rows: Tensor) -> Tensor:
        step = _step(rows, _ZERO - 1)
        whole = torch.addcmul(rounding, rows, step.reciprocal()).to(torch.uint8)
        product = torch.ops.onednn.qlinear_pointwise(whole, 1.0, _ZERO, *operand, *plain_output)
        return torch.addcmul(bias, product, step, out=product)

    return apply


def _step(rows: Tensor, n_steps: int) -> Tensor:
    largest = torch.maximum(rows.amax(dim=1, keepdim=True), -rows.amin(dim=1, keepdim=True))
    return largest.clamp_(min=_TINY) / n_steps


def differentiable_int8_linear(weight: Tensor, bias: Tensor, outliers: Tensor) -> Linear:
    """As `int8_linear`, for rows in any shape, and their gradient passes back in 8 bits too.

    `outliers` are dimensions of the hidden states, which are on the weight's narrower side.
    """
    width = min(weight.shape)
    forward = int8_linear(weight, bias, outliers if weight.shape[1] == width else None)

    @cache
    def transposed() -> Linear:  # never needed below the lowest layer that is trained
        exact = outliers if len(weight) == width else None
        return int8_linear(weight.T.contiguous(), bias.new_zeros(weight.shape[1]), exact)

    return lambda rows: _Frozen.apply(rows.flatten(0, -2), forward, transposed).unflatten(
        0, rows.shape[:-1]
    )


class _Frozen(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any, rows: Tensor, forward: Linear, transposed: Callable[[], Linear]
    ) -> Tensor:
        context.transposed = transposed
        return forward(rows)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return context.transposed()(gradient.contiguous()), None, None


def outlier_dimensions(norm_biases: Sequence[Tensor]) -> Tensor:
    """The few dimensions of BERT's hidden states that are far larger than the rest."""
    return torch.stack(list(norm_biases)).abs().sum(dim=0).argsort(descending=True)[:_OUTLIERS]

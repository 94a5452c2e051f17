"""Linear layers in the form in which a CPU multiplies them fastest.

This is the only module that calls torch's private functions. Wherever a version or a build of
torch lacks one of them, the plain `torch.nn.functional.linear` runs in its place.
"""

import os
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import linear, pad

LinearMap = Callable[[Tensor], Tensor]

N_OUTLIERS = 16
"""A few dimensions of a transformer's hidden states are far larger than the rest."""

_USUAL_ROWS = 512
_INPUT_STEPS = 126  # a step that was rounded down to bf16 can make it 127
_ZERO_POINT = 128
_TINY = 1e-12
_FEWEST_PRODUCTS = 1 << 23  # below this, preparing oneDNN's kernel takes longer than it saves

# Training a pruned encoder takes more kernels than the 1,024 that oneDNN would keep.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "4096")


def pad_rows(rows: Tensor) -> Tensor:
    """With zeros, to one of a few lengths: at most 31 or an eighth more.

    oneDNN compiles a kernel for each new shape, which takes longer than most of our products.
    """
    step = max(32, 1 << len(rows).bit_length() >> 4)
    missing = -len(rows) % step
    return pad(rows, (0, 0) * (rows.ndim - 1) + (0, missing)) if missing else rows


def cpu_has_bf16() -> bool:
    return getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)()


def _cpu_has_vnni() -> bool:
    return getattr(torch.cpu, "_is_vnni_supported", lambda: False)()


def cpu_has_avx2() -> bool:
    return torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")


def _cpu_has_avx512() -> bool:
    return torch.backends.cpu.get_cpu_capability() == "AVX512"


def _uses_onednn(dtype: torch.dtype) -> bool:
    """Whether oneDNN can multiply in `dtype` here, and is the better choice.

    torch itself multiplies fp32 with MKL. That takes twice as long on AMD's processors with
    AVX-512, but is faster on those without.
    """
    if dtype == torch.int8:
        needed = ("qlinear_prepack", "qlinear_pointwise")
        return cpu_has_avx2() and all(hasattr(torch.ops.onednn, name) for name in needed)
    needed = ("_reorder_linear_weight", "_linear_pointwise")
    is_fast = {torch.bfloat16: cpu_has_bf16(), torch.float32: _cpu_has_avx512()}.get(dtype, False)
    return is_fast and cpu_has_avx2() and all(hasattr(torch.ops.mkldnn, n) for n in needed)


def activation_dtype(dtype: torch.dtype) -> torch.dtype:
    """What goes into and between matrices of `dtype`. In fp32, it would cost what int8 saves."""
    if dtype != torch.int8:
        return dtype
    return torch.bfloat16 if cpu_has_bf16() else torch.float32


def frozen_linear(
    weight: Tensor,
    bias: Tensor,
    dtype: torch.dtype,
    *,
    outliers: Tensor | None = None,
    differentiable: bool = False,
) -> LinearMap:
    """A map from [n_rows, n_in] to [n_rows, n_out] that takes and gives `activation_dtype`.

    `outliers` are the dimensions of the input that are not quantised. If `differentiable`,
    gradients pass back through the map in the same precision, which takes a second copy of the
    weight.
    """
    forward = _packed(weight, bias, dtype, outliers)
    if not differentiable:
        return forward
    no_bias, is_square = bias.new_zeros(weight.shape[1]), len(weight) == weight.shape[1]
    backward = _packed(weight.T.contiguous(), no_bias, dtype, outliers if is_square else None)
    return lambda rows: _FrozenProduct.apply(rows, forward, backward)


def _packed(weight: Tensor, bias: Tensor, dtype: torch.dtype, outliers: Tensor | None) -> LinearMap:
    """The weight is laid out once, here. `linear` would lay it out again in every call."""
    if dtype == torch.int8 and _uses_onednn(dtype):
        return _int8_linear(weight, bias.to(activation_dtype(dtype)), outliers)
    dtype = activation_dtype(dtype)
    weight, bias = weight.to(dtype), bias.to(dtype)
    if not _uses_onednn(dtype):
        return partial(linear, weight=weight, bias=bias)
    packed = torch.ops.mkldnn._reorder_linear_weight(weight, _USUAL_ROWS)
    return lambda rows: _onednn_linear(rows, packed, bias)


def _onednn_linear(rows: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    return torch.ops.mkldnn._linear_pointwise(rows, weight, bias, "none", [], "")


def _int8_linear(weight: Tensor, bias: Tensor, outliers: Tensor | None = None) -> LinearMap:
    """Quantises each row of the input on a scale of its own.

    The input columns `outliers` are not quantised: their size would leave the others few steps.
    """
    if outliers is not None:
        exact = weight[:, outliers].T.contiguous().to(bias.dtype)
        rest = _int8_linear(weight.index_fill(1, outliers, 0), bias)
        return lambda rows: rest(rows.index_fill(1, outliers, 0)).addmm_(rows[:, outliers], exact)
    # Processors that lack VNNI add two products in 16 bits, which 8-bit weights can overflow.
    scales = _step_size(weight, 127 if _cpu_has_vnni() else 63)
    steps = (weight / scales).round_().to(torch.int8)
    packed = torch.ops.onednn.qlinear_prepack(steps, [_USUAL_ROWS, weight.shape[1]])
    operand = (packed, scales.flatten(), torch.zeros(len(weight), dtype=torch.long), None)
    plain_output: tuple[object, ...] = (1.0, 0, bias.dtype, "none", [], "")

    def apply(rows: Tensor) -> Tensor:
        step = _step_size(rows, _INPUT_STEPS)
        # torch converts to int8 several times as fast as to uint8, which oneDNN needs.
        signed = (rows / step).round_().to(torch.int8)
        whole = signed.view(torch.uint8).bitwise_xor_(_ZERO_POINT)
        product = torch.ops.onednn.qlinear_pointwise(
            whole, 1.0, _ZERO_POINT, *operand, *plain_output
        )
        return torch.addcmul(bias, product, step, out=product)

    return apply


def _step_size(rows: Tensor, n_steps: int) -> Tensor:
    if rows.dtype == torch.bfloat16:  # without the sign, its bits are ordered as integers
        largest = (rows.view(torch.int16) & 0x7FFF).amax(dim=1, keepdim=True).view(rows.dtype)
    else:
        largest = torch.maximum(rows.amax(dim=1, keepdim=True), -rows.amin(dim=1, keepdim=True))
    return largest.clamp_(min=_TINY) / n_steps


class _FrozenProduct(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, rows: Tensor, forward: LinearMap, backward: LinearMap) -> Tensor:
        context.transposed = backward
        return forward(rows)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return context.transposed(gradient.contiguous()), None, None


def fast_linear(input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`linear`, for weights that train. With AVX-512, oneDNN gets the large products in fp32."""
    is_large = input.numel() * len(weight) >= _FEWEST_PRODUCTS
    if is_large and input.is_cpu and input.dtype == torch.float32 and _uses_onednn(input.dtype):
        rows = input.flatten(0, -2)
        product = _Product.apply(pad_rows(rows), weight, bias)
        return product[: len(rows)].unflatten(0, input.shape[:-1])
    return linear(input, weight, bias)


class Linear(nn.Linear):
    def forward(self, input: Tensor) -> Tensor:
        return fast_linear(input, self.weight, self.bias)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, rows: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        context.save_for_backward(rows, weight)
        return _onednn_linear(rows, weight, bias)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        rows, weight = context.saved_tensors
        of_rows, of_weight, of_bias = context.needs_input_grad
        return (
            _onednn_linear(gradient, weight.T) if of_rows else None,
            _onednn_linear(gradient.T, rows.T) if of_weight else None,
            gradient.sum(dim=0) if of_bias else None,
        )

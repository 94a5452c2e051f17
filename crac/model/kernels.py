"""A frozen linear layer, in the form in which a CPU multiplies it fastest."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor
from torch.nn.functional import linear

Linear = Callable[[Tensor], Tensor]

_USUAL_ROWS = 512


def frozen_linear(weight: Tensor, bias: Tensor, dtype: torch.dtype) -> Linear:
    """It takes and gives `dtype`."""
    weight, bias = weight.to(dtype), bias.to(dtype)
    if dtype != torch.bfloat16 or not torch.cpu._is_avx512_bf16_supported():
        return partial(linear, weight=weight, bias=bias)
    # Otherwise oneDNN lays the weight out anew in every call.
    packed = torch.ops.mkldnn._reorder_linear_weight(weight, _USUAL_ROWS)
    return lambda rows: torch.ops.mkldnn._linear_pointwise(rows, packed, bias, "none", [], "")

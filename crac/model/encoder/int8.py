"""int8 on a CPU for the linear layers of any transformer. `CpuTransformer` does BERT's faster."""

from collections.abc import Callable, Collection, Mapping
from contextlib import ExitStack
from functools import partial

import torch
from torch import Tensor, nn

from crac.model.kernels import N_OUTLIERS, LinearMap, activation_dtype, frozen_linear


class Int8Layers:
    """Stands in for the `forward` of frozen layers, which keep their weights in fp32."""

    def __init__(
        self, layers: Mapping[str, nn.Linear], probe: Callable[[], object], *, differentiable: bool
    ) -> None:
        """`probe` runs the transformer once, which shows the dimensions that are outliers."""
        self._layers, self._differentiable = layers, differentiable
        self._outliers: dict[nn.Module, Tensor] = {}
        with ExitStack() as hooks, torch.no_grad():
            for layer in layers.values():
                if layer.in_features <= layer.out_features:
                    hooks.enter_context(layer.register_forward_pre_hook(self._find_outliers))
            probe()
        self.pack({f"{name}.weight" for name in layers})

    def _find_outliers(self, layer: nn.Module, inputs: tuple[Tensor]) -> None:
        sizes = inputs[0].flatten(0, -2).abs().amax(dim=0)
        self._outliers[layer] = sizes.argsort(descending=True)[:N_OUTLIERS]

    def pack(self, weights: Collection[str]) -> None:
        """Quantise the layers that have any of these weights."""
        for name, layer in self._layers.items():
            if f"{name}.weight" in weights or f"{name}.bias" in weights:
                weight = layer.weight.detach()
                bias = weight.new_zeros(len(weight)) if layer.bias is None else layer.bias.detach()
                packed = frozen_linear(
                    weight,
                    bias,
                    torch.int8,
                    outliers=self._outliers.get(layer),
                    differentiable=self._differentiable,
                )
                vars(layer)["forward"] = partial(_forward, packed)

    def restore(self) -> None:
        for layer in self._layers.values():
            vars(layer).pop("forward", None)


def _forward(packed: LinearMap, input: Tensor) -> Tensor:
    rows = input.flatten(0, -2).to(activation_dtype(torch.int8))
    return packed(rows).to(input.dtype).unflatten(0, input.shape[:-1])

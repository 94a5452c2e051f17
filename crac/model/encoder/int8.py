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
        self,
        layers: Mapping[str, nn.Linear],
        width: int,
        probe: Callable[[], object],
        *,
        differentiable: bool,
    ) -> None:
        """`probe` runs the transformer once, to show the outliers among its `width` dimensions."""
        self._layers, self._differentiable = layers, differentiable
        self._outliers: dict[str, Tensor] = {}
        with ExitStack() as hooks, torch.no_grad():
            for name, layer in layers.items():
                if layer.in_features == width:
                    hook = partial(self._find_outliers, name)
                    hooks.enter_context(layer.register_forward_pre_hook(hook))
            probe()
        self.pack({f"{name}.weight" for name in layers})

    def _find_outliers(self, name: str, layer: nn.Module, inputs: tuple[Tensor]) -> None:
        sizes = inputs[0].flatten(0, -2).abs().amax(dim=0)
        self._outliers[name] = sizes.argsort(descending=True)[:N_OUTLIERS]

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
                    outliers=self._outliers.get(name),
                    differentiable=self._differentiable,
                )
                vars(layer)["forward"] = partial(_forward, packed)

    def move_to(self, layers: Mapping[str, nn.Linear]) -> None:
        """To layers that have the same names and weights."""
        for name, layer in layers.items():
            vars(layer)["forward"] = self._layers[name].forward
        self._layers = layers

    def restore(self) -> None:
        for layer in self._layers.values():
            vars(layer).pop("forward", None)


def _forward(packed: LinearMap, input: Tensor) -> Tensor:
    rows = input.flatten(0, -2).to(activation_dtype(torch.int8))
    return packed(rows).to(input.dtype).unflatten(0, input.shape[:-1])

"""A pruned encoder: the rows and columns of the pretrained weights that belong to its kept units.

A unit is an attention head or a neuron of a feed-forward network. A model's deltas have the shapes
of the pruned weights.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import cast

import torch
from torch import Tensor, nn

from crac.errors import InputError
from crac.model.config import EncoderConfig
from crac.model.encoder.families import family_of
from crac.model.encoder.pretrained import CONFIG, Layout, Pretrained

Slices = Mapping[str, tuple[int, Tensor]]
"""By a weight's name, the dimension that is cut and the indices that stay."""


@dataclass(frozen=True)
class Units:
    """The heads, or the neurons, of one layer."""

    inputs: tuple[str, ...]
    """The linear modules that have `width` rows for each unit."""
    output: str
    """The one that has as many columns."""
    width: int
    kept: list[int]
    """Their numbers in the pretrained layer."""


def slices_of(sublayers: Iterable[Units]) -> Slices:
    slices: dict[str, tuple[int, Tensor]] = {}
    for units in sublayers:
        indices = torch.tensor(units.kept)[:, None] * units.width + torch.arange(units.width)
        rows = [f"{module}.{part}" for module in units.inputs for part in ("weight", "bias")]
        dims = dict.fromkeys(rows, 0) | {f"{units.output}.weight": 1}
        slices |= {name: (dim, indices.flatten()) for name, dim in dims.items()}
    return slices


def units_of(config: EncoderConfig, layout: Layout) -> list[Units]:
    """Those of each sublayer, in the order in which they run."""
    n_heads, n_neurons = layout["num_attention_heads"], layout["intermediate_size"]
    whole = list(range(n_heads)), list(range(n_neurons))
    kept = [layer.numbers() for layer in config.kept]
    units = []
    for number, (heads, neurons) in enumerate(kept or [whole] * n_layers_of(config, layout)):
        layer, width = f"encoder.layer.{number}", layout["hidden_size"] // n_heads
        qkv = tuple(f"{layer}.attention.self.{part}" for part in ("query", "key", "value"))
        units += [
            Units(qkv, f"{layer}.attention.output.dense", width, heads),
            Units((f"{layer}.intermediate.dense",), f"{layer}.output.dense", 1, neurons),
        ]
    return units


def kept_slices(config: EncoderConfig, files: Pretrained) -> Slices:
    """An encoder that is whole has none."""
    if not config.kept:
        return {}
    if not _fits(config, files.layout):
        cause = "lacks the layers, heads or neurons that the model's encoder.kept names"
        raise InputError(files.folder / CONFIG, None, cause)
    return slices_of(units_of(config, files.layout))


def prune_modules(transformer: nn.Module, kept: Slices) -> None:
    """In a model of transformers, whose own `prune_heads` knows no neurons."""
    for name, cut in kept.items():
        path, _, part = name.rpartition(".")
        linear = cast(nn.Linear, transformer.get_submodule(path))
        setattr(linear, part, nn.Parameter(linear.get_parameter(part).index_select(*cut)))
        linear.out_features, linear.in_features = linear.get_parameter("weight").shape
        if name.endswith(".query.weight"):
            attention = vars(transformer.get_submodule(path.removesuffix(".query")))
            attention["all_head_size"] = size = len(cut[1])
            attention["num_attention_heads"] = size // attention["attention_head_size"]


def _fits(config: EncoderConfig, layout: Layout) -> bool:
    return (
        family_of(layout["model_type"]).has_bert_layers
        and len(config.kept) == n_layers_of(config, layout)
        and all(
            heads[-1] < layout.get("num_attention_heads", 0)
            and neurons[-1] < layout.get("intermediate_size", 0)
            for heads, neurons in (layer.numbers() for layer in config.kept)
        )
    )


def n_layers_of(config: EncoderConfig, layout: Layout) -> int:
    return config.layers or layout["num_hidden_layers"]

"""BERT's layers, written for a CPU: weights are packed once, and windows lie end to end.

They compute what transformers, peft's LoRA and the adapters library's bottlenecks do. Prediction
and training both use them. The pretrained matrices are frozen, so only LoRA and adapters train.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import gelu, layer_norm, linear, scaled_dot_product_attention

from crac.model.encoder.families import family_of
from crac.model.encoder.stored_rows import StoredRows
from crac.model.features.columns import Ints
from crac.model.kernels import (
    N_OUTLIERS,
    LinearMap,
    activation_dtype,
    fast_linear,
    frozen_linear,
    pad_rows,
)

Weights = Mapping[str, Tensor]
"""Under the names that transformers gives them."""

WORD_EMBEDDINGS = "embeddings.word_embeddings.weight"

_SCORES_AT_ONCE = 1 << 19  # attention scores that stay in the processor's cache
_PARTS = ("weight", "bias")


def has_plain_bert_layers(config: Mapping[str, Any]) -> bool:
    """`config` is the pretrained model's config.json."""
    return (
        family_of(config["model_type"]).has_bert_layers
        and config["hidden_act"] == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
    )


@dataclass(frozen=True)
class Sublayer:
    """Attention or a feed-forward network. It gives `norm(hidden + output(activations))`."""

    activations: Callable[[Tensor, list[int]], Tensor]
    """Of its attention heads or its neurons, from the hidden states and the windows' lengths."""
    output: LinearMap
    norm: LinearMap


class CpuTransformer:
    """Hidden states are [n_pieces, width] in fp32, of windows that lie one after another."""

    def __init__(
        self,
        config: Mapping[str, Any],
        weights: Weights,
        dtype: torch.dtype,
        *,
        n_layers: int,
        first_trained: int | None = None,
        lora: Weights | None = None,
        pieces: StoredRows | None = None,
    ) -> None:
        """Gradients can pass back to the layer `first_trained`.

        `lora` has factors under `NAME:up` and `NAME:down`, which are read anew in every pass.
        `pieces` stands in for the word embeddings of `weights`.
        """
        self._pieces = pieces or weights[WORD_EMBEDDINGS]
        skipped = family_of(config["model_type"]).first_position(config.get("pad_token_id"))
        self.positions = (
            weights["embeddings.position_embeddings.weight"][skipped:]
            + weights["embeddings.token_type_embeddings.weight"][0]
        )
        self._norm = _layer_norm(weights, "embeddings", config)
        outliers = _outlier_dimensions(weights) if dtype == torch.int8 else None
        self.layers = [
            _Layer(
                f"encoder.layer.{number}",
                config,
                weights,
                dtype,
                outliers=outliers,
                differentiable=first_trained is not None and number >= first_trained,
                lora=lora or {},
            )
            for number in range(n_layers)
        ]

    @property
    def sublayers(self) -> list[Sublayer]:
        return [part for layer in self.layers for part in (layer.attention, layer.feed_forward)]

    def use_adapter(self, state: Weights) -> None:
        """Switch to an adapter, whose keys are as in `Bottlenecks.state`, or with `{}` to none."""
        for layer in self.layers:
            layer.use_adapter(state)

    def embed(self, windows: Sequence[Ints]) -> Tensor:
        """The windows have their opening and closing tokens."""
        ids = np.concatenate(windows).astype(np.int64)
        positions = np.concatenate([np.arange(len(window)) for window in windows])
        return self._norm(self._pieces[ids] + self.positions[positions])

    def run(self, hidden: Tensor, lengths: list[int], layers: slice = slice(None)) -> Tensor:
        hidden = pad_rows(hidden)
        for layer in self.layers[layers]:
            hidden = layer(hidden, lengths)
        return hidden[: sum(lengths)]


class _Layer:
    def __init__(
        self,
        name: str,
        config: Mapping[str, Any],
        weights: Weights,
        dtype: torch.dtype,
        *,
        outliers: Tensor | None,
        differentiable: bool,
        lora: Weights,
    ) -> None:
        self._name, self._dtype = name, activation_dtype(dtype)

        def project(*modules: str, outliers: Tensor | None) -> LinearMap:
            """Several modules that share their input are multiplied as one matrix."""
            paths = [f"{name}.{module}" for module in modules]
            weight, bias = (_concatenate([weights[f"{p}.{k}"] for p in paths]) for k in _PARTS)
            frozen = frozen_linear(
                weight, bias, dtype, outliers=outliers, differentiable=differentiable
            )
            if f"{paths[0]}.weight:up" not in lora:
                return frozen
            ups, downs = ([lora[f"{p}.weight:{k}"] for p in paths] for k in ("up", "down"))
            return partial(_with_lora, frozen, ups, downs, self._dtype)

        qkv = project(
            *(f"attention.self.{p}" for p in ("query", "key", "value")), outliers=outliers
        )
        head_width = config["hidden_size"] // config["num_attention_heads"]
        self.attention = Sublayer(
            partial(_attention_heads, qkv, head_width, self._dtype),
            project("attention.output.dense", outliers=None),
            _layer_norm(weights, f"{name}.attention.output", config),
        )
        self.feed_forward = Sublayer(
            partial(_neurons, project("intermediate.dense", outliers=outliers), self._dtype),
            project("output.dense", outliers=None),
            _layer_norm(weights, f"{name}.output", config),
        )
        self._adapter: list[Tensor] = []

    def use_adapter(self, state: Weights) -> None:
        prefix = f"{self._name}.output.adapters.adapter"
        keys = [f"{prefix}_{module}.{part}" for module in ("down.0", "up") for part in _PARTS]
        self._adapter = [state[key] for key in keys] if keys[0] in state else []

    def __call__(self, hidden: Tensor, lengths: list[int]) -> Tensor:
        first, second = self.attention, self.feed_forward
        hidden = first.norm(first.output(first.activations(hidden, lengths)).float().add_(hidden))
        hidden = second.output(second.activations(hidden, lengths)).float().add_(hidden)
        if self._adapter:
            down, down_bias, up, up_bias = (tensor.to(self._dtype) for tensor in self._adapter)
            bottleneck = linear(second.norm(hidden).to(self._dtype), down, down_bias).relu()
            hidden = linear(bottleneck, up, up_bias).float().add_(hidden)
        return second.norm(hidden)


def _attention_heads(
    project: LinearMap, head_width: int, dtype: torch.dtype, hidden: Tensor, lengths: list[int]
) -> Tensor:
    qkv = project(hidden.to(dtype)).unflatten(1, (3, -1, head_width))
    if len(lengths) == 1:
        return _attend(qkv, lengths[0])
    *windows, padding = qkv.split([*lengths, len(qkv) - sum(lengths)])
    attended = [_attend(pad_rows(window), len(window))[: len(window)] for window in windows]
    return torch.cat([*attended, padding[:, 0].flatten(1)])


def _neurons(project: LinearMap, dtype: torch.dtype, hidden: Tensor, lengths: list[int]) -> Tensor:
    return gelu(project(hidden.to(dtype)))


def _attend(qkv: Tensor, length: int) -> Tensor:
    """Self-attention in one window, from [n_rows, 3, n_heads, head_width] to [n_rows, width].

    The rows past `length` are padding, and none attends to them.
    """
    if qkv.dtype == torch.float32:
        query, key, value = (part.transpose(0, 1)[None] for part in qkv.unbind(1))
        attended = scaled_dot_product_attention(query, key[:, :, :length], value[:, :, :length])
        return attended[0].transpose(0, 1).flatten(1)
    # In 16 bits, a few heads at a time are faster than the fused kernel.
    query, key, value = qkv.permute(1, 2, 0, 3).contiguous()  # each [n_heads, length, head_width]
    query = query * query.shape[2] ** -0.5
    step = max(torch.get_num_threads() * _SCORES_AT_ONCE // len(qkv) ** 2, 1)
    outputs = []
    for q, k, v in zip(query.split(step), key.split(step), value.split(step), strict=True):
        scores = q @ k.mT
        scores.detach()[:, :, length:] = -torch.inf  # softmax gives them no gradient
        outputs.append((scores.softmax(dim=2) @ v).transpose(0, 1))
    return torch.cat(outputs, dim=1).flatten(1)


def _concatenate(tensors: list[Tensor]) -> Tensor:
    return tensors[0] if len(tensors) == 1 else torch.cat(tensors)


def _with_lora(
    frozen: LinearMap, ups: list[Tensor], downs: list[Tensor], dtype: torch.dtype, rows: Tensor
) -> Tensor:
    """Each pair of factors changes its own share of the output's columns."""
    up = ups[0] if len(ups) == 1 else torch.block_diag(*ups)
    low_rank = fast_linear(rows.to(dtype), _concatenate(downs).to(dtype))
    return frozen(rows).add_(fast_linear(low_rank, up.to(dtype)))


def _layer_norm(weights: Weights, module: str, config: Mapping[str, Any]) -> LinearMap:
    weight, bias = (weights[f"{module}.LayerNorm.{part}"] for part in _PARTS)
    epsilon = config["layer_norm_eps"]
    return partial(layer_norm, normalized_shape=weight.shape, weight=weight, bias=bias, eps=epsilon)


def _outlier_dimensions(weights: Weights) -> Tensor:
    """The few dimensions of BERT's hidden states that are far larger than the rest."""
    biases = [weights[name] for name in weights if name.endswith("output.LayerNorm.bias")]
    return torch.stack(biases).abs().sum(dim=0).argsort(descending=True)[:N_OUTLIERS]

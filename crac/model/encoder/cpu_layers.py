"""BERT's layers, written for a CPU: weights are packed once, and windows need no padding.

They compute what transformers, peft's LoRA and the adapters library's bottlenecks do. Prediction
and training both use them. The pretrained matrices are frozen, so only LoRA and adapters train.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import gelu, layer_norm, linear, scaled_dot_product_attention

from crac.model.encoder.families import family_of
from crac.model.encoder.stored_rows import StoredRows
from crac.model.features.columns import Ints
from crac.model.kernels import N_OUTLIERS, LinearMap, activation_dtype, fast_linear, frozen_linear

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
        for layer in self.layers[layers]:
            hidden = layer(hidden, lengths)
        return hidden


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
        self._n_heads = config["num_attention_heads"]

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

        parts = (f"attention.self.{part}" for part in ("query", "key", "value"))
        self._qkv = project(*parts, outliers=outliers)
        self._attention_output = project("attention.output.dense", outliers=None)
        self._intermediate = project("intermediate.dense", outliers=outliers)
        self._output = project("output.dense", outliers=None)
        self._attention_norm = _layer_norm(weights, f"{name}.attention.output", config)
        self._output_norm = _layer_norm(weights, f"{name}.output", config)
        self._adapter: list[Tensor] = []

    def use_adapter(self, state: Weights) -> None:
        prefix = f"{self._name}.output.adapters.adapter"
        keys = [f"{prefix}_{module}.{part}" for module in ("down.0", "up") for part in _PARTS]
        self._adapter = [state[key] for key in keys] if keys[0] in state else []

    def __call__(self, hidden: Tensor, lengths: list[int]) -> Tensor:
        qkv = self._qkv(hidden.to(self._dtype)).unflatten(1, (3, self._n_heads, -1))
        windows = qkv.split(lengths) if len(lengths) > 1 else [qkv]
        attended = _concatenate([_attend(window) for window in windows])
        hidden = self._attention_norm(hidden + self._attention_output(attended))
        hidden = hidden + self._output(gelu(self._intermediate(hidden.to(self._dtype))))
        if self._adapter:
            down, down_bias, up, up_bias = (tensor.to(self._dtype) for tensor in self._adapter)
            bottleneck = linear(self._output_norm(hidden).to(self._dtype), down, down_bias).relu()
            hidden = hidden + linear(bottleneck, up, up_bias)
        return self._output_norm(hidden)


def _attend(qkv: Tensor) -> Tensor:
    """Self-attention in one window, from [length, 3, n_heads, head_width] to [length, width]."""
    if qkv.dtype == torch.float32:
        query, key, value = (part.transpose(0, 1)[None] for part in qkv.unbind(1))
        return scaled_dot_product_attention(query, key, value)[0].transpose(0, 1).flatten(1)
    # In 16 bits, a few heads at a time are faster than the fused kernel.
    query, key, value = qkv.permute(1, 2, 0, 3).contiguous()  # each [n_heads, length, head_width]
    query = query * query.shape[2] ** -0.5
    step = max(torch.get_num_threads() * _SCORES_AT_ONCE // len(qkv) ** 2, 1)
    heads = zip(query.split(step), key.split(step), value.split(step), strict=True)
    outputs = [((q @ k.mT).softmax(dim=2) @ v).transpose(0, 1) for q, k, v in heads]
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

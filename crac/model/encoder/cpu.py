"""BERT and XLM-R for prediction on a CPU, straight from the weight file.

It computes what `Encoder` and `Bottlenecks` do, but opens without importing transformers, reads
only the embeddings that the text uses, and runs windows end to end with no padding.
"""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.functional import gelu, layer_norm

from crac.model.config import AdapterLayout, EncoderConfig
from crac.model.delta import WeightDelta, apply_delta
from crac.model.encoder.kernels import Linear, frozen_linear, int8_linear, outlier_dimensions
from crac.model.encoder.transformer import (
    BERT_FAMILY,
    first_position,
    pool_segments,
    weight_fingerprint,
)
from crac.model.features.columns import Ints
from crac.model.features.pieces import Splitter
from crac.model.features.windows import Segment
from crac.model.hardware import floating

_PIECES_AT_ONCE = 512
_SCORES_AT_ONCE = 1 << 19  # attention scores that stay in the processor's cache


def can_run_on_cpu(folder: Path) -> bool:
    if not all((folder / name).is_file() for name in ("model.safetensors", "tokenizer.json")):
        return False
    layout = json.loads((folder / "config.json").read_bytes())
    return (
        layout["model_type"] in BERT_FAMILY
        and layout["hidden_act"] == "gelu"
        and layout.get("position_embedding_type", "absolute") == "absolute"
    )


class _Weights:
    """The pretrained file plus a model's difference, under the names that transformers gives."""

    def __init__(self, path: Path, difference: WeightDelta) -> None:
        self._file, self._difference = safe_open(path, "pt"), difference
        self._keys = {}
        for key in self._file.keys():  # noqa: SIM118
            name = key.removeprefix("bert.").removeprefix("roberta.")
            self._keys[name.replace(".gamma", ".weight").replace(".beta", ".bias")] = key

    def pretrained(self, name: str) -> Tensor:
        return self._file.get_tensor(self._keys[name]).float()

    def __getitem__(self, name: str) -> Tensor:
        if any(key.startswith(name) for key in self._difference):
            return apply_delta(self.pretrained(name), name, self._difference)
        return self.pretrained(name)

    def pair(self, module: str) -> tuple[Tensor, Tensor]:
        return self[f"{module}.weight"], self[f"{module}.bias"]

    @cached_property
    def outliers(self) -> Tensor:
        return outlier_dimensions(
            [self[name] for name in self._keys if name.endswith("output.LayerNorm.bias")]
        )

    def norm(self, module: str, epsilon: float) -> Linear:
        weight, bias = self.pair(f"{module}.LayerNorm")
        return partial(
            layer_norm, normalized_shape=weight.shape, weight=weight, bias=bias, eps=epsilon
        )


class _Layer:
    def __init__(self, weights: _Weights, name: str, layout: dict, dtype: torch.dtype) -> None:
        self.name, self._dtype, self._n_heads = name, floating(dtype), layout["num_attention_heads"]
        make: Callable[[Tensor, Tensor], Linear]
        make = on_hidden = partial(frozen_linear, dtype=dtype)
        if dtype == torch.int8:
            make, on_hidden = int8_linear, partial(int8_linear, outliers=weights.outliers)
        query, key, value = (
            weights.pair(f"{name}.attention.self.{part}") for part in ("query", "key", "value")
        )
        scale = (layout["hidden_size"] / self._n_heads) ** -0.5
        self._qkv = on_hidden(*(torch.cat([query[i] * scale, key[i], value[i]]) for i in (0, 1)))
        self._mix = make(*weights.pair(f"{name}.attention.output.dense"))
        self._widen = on_hidden(*weights.pair(f"{name}.intermediate.dense"))
        self._narrow = make(*weights.pair(f"{name}.output.dense"))
        self._first_norm = weights.norm(f"{name}.attention.output", layout["layer_norm_eps"])
        self._last_norm = weights.norm(f"{name}.output", layout["layer_norm_eps"])
        self.adapter: tuple[Linear, Linear] | None = None

    def __call__(self, hidden: Tensor, lengths: list[int]) -> Tensor:
        """[n_pieces, width] in fp32, of windows that lie one after another."""
        qkv = self._qkv(hidden.to(self._dtype)).unflatten(1, (3, self._n_heads, -1))
        attended = torch.empty_like(qkv[:, 0], memory_format=torch.contiguous_format)
        for window, target in zip(qkv.split(lengths), attended.split(lengths), strict=True):
            query, key, value = window.permute(1, 2, 0, 3).contiguous()  # [n_heads, length, _]
            step = max(torch.get_num_threads() * _SCORES_AT_ONCE // len(window) ** 2, 1)
            for heads in (slice(first, first + step) for first in range(0, self._n_heads, step)):
                shares = (query[heads] @ key[heads].mT).softmax(dim=2)
                target[:, heads] = (shares @ value[heads]).transpose(0, 1)
        hidden = self._first_norm(hidden.add_(self._mix(attended.flatten(1))))
        hidden += self._narrow(gelu(self._widen(hidden.to(self._dtype))))
        if self.adapter is not None:
            down, up = self.adapter
            hidden += up(down(self._last_norm(hidden).to(self._dtype)).relu_())
        return self._last_norm(hidden)


class CpuEncoder:
    device = torch.device("cpu")

    def __init__(
        self, folder: Path, config: EncoderConfig, difference: WeightDelta, dtype: torch.dtype
    ) -> None:
        layout = json.loads((folder / "config.json").read_bytes())
        weights = _Weights(folder / "model.safetensors", difference)
        self.dtype, self.width = dtype, layout["hidden_size"]
        self.fingerprint = weight_fingerprint(
            weights.pretrained("encoder.layer.0.attention.self.query.weight")
        )
        self._pieces = weights["embeddings.word_embeddings.weight"]
        skipped = first_position(layout["model_type"], layout.get("pad_token_id") or 0)
        self._positions = (
            weights["embeddings.position_embeddings.weight"][skipped:]
            + weights["embeddings.token_type_embeddings.weight"][0]
        )
        self._norm = weights.norm("embeddings", layout["layer_norm_eps"])
        self._layers = [
            _Layer(weights, f"encoder.layer.{number}", layout, dtype)
            for number in range(config.layers or layout["num_hidden_layers"])
        ]
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.splitter = Splitter(tokenizer, min(config.window, len(self._positions)))

    def use_adapter(self, layout: AdapterLayout | None, state: Mapping[str, Tensor]) -> None:
        """Switch to an adapter as `Bottlenecks.state` gives it, or to none."""

        def part(name: str, *shape: int) -> Linear:
            weight, bias = state[f"{name}.weight"], state[f"{name}.bias"]
            return frozen_linear(weight.view(shape), bias.view(shape[0]), floating(self.dtype))

        for layer in self._layers:
            layer.adapter = None
        if layout is not None and state:
            for layer in self._layers[-(layout.layers or 0) :]:
                name = f"{layer.name}.output.adapters.adapter"
                layer.adapter = (
                    part(f"{name}_down.0", layout.width, self.width),
                    part(f"{name}_up", self.width, layout.width),
                )

    def __call__(self, segments: Sequence[Segment]) -> list[Tensor]:
        windows = [window for segment in segments for window in segment.windows]
        hidden = (vectors for batch in _batches(windows) for vectors in self._encode(batch))
        return pool_segments(segments, hidden)

    def _encode(self, windows: list[Ints]) -> list[Tensor]:
        opening, closing = self.splitter.opening, self.splitter.closing
        lengths = [len(opening) + len(window) + len(closing) for window in windows]
        ids = np.concatenate([part for window in windows for part in (opening, window, closing)])
        places = np.concatenate([np.arange(length) for length in lengths])
        hidden = self._norm(self._pieces[ids.astype(np.int64)] + self._positions[places])
        for layer in self._layers:
            hidden = layer(hidden, lengths)
        return [part[len(opening) : len(part) - len(closing)] for part in hidden.split(lengths)]


def _batches(windows: list[Ints]) -> Iterator[list[Ints]]:
    batch: list[Ints] = []
    size = 0
    for window in windows:
        batch.append(window)
        size += len(window)
        if size >= _PIECES_AT_ONCE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch

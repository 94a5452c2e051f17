"""BERT and XLM-R for prediction on a CPU, straight from the weight file.

It computes what `Encoder` does, but opens without importing transformers, and reads only the
embeddings that the text uses.
"""

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

import torch
from pydantic_core import from_json
from safetensors import safe_open
from torch import Tensor

from crac.errors import InputError
from crac.model.config import AdapterLayout, EncoderConfig
from crac.model.delta import WeightDelta, apply_delta, names_in
from crac.model.encoder.cpu_layers import WORD_EMBEDDINGS, CpuTransformer, has_plain_bert_layers
from crac.model.encoder.families import family_of
from crac.model.encoder.pooling import pool_segments
from crac.model.encoder.pretrained import CONFIG, TOKENIZER, WEIGHTS, Layout, Pretrained
from crac.model.encoder.pruned import Slices, kept_slices, n_layers_of
from crac.model.encoder.stored_rows import StoredRows
from crac.model.encoder.transformer import weight_fingerprint
from crac.model.features.columns import Ints
from crac.model.features.pieces import Splitter
from crac.model.features.subwords import LazyUnigram, Subwords
from crac.model.features.windows import Segment, cpu_batches
from crac.model.hardware import floating
from crac.model.shapes import Shapes

_SIZES = (
    *("vocab_size", "hidden_size", "intermediate_size", "num_hidden_layers"),
    *("num_attention_heads", "max_position_embeddings", "type_vocab_size"),
)


def can_run_on_cpu(files: Pretrained) -> bool:
    """A config.json with a value missing or wrong is for transformers to complete or refuse."""
    layout = files.layout
    return (
        files.pin.checksums.keys() >= {WEIGHTS, TOKENIZER}
        and all(isinstance(layout.get(key), int) and layout[key] > 0 for key in _SIZES)
        and layout["hidden_size"] % layout["num_attention_heads"] == 0
        and isinstance(layout.get("layer_norm_eps"), float)
        and isinstance(layout.get("pad_token_id", 0), int)
        and "hidden_act" in layout
        and has_plain_bert_layers(layout)
    )


def weight_shapes(layout: Layout, config: EncoderConfig, kept: Slices | None = None) -> Shapes:
    """Of the weights that are used, under the names that transformers gives."""
    width, inner = layout["hidden_size"], layout["intermediate_size"]
    shapes: dict[str, tuple[int, ...]] = {
        WORD_EMBEDDINGS: (layout["vocab_size"], width),
        "embeddings.position_embeddings.weight": (layout["max_position_embeddings"], width),
        "embeddings.token_type_embeddings.weight": (layout["type_vocab_size"], width),
    }
    in_layer = {f"attention.self.{part}": (width, width) for part in ("query", "key", "value")} | {
        "attention.output.dense": (width, width),
        "attention.output.LayerNorm": (width,),
        "intermediate.dense": (inner, width),
        "output.dense": (width, inner),
        "output.LayerNorm": (width,),
    }
    modules = {"embeddings.LayerNorm": (width,)} | {
        f"encoder.layer.{number}.{module}": shape
        for number in range(n_layers_of(config, layout))
        for module, shape in in_layer.items()
    }
    for module, shape in modules.items():
        shapes |= {f"{module}.weight": shape, f"{module}.bias": shape[:1]}
    for name, (dim, indices) in (kept or {}).items():
        shapes[name] = (*shapes[name][:dim], len(indices), *shapes[name][dim + 1 :])
    return shapes


class _StoredWeights(Mapping[str, Tensor]):
    """The pretrained file, pruned and with a delta, under the names that transformers gives."""

    def __init__(self, path: Path, prefix: str, kept: Slices, delta: WeightDelta) -> None:
        self._file, self._delta, self._changed = safe_open(path, "pt"), delta, set(names_in(delta))
        self._path, self._kept, self._keys = path, kept, {}
        for key in self._file.keys():  # noqa: SIM118
            name = key.removeprefix(prefix)
            self._keys[name.replace(".gamma", ".weight").replace(".beta", ".bias")] = key

    def check(self, shapes: Shapes) -> None:
        for name, shape in shapes.items():
            if name not in self._keys:
                raise InputError(self._path, None, f"it lacks {name}")
            if (found := self._file.get_slice(self._keys[name]).get_shape()) != list(shape):
                cause = f"{name} is {found}, and by {CONFIG} must be {list(shape)}"
                raise InputError(self._path, None, cause)

    def pretrained(self, name: str) -> Tensor:
        """A view would keep in memory every page of the file that was read, so most are copies."""
        weight = self._file.get_tensor(self._keys[name])
        return weight.to(torch.float32, copy=name != WORD_EMBEDDINGS)

    def rows(self, name: str) -> StoredRows | None:
        if name in self._changed or not hasattr(os, "pread"):
            return None
        key = self._keys[name]
        return StoredRows(self._path, key, self._file.get_tensor(key).dtype)

    def __getitem__(self, name: str) -> Tensor:
        if name not in self._changed and name not in self._kept:
            return self.pretrained(name)
        weight = self._file.get_tensor(self._keys[name])
        if name in self._kept:
            weight = weight.index_select(*self._kept[name])
        return apply_delta(weight.float(), name, self._delta)

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)


class CpuEncoder:
    device = torch.device("cpu")

    def __init__(
        self, files: Pretrained, config: EncoderConfig, delta: WeightDelta, dtype: torch.dtype
    ) -> None:
        layout, self.pin = files.layout, files.pin
        prefix = family_of(layout["model_type"]).weights_prefix
        weights = _StoredWeights(files.folder / WEIGHTS, prefix, kept_slices(config, files), delta)
        weights.check(weight_shapes(layout, config))
        self.dtype, self.width = dtype, layout["hidden_size"]
        self.fingerprint = weight_fingerprint(
            weights.pretrained("encoder.layer.0.attention.self.query.weight")
        )
        n_layers = n_layers_of(config, layout)
        self._transformer = CpuTransformer(
            layout, weights, dtype, n_layers=n_layers, pieces=weights.rows(WORD_EMBEDDINGS)
        )
        self.splitter = Splitter(
            _subwords(files), min(config.window, len(self._transformer.positions))
        )

    def adapter_shapes(self, layout: AdapterLayout) -> Shapes:
        """Under the keys that `Bottlenecks.state` gives."""
        modules = {"down.0": (layout.width, self.width), "up": (self.width, layout.width)}
        shapes: dict[str, tuple[int, ...]] = {}
        for number in range(len(self._transformer.layers))[-(layout.layers or 0) :]:
            for module, shape in modules.items():
                name = f"encoder.layer.{number}.output.adapters.adapter_{module}"
                shapes |= {f"{name}.weight": shape, f"{name}.bias": shape[:1]}
        return shapes

    def use_adapter(self, state: Mapping[str, Tensor]) -> None:
        """Switch to an adapter, or with `{}` to none."""
        self._transformer.use_adapter({k: w.to(floating(self.dtype)) for k, w in state.items()})

    def __call__(self, segments: Sequence[Segment]) -> list[Tensor]:
        windows = [window for segment in segments for window in segment.windows]
        hidden = (own for batch in cpu_batches(windows, len) for own in self._encode(batch))
        return pool_segments(segments, hidden)

    def _encode(self, windows: list[Ints]) -> list[Tensor]:
        framed = [self.splitter.frame(window) for window in windows]
        lengths = [len(window) for window in framed]
        hidden = self._transformer.run(self._transformer.embed(framed), lengths)
        return [self.splitter.unframe(part) for part in hidden.split(lengths)]


def _subwords(files: Pretrained) -> Subwords:
    """A file that has passed a pin's checksum is known to be sound, and need not be built yet."""
    load = partial(files.tokenizer, files.layout["vocab_size"])
    if files.was_pinned:
        # It takes less than half the time of `json.loads`.
        description = from_json((files.folder / TOKENIZER).read_bytes(), cache_strings=False)
        if LazyUnigram.fits(description):
            return LazyUnigram(description, load)
    return Subwords(load())

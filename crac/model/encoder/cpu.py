"""BERT and XLM-R for prediction on a CPU, straight from the weight file.

It computes what `Encoder` does, but opens without importing transformers, and reads only the
embeddings that the text uses.
"""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import torch
from safetensors import safe_open
from tokenizers import Tokenizer
from torch import Tensor

from crac.model.config import AdapterLayout, EncoderConfig
from crac.model.delta import WeightDelta, apply_delta, names_in
from crac.model.encoder.cpu_layers import WORD_EMBEDDINGS, CpuTransformer, has_plain_bert_layers
from crac.model.encoder.families import family_of
from crac.model.encoder.pooling import pool_segments
from crac.model.encoder.stored_rows import StoredRows
from crac.model.encoder.transformer import weight_fingerprint
from crac.model.features.columns import Ints
from crac.model.features.pieces import Splitter
from crac.model.features.windows import Segment
from crac.model.hardware import floating

_PIECES_AT_ONCE = 512


def can_run_on_cpu(folder: Path) -> bool:
    if not all((folder / name).is_file() for name in ("model.safetensors", "tokenizer.json")):
        return False
    return has_plain_bert_layers(json.loads((folder / "config.json").read_bytes()))


class _StoredWeights(Mapping[str, Tensor]):
    """The pretrained file plus a model's delta, under the names that transformers gives."""

    def __init__(self, path: Path, prefix: str, delta: WeightDelta) -> None:
        self._file, self._delta, self._changed = safe_open(path, "pt"), delta, set(names_in(delta))
        self._path, self._keys = path, {}
        for key in self._file.keys():  # noqa: SIM118
            name = key.removeprefix(prefix)
            self._keys[name.replace(".gamma", ".weight").replace(".beta", ".bias")] = key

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
        weight = self.pretrained(name)
        return apply_delta(weight, name, self._delta) if name in self._changed else weight

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)


class CpuEncoder:
    device = torch.device("cpu")

    def __init__(
        self, folder: Path, config: EncoderConfig, delta: WeightDelta, dtype: torch.dtype
    ) -> None:
        layout = json.loads((folder / "config.json").read_bytes())
        prefix = family_of(layout["model_type"]).weights_prefix
        weights = _StoredWeights(folder / "model.safetensors", prefix, delta)
        self.dtype, self.width = dtype, layout["hidden_size"]
        self.fingerprint = weight_fingerprint(
            weights.pretrained("encoder.layer.0.attention.self.query.weight")
        )
        n_layers = config.layers or layout["num_hidden_layers"]
        self._transformer = CpuTransformer(
            layout, weights, dtype, n_layers=n_layers, pieces=weights.rows(WORD_EMBEDDINGS)
        )
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.splitter = Splitter(tokenizer, min(config.window, len(self._transformer.positions)))

    def use_adapter(self, layout: AdapterLayout | None, state: Mapping[str, Tensor]) -> None:
        """Switch to an adapter as `Bottlenecks.state` gives it, or to none.

        Weights that do not fit the layout raise a KeyError or a RuntimeError.
        """
        checked = {}
        if layout is not None and state:
            shapes = {"down.0": (layout.width, self.width), "up": (self.width, layout.width)}
            for number in range(len(self._transformer.layers))[-(layout.layers or 0) :]:
                for module, shape in shapes.items():
                    name = f"encoder.layer.{number}.output.adapters.adapter_{module}"
                    checked[f"{name}.weight"] = state[f"{name}.weight"].view(shape)
                    checked[f"{name}.bias"] = state[f"{name}.bias"].view(shape[0])
        self._transformer.use_adapter({k: w.to(floating(self.dtype)) for k, w in checked.items()})

    def __call__(self, segments: Sequence[Segment]) -> list[Tensor]:
        windows = [window for segment in segments for window in segment.windows]
        hidden = (vectors for batch in _batches(windows) for vectors in self._encode(batch))
        return pool_segments(segments, hidden)

    def _encode(self, windows: list[Ints]) -> list[Tensor]:
        framed = [self.splitter.frame(window) for window in windows]
        lengths = [len(window) for window in framed]
        hidden = self._transformer.run(self._transformer.embed(framed), lengths)
        return [self.splitter.unframe(part) for part in hidden.split(lengths)]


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

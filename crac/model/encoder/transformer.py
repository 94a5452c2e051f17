"""The pretrained transformer, seen as a function from segments to one vector per word."""

import zlib
from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn

from crac.model.config import EncoderConfig, Pin
from crac.model.delta import WeightDelta, apply_delta, names_in
from crac.model.encoder.bottleneck import Bottlenecks
from crac.model.encoder.families import family_of
from crac.model.encoder.int8 import Int8Layers
from crac.model.encoder.loading import load_encoder
from crac.model.encoder.pooling import pool_segments
from crac.model.encoder.pretrained import Pretrained
from crac.model.encoder.pruned import kept_slices, prune_modules
from crac.model.features.columns import Ints
from crac.model.features.pieces import Splitter
from crac.model.features.windows import Segment
from crac.model.hardware import floating, to_device

_MOST_PADDING = {"cpu": 0.06, "accelerator": 0.3}
_PROBE = "When Anna came home , she saw that her brother had sold their old piano ."
_BATCH_PIECES = {"cpu": 768, "accelerator": 32_768}


class Encoder(nn.Module):
    """It keeps the pretrained weights, so one that is loaded can serve model after model."""

    def __init__(
        self, config: EncoderConfig, pin: Pin | None = None, *, eager: bool = False
    ) -> None:
        super().__init__()
        files = Pretrained.encoder(config, pin)
        self.config, self.pin = config, files.pin
        self.transformer, tokenizer = load_encoder(files, config.layers, eager=eager)
        layout = self.transformer.config
        self.family = family_of(layout.model_type)
        positions = getattr(layout, "max_position_embeddings", config.window)
        positions -= self.family.first_position(layout.pad_token_id)
        self.splitter = Splitter(tokenizer, min(config.window, positions))
        self.width: int = layout.hidden_size
        self.dtype = torch.float32
        self.layers_name = next(
            name
            for name, module in self.transformer.named_modules()
            if isinstance(module, nn.ModuleList) and len(module) == layout.num_hidden_layers
        )
        self.fingerprint = weight_fingerprint(next(self.layers[0].parameters()))
        prune_modules(self.transformer, kept_slices(config, files))
        self.bottlenecks = Bottlenecks(self.transformer)
        self.weights: dict[str, nn.Parameter] = dict(self.transformer.named_parameters())
        """By their pretrained names, which LoRA and adapters do not change here."""
        self.deltas: tuple[WeightDelta, ...] = ()
        self.pretrained = {name: weight.data for name, weight in self.weights.items()}
        self._linear_weights = [
            f"{self.layers_name}.{name}.{part}"
            for name, module in self.layers.named_modules()
            if isinstance(module, nn.Linear)
            for part, _ in module.named_parameters()
        ]
        self._int8: Int8Layers | None = None
        self.requires_grad_(False).eval()

    @property
    def layers(self) -> nn.ModuleList:
        return self.transformer.get_submodule(self.layers_name)

    @property
    def device(self) -> torch.device:
        return self.transformer.device

    def reset(self) -> None:
        """Return to the pretrained encoder: frozen, in fp32 and without adapters."""
        self.bottlenecks.clear()
        self.requires_grad_(False).eval()
        self.set_deltas()
        self.set_precision(torch.float32)

    def set_deltas(self, *deltas: WeightDelta) -> None:
        """Make the weights the pretrained ones plus these, in place of any deltas before."""
        old, new = {id(d): d for d in self.deltas}, {id(d): d for d in deltas}
        differing = [delta for key, delta in (old | new).items() if (key in old) != (key in new)]
        self.deltas = deltas
        names = {name for delta in differing for name in names_in(delta)}
        self._rebuild(names)
        if self._int8 is not None:
            self._int8.pack(names)

    def set_precision(self, dtype: torch.dtype) -> None:
        """Compute in `dtype`. Frozen matrices are cast once here, not by autocast in each pass."""
        overflows = dtype == torch.float16 and self.family.overflows_in_fp16
        self.dtype = torch.float32 if overflows else floating(dtype)
        frozen = [name for name in self._linear_weights if not self.weights[name].requires_grad]
        self._rebuild([n for n in frozen if self.weights[n].dtype != self.dtype], self.dtype)
        if self._int8 is not None:
            self._int8.restore()
        self._int8 = self._quantised() if dtype == torch.int8 else None

    def keep_precision(self) -> None:
        """For its first adapter, the library replaces the linear layers that int8 had changed."""
        if self._int8 is not None:
            self._int8.move_to(self._linear_layers())

    def _linear_layers(self) -> dict[str, nn.Linear]:
        """Those that are pretrained and frozen, by their pretrained names."""
        names: dict[Tensor, str] = {self.weights[name]: name for name in self._linear_weights}
        return {
            names[module.weight].removesuffix(".weight"): module
            for module in self.layers.modules()
            if isinstance(module, nn.Linear) and module.weight in names
            if not module.weight.requires_grad
        }

    def _quantised(self) -> Int8Layers:
        probe = np.concatenate(self.splitter.encode(_PROBE.split()))[: self.splitter.window]
        trains = any(parameter.requires_grad for parameter in self.parameters())
        run = partial(self.encode_windows, [probe])
        return Int8Layers(self._linear_layers(), self.width, run, differentiable=trains)

    def _rebuild(self, names: Iterable[str], dtype: torch.dtype | None = None) -> None:
        """Deltas are added in fp32: added to a weight already rounded, a small one is lost."""
        changed = [(delta, set(names_in(delta))) for delta in self.deltas]
        for name in names:
            value, weight = self.pretrained[name], self.weights[name]
            for delta in (delta for delta, known in changed if name in known):
                value = apply_delta(value, name, delta)
            weight.data = value.to(weight.device, dtype or weight.dtype)

    def forward(self, segments: Sequence[Segment]) -> list[Tensor]:
        """For each segment, [n_words, width]: the mean of each word's subwords."""
        windows = [window for segment in segments for window in segment.windows]
        hidden: dict[int, Tensor] = {}
        for batch in self._batches([len(window) for window in windows]):
            hidden.update(zip(batch, self.encode_windows([windows[i] for i in batch]), strict=True))
        return pool_segments(segments, (hidden[index] for index in range(len(windows))))

    def encode_windows(self, windows: Sequence[Ints]) -> list[Tensor]:
        """One pass; for each window, [n_pieces, width]."""
        framed = [self.splitter.frame(window) for window in windows]
        lengths = np.array([len(window) for window in framed])
        ids = np.full((len(windows), lengths.max()), self.transformer.config.pad_token_id or 0)
        for row, window in enumerate(framed):
            ids[row, : len(window)] = window
        mask = np.arange(lengths.max()) < lengths[:, None]
        if self.family.has_bert_layers:
            mask = mask[:, None]  # given two dimensions, BERT reads the mask back from the device
        with self._autocast():
            hidden = self.transformer(
                input_ids=to_device(ids, self.device),
                attention_mask=to_device(mask, self.device).long(),
            ).last_hidden_state
        rows = zip(hidden.unbind(), lengths.tolist(), strict=True)
        return [self.splitter.unframe(row[:length]) for row, length in rows]

    def run_layers(self, hidden: Tensor, first: int) -> Tensor:
        """One window's hidden states, [n_pieces, width], through BERT's layers from `first` on."""
        hidden = hidden[None]
        with self._autocast(), self.bottlenecks.forward_context(hidden):
            for layer in self.layers[first:]:
                hidden = layer(hidden, None)[0]  # one window needs no attention mask
        return hidden[0]

    def _autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, self.dtype, enabled=self.dtype != torch.float32)

    def _batches(self, lengths: list[int]) -> list[list[int]]:
        """Windows of like length go together. A CPU gains from a batch only on short ones."""
        kind = "cpu" if self.device.type == "cpu" else "accelerator"
        batches: list[list[int]] = []
        longest = filled = 0
        for index in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
            size = longest * (len(batches[-1]) + 1) if batches else 0
            filled += lengths[index]
            if (
                batches
                and size <= _BATCH_PIECES[kind]
                and filled >= size * (1 - _MOST_PADDING[kind])
            ):
                batches[-1].append(index)
            else:
                batches.append([index])
                longest = filled = lengths[index]
        return batches


def weight_fingerprint(first_weight: Tensor) -> str:
    """A checksum that tells the pretrained weights from others under the same name."""
    return f"{zlib.crc32(first_weight.detach().numpy().tobytes()):08x}"

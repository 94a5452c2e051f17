"""Encoding for training, without computing again what frozen weights have already given.

A result never depends on what a cache holds, or a resumed run would differ from an unbroken one.
"""

import zlib
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Protocol

import torch
from torch import Tensor

from crac.model.encoder.cpu_layers import CpuTransformer, has_plain_bert_layers
from crac.model.encoder.pooling import pool_segments, pool_words
from crac.model.encoder.transformer import Encoder
from crac.model.features.columns import Ints
from crac.model.features.windows import Segment
from crac.model.hardware import floating
from crac.training.data.cache import TensorCache
from crac.training.recipe import Recipe


class EncodesSegments(Protocol):
    def __call__(self, segments: Sequence[Segment]) -> list[Tensor]: ...

    def together(self, segments: Sequence[Segment]) -> list[Tensor]: ...


class Encodings:
    """The encoder as one stage uses it. Make it once the stage has chosen which weights train."""

    def __init__(
        self,
        encoder: Encoder,
        dtype: torch.dtype,
        recipe: Recipe,
        lower_cache: TensorCache,
        lora: Mapping[str, Tensor],
    ) -> None:
        self._encoder = encoder
        is_frozen = not any(parameter.requires_grad for parameter in encoder.parameters())
        self._cache = TensorCache(recipe.cache_gb) if is_frozen else None
        trains_embeddings = encoder.transformer.get_input_embeddings().weight.requires_grad
        is_bert = has_plain_bert_layers(encoder.transformer.config.to_dict())
        self._on_cpu: _CpuWindows | None = None
        if encoder.device.type == "cpu" and is_bert and not trains_embeddings:
            self._on_cpu = _CpuWindows(encoder, dtype, recipe, lower_cache, lora)
        else:
            encoder.set_precision(dtype)
        self._stored_as = self._on_cpu.stored_as if self._on_cpu else encoder.dtype

    def __call__(self, segments: Sequence[Segment]) -> list[Tensor]:
        """For each segment, [n_words, width]."""
        if self._cache is None:
            return self._encode(segments)
        keys = list(map(_content, segments))
        found = {key: self._cache.get(key) for key in keys}
        missing = {key: s for key, s in zip(keys, segments, strict=True) if found[key] is None}
        for key, words in zip(missing, self._encode([*missing.values()]), strict=True):
            found[key] = words = words.to(self._stored_as)
            self._cache.offer(key, words)
        stored = (own for key in keys if (own := found[key]) is not None)
        return [words.to(self._encoder.device, non_blocking=True).float() for words in stored]

    def together(self, segments: Sequence[Segment]) -> list[Tensor]:
        """The same for short segments. On a CPU they share one pass, and are not cached."""
        if self._on_cpu is None or not self._on_cpu.has_upper:
            return self(segments)
        windows = [window for segment in segments for window in segment.windows]
        return pool_segments(segments, self._on_cpu.together(windows))

    def _encode(self, segments: Sequence[Segment]) -> list[Tensor]:
        if self._encoder.device.type != "cpu":
            return self._encoder(segments)
        # Window by window: batches gain a CPU nothing, and their padding changes the last bits.
        encode = self._on_cpu or (lambda window: self._encoder.encode_windows([window])[0])
        return [pool_words(list(map(encode, s.windows)), s.piece_counts) for s in segments]


class _CpuWindows:
    """Encodes a window with `CpuTransformer`, and caches what the frozen lower layers give.

    Upper layers that train in full, with dropout, or under fused adapters are left to transformers.
    """

    def __init__(
        self,
        encoder: Encoder,
        dtype: torch.dtype,
        recipe: Recipe,
        cache: TensorCache,
        lora: Mapping[str, Tensor],
    ) -> None:
        self._encoder, self._cache = encoder, cache
        self.stored_as = torch.float16 if dtype == torch.int8 else floating(dtype)
        n_layers = len(encoder.layers)
        trained = [any(p.requires_grad for p in layer.parameters()) for layer in encoder.layers]
        first_trained = trained.index(True) if any(trained) else n_layers
        # Stages that agree on this number, and on those layers' weights, share the cache.
        self._n_lower = min(first_trained, _first_specialised_layer(encoder))
        if self._n_lower == n_layers:
            self._n_lower = min(recipe.encoder_training.frozen_layers, n_layers)
        self._key = (_describe_lower(encoder, self._n_lower), dtype)
        self.has_upper = not (
            any(weight.requires_grad for weight in encoder.weights.values())
            or (lora and recipe.encoder_training.dropout)
            or encoder.bottlenecks.is_fusing
        )
        encoder.set_precision(torch.float32)  # to pack the weights from their full precision
        self._transformer = CpuTransformer(
            encoder.transformer.config.to_dict(),
            {name: weight.detach() for name, weight in encoder.weights.items()},
            dtype,
            n_layers=n_layers if self.has_upper else self._n_lower,
            first_trained=first_trained,
            lora=lora,
        )
        if self.has_upper:
            self._transformer.use_adapter(encoder.bottlenecks.active)
        else:
            encoder.set_precision(dtype)

    def __call__(self, window: Ints) -> Tensor:
        framed, transformer = self._encoder.splitter.frame(window), self._transformer
        key, lengths = (self._key, window.tobytes()), [len(framed)]
        hidden = self._cache.get(key)
        if hidden is None:
            hidden = transformer.run(transformer.embed([framed]), lengths, slice(self._n_lower))
            if self._n_lower:
                hidden = hidden.to(self.stored_as)
                self._cache.offer(key, hidden)
        if self.has_upper:
            hidden = transformer.run(hidden.float(), lengths, slice(self._n_lower, None))
        else:
            hidden = self._encoder.run_layers(hidden.float(), self._n_lower)
        return self._encoder.splitter.unframe(hidden)

    def together(self, windows: Sequence[Ints]) -> Iterator[Tensor]:
        splitter, transformer = self._encoder.splitter, self._transformer
        framed = list(map(splitter.frame, windows))
        lengths = list(map(len, framed))
        hidden = transformer.run(transformer.embed(framed), lengths)
        return map(splitter.unframe, hidden.split(lengths))


def _content(segment: Segment) -> Hashable:
    return segment.piece_counts.tobytes(), *(window.tobytes() for window in segment.windows)


def _first_specialised_layer(encoder: Encoder) -> int:
    """The lowest layer with an adapter or with a treebank's own delta, or the number of layers."""
    own = [*encoder.bottlenecks.active, *(key for delta in encoder.deltas[1:] for key in delta)]
    for number in range(len(encoder.layers)):
        if any(f"{encoder.layers_name}.{number}." in key for key in own):
            return number
    return len(encoder.layers)


def _describe_lower(encoder: Encoder, n_layers: int) -> Hashable:
    """Equal for two encoders only if their lowest layers give the same vectors."""
    upper = tuple(f"{encoder.layers_name}.{i}." for i in range(n_layers, len(encoder.layers)))
    changes = tuple(
        (key, zlib.crc32(tensor.numpy().data))
        for delta in encoder.deltas
        for key, tensor in sorted(delta.items())
        if not key.startswith(upper)
    )
    return encoder.fingerprint, encoder.config.kept[:n_layers], n_layers, hash(changes)

"""Encoding for training, without computing again what frozen weights have already given.

A result never depends on what a cache holds, or a resumed run would differ from an unbroken one.
"""

import zlib
from collections.abc import Hashable, Sequence

import torch
from torch import Tensor, nn

from crac.model.encoder.transformer import BERT_FAMILY, pool_words
from crac.model.features.columns import Ints
from crac.model.features.windows import Segment
from crac.model.model import Model
from crac.training.recipe import Recipe

_BLOCK_BYTES = 1 << 26
_ALIGNMENT = 64


class TensorCache:
    """Keeps what comes until it is full: epochs go round, so evicting would never give a hit.

    Tensors lie in large blocks. Scattered among a step's temporaries, they fragment the heap.
    """

    def __init__(self, gigabytes: float) -> None:
        self._room = int(gigabytes * 1e9)
        self._free = torch.empty(0, dtype=torch.uint8)
        self._tensors: dict[Hashable, Tensor] = {}

    def get(self, key: Hashable) -> Tensor | None:
        return self._tensors.get(key)

    def offer(self, key: Hashable, tensor: Tensor) -> None:
        size = tensor.nbytes
        if len(self._free) < size <= self._room:
            self._free = torch.empty(min(max(size, _BLOCK_BYTES), self._room), dtype=torch.uint8)
            self._room -= len(self._free)
        if size <= len(self._free):
            place, self._free = self._free[:size], self._free[size + -size % _ALIGNMENT :]
            # As a mere view, it would count for autograd as changed by every later offer.
            place = place.view(tensor.dtype).view(tensor.shape).data
            self._tensors[key] = place.copy_(tensor.detach())


class Encodings:
    """Make it once the stage has chosen which weights train."""

    def __init__(self, model: Model, lower: TensorCache, recipe: Recipe) -> None:
        self._encoder = encoder = model.encoder
        is_frozen = not any(parameter.requires_grad for parameter in encoder.parameters())
        self._whole = TensorCache(recipe.cache_gb) if is_frozen else None
        self._lower, self._n_lower = lower, model.count_shared_layers()
        if self._n_lower == len(encoder.layers):  # nothing trains: meet the stages that did
            self._n_lower = recipe.encoder_training.frozen_layers
        self._stored_as = torch.float16 if encoder.is_int8 else encoder.dtype
        self._weights = _describe_lower(model, self._n_lower)
        self._skips_lower = (
            encoder.device.type == "cpu"
            and encoder.transformer.config.model_type in BERT_FAMILY
            and 0 < self._n_lower < len(encoder.layers)
        )

    def __call__(self, segments: Sequence[Segment]) -> list[Tensor]:
        if self._whole is None:
            return self._encode(segments)
        found = {segment: self._whole.get(segment) for segment in segments}
        missing = [segment for segment, words in found.items() if words is None]
        for segment, words in zip(missing, self._encode(missing), strict=True):
            found[segment] = words = words.to(self._stored_as)
            self._whole.offer(segment, words)
        device = self._encoder.device
        return [w.to(device, torch.float32) for s in segments if (w := found[s]) is not None]

    def _encode(self, segments: Sequence[Segment]) -> list[Tensor]:
        if self._encoder.device.type != "cpu":
            return self._encoder(segments)
        # Window by window: batches gain a CPU nothing, and their padding changes the last bits.
        return [
            pool_words([self._encode_window(window) for window in s.windows], s.piece_counts)
            for s in segments
        ]

    def _encode_window(self, window: Ints) -> Tensor:
        encoder = self._encoder
        if not self._skips_lower:
            return encoder.encode_windows([window])[0]
        key = (self._weights, window.tobytes())
        cached = self._lower.get(key)

        def enter_upper_layers(layer: nn.Module, inputs: tuple) -> tuple:
            hidden = cached
            if hidden is None:
                hidden = inputs[0].to(self._stored_as)
                self._lower.offer(key, hidden)
            return (hidden.float(), *inputs[1:])

        stack, layers = encoder.transformer.encoder, encoder.layers
        with layers[self._n_lower].register_forward_pre_hook(enter_upper_layers):
            try:
                if cached is not None:
                    stack.layer = layers[self._n_lower :]
                return encoder.encode_windows([window])[0]
            finally:
                stack.layer = layers


def _describe_lower(model: Model, n_layers: int) -> Hashable:
    """Equal for two models only if their lowest layers give the same vectors."""
    encoder = model.encoder
    upper = tuple(f"{encoder.layers_name}.{i}." for i in range(n_layers, len(encoder.layers)))
    changes = tuple(
        (key, zlib.crc32(tensor.numpy().data))
        for key, tensor in sorted(model.shared.encoder.items())
        if not key.startswith(upper)
    )
    return encoder.fingerprint, encoder.dtype, encoder.is_int8, n_layers, hash(changes)

"""Tensors in main memory, up to a limit."""

from collections.abc import Hashable

import torch
from torch import Tensor

_BLOCK_BYTES = 1 << 26
_ALIGNMENT = 64


class TensorCache:
    """Keeps tensors until it is full. It never evicts: in cyclic epochs, that would give no hits.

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
            block = min(max(size, _BLOCK_BYTES), self._room)
            # A GPU copies to and from pinned memory without a synchronisation.
            self._free = torch.empty(block, dtype=torch.uint8, pin_memory=tensor.is_cuda)
            self._room -= len(self._free)
        if size <= len(self._free):
            place, self._free = self._free[:size], self._free[size + -size % _ALIGNMENT :]
            # `.data` gives it its own version counter, or autograd would see every later offer.
            place = place.view(tensor.dtype).view(tensor.shape).data
            self._tensors[key] = place.copy_(tensor.detach(), non_blocking=tensor.is_cuda)

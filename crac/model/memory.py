"""When a GPU runs out of memory: trying again with less, or saying what to lower."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

import torch

from crac.errors import CracError

logger = logging.getLogger(__name__)

_T = TypeVar("_T")
_Item = TypeVar("_Item")
# Only torch's own allocator raises `OutOfMemoryError`. CUDA, cuBLAS and MPS say it in words.
_SIGNS = ("out of memory", "_ALLOC_FAILED")


def is_out_of_memory(error: RuntimeError) -> bool:
    return isinstance(error, torch.OutOfMemoryError) or any(sign in str(error) for sign in _SIGNS)


@contextmanager
def explaining_out_of_memory(device: torch.device, advice: str) -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        if not is_out_of_memory(error):
            raise
        raise CracError(f"the device '{device}' is out of memory; {advice}") from error


class BatchLimit:
    """How many items a device takes at once. It halves whenever memory runs out, and stays so."""

    def __init__(self, items: str) -> None:
        """`items` is their name in the warning."""
        self._items = items
        self._most: int | None = None

    def attempt(self, work: Callable[[int], _T], wanted: int) -> _T:
        """`work(size)`, for the first size up to `wanted` that fits. If 1 does not, this raises."""
        size = min(wanted, self._most or wanted)
        while True:
            try:
                return work(size)
            except RuntimeError as error:
                if size <= 1 or not is_out_of_memory(error):
                    raise
            # Only here, past the handler, has the traceback let go of the failed attempt's tensors.
            size = self._most = (size + 1) // 2
            logger.warning("out of memory; going on with %s in batches of %d", self._items, size)

    def map(
        self, work: Callable[[Sequence[_Item]], list[_T]], items: Sequence[_Item]
    ) -> Iterator[list[_T]]:
        """Batch by batch, lazily. `work` gives a result for each item, and may be retried."""
        waiting = list(items)
        while waiting:
            yield (batch := self.attempt(lambda size: work(waiting[:size]), len(waiting)))
            del waiting[: len(batch)]

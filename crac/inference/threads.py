"""Giving each core its own batches, where torch would split every operation among all cores.

No core then idles while the decoder runs Python, and none waits in each operation for a core that
another process has taken.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Barrier, Thread
from typing import TypeVar

import torch

_Batch = TypeVar("_Batch")
_Result = TypeVar("_Result")

_MOST_WORKERS = 8  # each holds its own activations, and one decoder must keep up with them all
_FEWEST_PER_WORKER = 2  # with fewer batches, the cores would idle for too long during the last


def n_workers() -> int:
    """Only OpenMP lets each of them have its own number of torch's threads."""
    n_threads = torch.get_num_threads() if torch.backends.openmp.is_available() else 1
    return n_threads // math.ceil(n_threads / _MOST_WORKERS)


@contextmanager
def map_on_cores(
    work: Callable[[_Batch], _Result], batches: Sequence[_Batch]
) -> Iterator[Iterator[_Result]]:
    """The results in order. Later ones are computed while the caller uses the earlier."""
    count, n_threads = n_workers(), torch.get_num_threads()
    if count == 1 or len(batches) < _FEWEST_PER_WORKER * count:
        yield map(work, batches)
        return
    pool = ThreadPoolExecutor(count, initializer=lambda: _set_own(n_threads // count, n_threads))
    all_started = Barrier(count)
    try:
        # Wait for all workers: a thread that starts while one sets its number gets that number.
        list(pool.map(lambda _: all_started.wait(), range(count)))
        _set_own(1, n_threads)
        yield pool.map(work, batches)
    finally:
        all_started.abort()  # An interrupt may have left some waiting.
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(n_threads)


def _set_own(n_threads: int, usual: int) -> None:
    """For the calling thread alone, though torch gives every new thread the number set last."""
    torch.get_num_threads()  # A new thread takes that number now, and not in its first operation.
    torch.set_num_threads(n_threads)
    other = Thread(target=torch.set_num_threads, args=[usual])
    other.start()
    other.join()

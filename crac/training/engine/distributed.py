"""The processes that train together: usually one, more under torchrun or `accelerate launch`."""

import atexit
import gc
import os
from collections.abc import Callable
from datetime import timedelta
from typing import TypeVar

import torch

# Its default arguments would keep alive a process group that is older than the import.
import torch.distributed.nn
from accelerate import PartialState
from accelerate.utils import gather_object
from torch import Tensor

from crac.errors import CracError
from crac.model.hardware import DTYPES, choose_device, choose_precision, named_device

_T = TypeVar("_T")

# The others wait while the main process downloads an encoder, reads the data or writes a model.
# NCCL's own limit is ten minutes.
LONGEST_WAIT = timedelta(hours=6)


class Distributed:
    """It makes no `Accelerator`, which would fix one precision and device for the whole process."""

    def __init__(self, precision: str, device: str | None = None) -> None:
        if device is None and os.environ.get("ACCELERATE_USE_CPU", "").lower() == "true":
            device = "cpu"
        wanted = named_device(device)
        _check_for_several_processes(wanted)
        had_group = torch.distributed.is_initialized()
        state = PartialState(cpu=wanted.type == "cpu", timeout=LONGEST_WAIT)
        if not had_group and torch.distributed.is_initialized():
            atexit.register(_end_process_group)
        self.rank: int = state.process_index
        self.size: int = state.num_processes
        self.is_main_process = self.rank == 0
        self.device = choose_device(str(state.device if self.size > 1 else wanted))
        launched_with = os.environ.get("ACCELERATE_MIXED_PRECISION", "no").lower()
        if precision == "auto" and launched_with in DTYPES:
            precision = launched_with
        # Cards may differ, and all must scale their losses alike.
        chosen = self.gather([choose_precision(precision, self.device)])
        self.precision = next((own for own in chosen if own != "bf16"), "bf16")
        self.dtype = DTYPES[self.precision]
        if self.precision == "fp16" and self.device.type == "mps":
            raise CracError("training on mps cannot scale the loss for fp16; set precision=fp32")

    @property
    def scales_loss(self) -> bool:
        return self.precision == "fp16" and self.device.type != "cpu"

    def gather(self, items: list[_T]) -> list[_T]:
        """Every process's items, in the order of the ranks."""
        return gather_object(items) if self.size > 1 else items

    def sum(self, tensor: Tensor) -> Tensor:
        """Over the processes, in place and without a synchronisation."""
        if self.size > 1:
            torch.distributed.all_reduce(tensor)
        return tensor

    def on_main(self, work: Callable[[], object]) -> None:
        """The main process does the work. The others wait for it, and fail if it fails."""
        try:
            if self.is_main_process:
                work()
        except (CracError, OSError) as error:
            self.gather([str(error)])
            raise
        for failure in self.gather(list[str]()):
            raise CracError(failure)


def _end_process_group() -> None:
    """Join gloo's threads: one that frees a tensor while Python shuts down aborts the process.

    NCCL's group is left alone, since destroying it can hang when only one process has failed.
    """
    if torch.distributed.is_initialized() and torch.distributed.get_backend() == "gloo":
        gc.collect()  # A DDP module in a reference cycle would still hold the group.
        torch.distributed.destroy_process_group()


def _check_for_several_processes(device: torch.device) -> None:
    if int(os.environ.get("WORLD_SIZE", "1")) == 1 or device.type == "cpu":
        return
    if device.type == "mps" or device.index is not None:
        raise CracError(
            f"several processes cannot share the device '{device}'; choose cpu, or cuda for a "
            "card each"
        )
    processes = int(os.environ.get("LOCAL_WORLD_SIZE", "1"))
    if processes > (cards := torch.get_device_module(device).device_count()):
        raise CracError(
            f"{processes} processes need a card each, and this machine has {cards}; start fewer, "
            "or choose the device cpu"
        )

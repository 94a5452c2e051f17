"""The processes that train together: usually one, more under torchrun or `accelerate launch`."""

import os
from typing import TypeVar

from accelerate import Accelerator, DistributedDataParallelKwargs
from accelerate.utils import gather_object

from crac.model.hardware import DTYPES, choose_device, choose_precision

_T = TypeVar("_T")


class Distributed:
    def __init__(self, precision: str) -> None:
        device = choose_device("cpu" if os.environ.get("ACCELERATE_USE_CPU") == "true" else None)
        launched_with = os.environ.get("ACCELERATE_MIXED_PRECISION", "no").lower()
        if precision == "auto" and launched_with in DTYPES:
            precision = launched_with
        self.precision = choose_precision(precision, device)
        self.dtype = DTYPES[self.precision]
        on_cpu = device.type == "cpu"
        self.accelerator = Accelerator(
            cpu=on_cpu,
            # The encoder sets its own autocast; on a GPU, accelerate adds fp16's loss scaling.
            mixed_precision="no" if on_cpu or self.precision == "fp32" else self.precision,
            # An example without mentions leaves the linker without a gradient.
            kwargs_handlers=[DistributedDataParallelKwargs(find_unused_parameters=True)],
        )
        self.device = device if on_cpu else self.accelerator.device
        self.rank: int = self.accelerator.process_index
        self.size: int = self.accelerator.num_processes
        self.is_main_process = self.rank == 0

    def gather(self, items: list[_T]) -> list[_T]:
        """Every process's items, in the order of the ranks."""
        return gather_object(items)

    def wait(self) -> None:
        self.accelerator.wait_for_everyone()

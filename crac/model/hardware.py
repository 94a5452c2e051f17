"""Choosing a device and a number format, and moving arrays to that device and back."""

import re

import numpy as np
import torch
from torch import Tensor

from crac.errors import CracError
from crac.model.kernels import cpu_has_avx2, cpu_has_bf16

DTYPES = {"bf16": torch.bfloat16, "fp16": torch.float16, "fp32": torch.float32, "int8": torch.int8}
_DEVICE_NAME = re.compile(r"(cpu|cuda|mps|xpu)(:(0|[1-9][0-9]?))?")


def named_device(name: str | int | None) -> torch.device:
    """The device of that name, or the default one, without touching it."""
    if name is None:
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    if isinstance(name, int):  # as torch reads it
        name = f"cuda:{name}"
    if not _DEVICE_NAME.fullmatch(str(name)):
        raise CracError(f"cannot use the device '{name}': choose cpu, cuda, cuda:N, mps or xpu")
    return torch.device(name)


def choose_device(name: str | None) -> torch.device:
    """The same, with its index, once it has computed something."""
    device = named_device(name)
    if device.type == "mps" and not torch.backends.mps.is_available():
        raise CracError(
            f"cannot use the device '{device}': it needs a Mac whose GPU torch supports"
        )
    try:
        probe = torch.ones(1, device=device)
        probe.cpu()
    except (RuntimeError, AssertionError) as error:
        cause = str(error).partition("\n")[0].partition(". ")[0]
        raise CracError(f"cannot use the device '{device}': {cause}") from error
    return probe.device


def choose_precision(name: str, device: torch.device) -> str:
    """`auto` takes bf16 only where the hardware has it: emulated, it is slower than fp32."""
    if name == "int8" and (device.type != "cpu" or not cpu_has_avx2()):
        raise CracError("the precision int8 needs an x86 processor with AVX2 as the device")
    if name in DTYPES:
        return name
    if name != "auto":
        raise CracError(f"unknown precision '{name}'; choose auto, {', '.join(DTYPES)}")
    if device.type == "cuda":
        with torch.cuda.device(device):  # torch asks the current card
            return "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp16"
    return "bf16" if device.type == "cpu" and cpu_has_bf16() else "fp32"


def floating(dtype: torch.dtype) -> torch.dtype:
    """The type of whatever cannot be computed in int8."""
    return dtype if dtype.is_floating_point else torch.float32


def to_device(array: np.ndarray, device: torch.device) -> Tensor:
    """Unlike `torch.as_tensor`, this does not wait for a GPU to finish the work before it."""
    tensor = torch.from_numpy(np.ascontiguousarray(array))
    if device.type == "cuda":
        tensor = tensor.pin_memory()
    # MPS would read the array after it has been freed.
    return tensor.to(device, non_blocking=device.type != "mps")


def to_host(tensor: Tensor) -> np.ndarray:
    """This synchronises: the host waits for the device, which then idles until it gets work."""
    return tensor.detach().cpu().numpy()


def take(vectors: Tensor, rows: np.ndarray) -> Tensor:
    """`vectors[rows]`, for row numbers in any shape, without a synchronisation."""
    taken = vectors.index_select(0, to_device(rows.ravel(), vectors.device))
    return taken if rows.ndim == 1 else taken.view(*rows.shape, *vectors.shape[1:])

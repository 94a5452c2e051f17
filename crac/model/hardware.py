"""Choosing a device and a number format."""

import torch

from crac.errors import CracError

DTYPES = {"bf16": torch.bfloat16, "fp16": torch.float16, "fp32": torch.float32, "int8": torch.int8}


def choose_device(name: str | None) -> torch.device:
    if name is None:
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        return torch.empty(0, device=name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        raise CracError(f"cannot use the device '{name}': {str(error).splitlines()[0]}") from error


def choose_precision(name: str, device: torch.device) -> str:
    """`auto` takes bf16 only where the hardware has it: emulated, it is slower than fp32."""
    if name == "int8" and (device.type != "cpu" or not torch.cpu._is_avx2_supported()):
        raise CracError("the precision int8 needs an x86 processor with AVX2 as the device")
    if name in DTYPES:
        return name
    if name != "auto":
        raise CracError(f"unknown precision '{name}'; choose auto, {', '.join(DTYPES)}")
    if device.type == "cuda":
        return "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp16"
    return "bf16" if device.type == "cpu" and torch.cpu._is_avx512_bf16_supported() else "fp32"


def floating(dtype: torch.dtype) -> torch.dtype:
    """The type of whatever cannot be computed in int8."""
    return dtype if dtype.is_floating_point else torch.float32

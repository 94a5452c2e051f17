"""Reading and writing safetensors files."""

from pathlib import Path

from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import Tensor

from crac.errors import InputError


def read_tensors(path: Path) -> dict[str, Tensor]:
    try:
        return load(path.read_bytes())
    except (OSError, SafetensorError) as error:
        raise InputError(path, None, f"cannot read the weights: {error}") from error


def write_tensors(path: Path, tensors: dict[str, Tensor]) -> None:
    # Written by Python, so that a full disk is an OSError like any other.
    path.write_bytes(
        save({key: value.detach().cpu().contiguous() for key, value in tensors.items()})
    )

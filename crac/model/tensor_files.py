"""Reading and writing safetensors files. Only doing so loads torch."""

from pathlib import Path
from typing import TYPE_CHECKING

from safetensors import SafetensorError

from crac.errors import InputError

if TYPE_CHECKING:
    from torch import Tensor


def read_tensors(path: Path) -> dict[str, "Tensor"]:
    from safetensors.torch import load

    try:
        return load(path.read_bytes())
    except (OSError, SafetensorError) as error:
        raise InputError(path, None, f"cannot read the weights: {error}") from error


def write_tensors(path: Path, tensors: dict[str, "Tensor"]) -> None:
    from safetensors.torch import save

    # Written by Python, so that a full disk is an OSError like any other.
    path.write_bytes(
        save({key: value.detach().cpu().contiguous() for key, value in tensors.items()})
    )

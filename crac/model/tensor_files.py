"""Reading and writing safetensors files. Only reading or writing tensors loads torch."""

import hashlib
import json
from pathlib import Path
from typing import TYPE_CHECKING

from safetensors import SafetensorError, safe_open

from crac.errors import InputError

if TYPE_CHECKING:
    from torch import Tensor


_NEVER_ZERO = (":down", ":steps", "adapter_down.0.weight", "words.spread", "prompt")
"""How the names of the tensors end that neither start at zero nor get there."""
_N_SAMPLES = 256
_SAMPLE_BYTES = 64
_ZEROED = "its end is all zeros, as after a broken copy or download; copy or fetch it again"


def read_tensors(path: Path, content: bytes | None = None) -> dict[str, "Tensor"]:
    """`content` is that of the file, if it has been read already."""
    from safetensors.torch import load

    try:
        return load(path.read_bytes() if content is None else content)
    except (OSError, SafetensorError) as error:
        raise InputError(path, None, f"cannot read the weights: {error}") from error


def write_tensors(path: Path, tensors: dict[str, "Tensor"]) -> None:
    from safetensors.torch import save

    # Written by Python, so that a full disk is an OSError like any other.
    path.write_bytes(
        save({key: value.detach().cpu().contiguous() for key, value in tensors.items()})
    )


def refuse_zeroed(path: Path, content: bytes) -> None:
    """For a file without a checksum: a broken copy may have the right size, and end in zeros."""
    if not content.endswith(bytes(_SAMPLE_BYTES)):
        return
    _check_header(path)
    start, end = 8 + int.from_bytes(content[:8], "little"), len(content.rstrip(b"\0"))
    for name, entry in json.loads(content[8:start]).items():
        # A difference that was never trained is zero throughout.
        if name.endswith(_NEVER_ZERO) and start < end <= start + entry["data_offsets"][0]:
            raise InputError(path, None, _ZEROED)


def sampled_checksum(path: Path) -> str:
    """Of the header and of evenly spaced samples, for a file too large to read at every start."""
    _check_header(path)
    with path.open("rb", buffering=0) as file:
        header = file.read(int.from_bytes(file.read(8), "little"))
        start = file.tell()
        span = max(path.stat().st_size - start - _SAMPLE_BYTES, 0)
        samples = []
        for number in range(_N_SAMPLES):
            file.seek(start + span * number // (_N_SAMPLES - 1))
            samples.append(file.read(_SAMPLE_BYTES))
    if not any(map(any, samples[-_N_SAMPLES // 8 :])):
        raise InputError(path, None, _ZEROED)
    return hashlib.sha256(b"".join([header, *samples])).hexdigest()


def _check_header(path: Path) -> None:
    """That it can be parsed, and that the file has the size that it gives."""
    try:
        with safe_open(path, "numpy"):
            pass
    except (OSError, SafetensorError) as error:
        raise InputError(path, None, f"cannot read the weights: {error}") from error

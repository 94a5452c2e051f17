"""Rows of a matrix, read from its safetensors file when they are needed.

The pages of a mapped file count as a process's memory. Text in many languages would, little by
little, bring in all of XLM-R's 0.8 GB of embeddings.
"""

import json
import os
import weakref
from pathlib import Path

import torch
from torch import Tensor

from crac.model.features.columns import Ints


class StoredRows:
    def __init__(self, path: Path, key: str, dtype: torch.dtype) -> None:
        self._file, self._dtype = os.open(path, os.O_RDONLY), dtype
        weakref.finalize(self, os.close, self._file)
        header_size = int.from_bytes(os.pread(self._file, 8, 0), "little")
        entry = json.loads(os.pread(self._file, header_size, 8))[key]
        self._start = 8 + header_size + entry["data_offsets"][0]
        self._n_rows, self._row_bytes = entry["shape"][0], entry["shape"][1] * dtype.itemsize

    def __getitem__(self, ids: Ints) -> Tensor:
        """In fp32, [len(ids), width]."""
        if ids.max() >= self._n_rows:
            raise IndexError(f"there is no row {ids.max()} among {self._n_rows}")
        places = (self._start + ids * self._row_bytes).tolist()
        data = bytearray().join(os.pread(self._file, self._row_bytes, at) for at in places)
        return torch.frombuffer(data, dtype=self._dtype).view(len(ids), -1).float()

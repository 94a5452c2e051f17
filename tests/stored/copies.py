"""Copies of the stored samples, which tests may change."""

import shutil
from pathlib import Path


def enter_copy(samples, tmp_path, monkeypatch, *borrowed):
    """Work in a copy, beside version 1's encoder and data, and what else it borrows."""
    monkeypatch.chdir(shutil.copytree(samples, tmp_path / "stored"))
    for path in ("version-1/encoder", "version-1/data", *borrowed):
        shutil.copytree(samples.parent / path, Path(path).name)

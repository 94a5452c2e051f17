"""Fetching a model or an exported adapter from the hub: only the files that are part of it.

A repository may be a whole run folder, with a second model under `stages/`.
"""

import re
from collections.abc import Collection, Iterator
from functools import partial
from pathlib import Path
from typing import Literal

from crac.model import hub
from crac.model.descriptions import (
    EXPORT_FILE,
    EXPORTED_TREEBANK,
    GENERATOR,
    GENERATOR_FILE,
    MODEL_FILE,
    PROVENANCE_FILE,
    SHARED_WEIGHTS,
    TREEBANK_FILE,
    TREEBANKS,
    ModelDescription,
    TreebankDescription,
    read_json,
)

Kind = Literal["model", "adapter", "model or adapter"]

_IN_PLACE_OF_PROVENANCE = ("run.json", "scores.json")


def fetch_model(name: str, kind: Kind) -> Path:
    def is_final(snapshot: Path) -> bool:
        """Of a model that does not list its files, only the hub knows whether all are there."""
        is_model = (snapshot / MODEL_FILE).is_file()
        is_unlisted = is_model and not read_json(snapshot / MODEL_FILE, ModelDescription).files
        return not is_unlisted and not hub.may_move(name)

    return hub.fetch(name, partial(_files, kind), is_final=is_final)


def _files(kind: Kind, folder: Path, available: Collection[str]) -> Iterator[str]:
    if kind != "adapter" and MODEL_FILE in available:
        yield from _of_model(folder, available)
    elif kind != "model" and EXPORT_FILE in available:
        yield from (EXPORT_FILE, PROVENANCE_FILE)
        yield from _of_treebank(folder, EXPORTED_TREEBANK)
    else:
        description = EXPORT_FILE if kind == "adapter" else MODEL_FILE
        raise hub.Lacking(f"{description}, so it is no {kind} of crac")


def _of_model(folder: Path, available: Collection[str]) -> Iterator[str]:
    yield MODEL_FILE
    listed = read_json(folder / MODEL_FILE, ModelDescription).files
    if lost := [name for name in listed or SHARED_WEIGHTS if name not in available]:
        raise hub.Lacking(lost[0])
    records = [PROVENANCE_FILE] if PROVENANCE_FILE in available else _IN_PLACE_OF_PROVENANCE
    yield from (name for name in records if name in available)
    if listed:
        yield from listed
        return
    in_treebanks = (re.match(rf"{TREEBANKS}/[^./][^/]*(?=/)", name) for name in available)
    for treebank in sorted({match[0] for match in in_treebanks if match}):
        yield from _of_treebank(folder, treebank)
    if any(name.startswith(f"{GENERATOR}/") for name in available):
        yield from (f"{GENERATOR}/{GENERATOR_FILE}", f"{GENERATOR}/weights.safetensors")
    yield from SHARED_WEIGHTS


def _of_treebank(folder: Path, treebank: str) -> Iterator[str]:
    yield f"{treebank}/{TREEBANK_FILE}"
    parts = read_json(folder / treebank / TREEBANK_FILE, TreebankDescription).weights
    yield from (f"{treebank}/{part}.safetensors" for part in parts)

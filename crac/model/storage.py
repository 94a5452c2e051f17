"""A model folder. docs/models.md describes the format.

Reading its descriptions loads no torch.
"""

import os
import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from crac.errors import InputError
from crac.files import atomic_path
from crac.model import inventory
from crac.model.config import AdapterLayout, GeneratorConfig, Pin, Thresholds
from crac.model.descriptions import (
    GENERATOR,
    GENERATOR_FILE,
    SHARED_WEIGHTS,
    TREEBANK_FILE,
    TREEBANKS,
    GeneratorDescription,
    ModelDescription,
    TreebankDescription,
    read_json,
    write_json,
)
from crac.model.downloads import Kind, fetch_model
from crac.model.hub import is_hub_id
from crac.model.inventory import fingerprint as fingerprint
from crac.model.inventory import read_description, read_file
from crac.model.inventory import treebank_folders as treebank_folders
from crac.model.tensor_files import read_tensors, write_tensors
from crac.resources import BUNDLED_MODEL, NAMED_MODELS

if TYPE_CHECKING:
    from torch import Tensor

    from crac.model.delta import WeightDelta

DEFAULT = "default"
"""The name of the bundled model that serves where none is named."""


@dataclass
class Shared:
    """What all treebanks have in common."""

    description: ModelDescription
    encoder: "WeightDelta"
    heads: "dict[str, Tensor]"

    @classmethod
    def read(cls, folder: Path) -> "Shared":
        return cls(
            read_description(folder),
            _read_weights(folder / "encoder.safetensors"),
            _read_weights(folder / "heads.safetensors"),
        )

    def write(self, folder: Path) -> None:
        with atomic_path(folder) as draft:
            draft.mkdir()
            write_tensors(draft / "encoder.safetensors", self.encoder)
            write_tensors(draft / "heads.safetensors", {k: v.half() for k, v in self.heads.items()})
            inventory.write_description(
                draft, self.description.model_copy(update={"replaces": None})
            )


@dataclass
class Specialisation:
    """What one treebank adds to the shared model; by default, nothing."""

    layout: AdapterLayout | None = None
    thresholds: Thresholds | None = None
    adapter: "dict[str, Tensor]" = field(default_factory=dict)
    heads: "WeightDelta" = field(default_factory=dict)
    encoder: "WeightDelta" = field(default_factory=dict)
    zeros: bool = False
    language: str | None = None
    generation: int = 0
    folder: Path | None = field(default=None, compare=False)
    """Where it was read, for messages."""

    @classmethod
    def read(cls, folder: Path) -> "Specialisation":
        description = read_treebank(folder)
        weights = {
            part: _read_weights(folder / f"{part}.safetensors")
            for part in ("adapter", "heads", "encoder")
            if part in description.weights
        }
        return cls(
            description.adapter,
            description.thresholds,
            **weights,
            zeros=description.zeros,
            language=description.language,
            generation=description.generation,
            folder=folder,
        )

    def write(self, folder: Path) -> None:
        parts = {"adapter": self.adapter, "heads": self.heads, "encoder": self.encoder}
        parts = {part: tensors for part, tensors in parts.items() if tensors}
        description = TreebankDescription(
            adapter=self.layout,
            thresholds=self.thresholds,
            weights=tuple(parts),
            zeros=self.zeros,
            language=self.language,
            generation=self.generation,
        )
        with atomic_path(folder) as draft:
            draft.mkdir()
            for part, tensors in parts.items():
                write_tensors(draft / f"{part}.safetensors", tensors)
            write_json(draft / TREEBANK_FILE, description)
        inventory.add_part(folder)


@dataclass
class StoredGenerator:
    config: GeneratorConfig
    fingerprint: str
    weights: "dict[str, Tensor]"
    pin: Pin | None = None

    @classmethod
    def read(cls, folder: Path) -> "StoredGenerator":
        path = folder / GENERATOR_FILE
        description = read_json(path, GeneratorDescription, read_file(path))
        weights = _read_weights(folder / "weights.safetensors")
        return cls(description.config, description.fingerprint, weights, description.pin)

    def write(self, folder: Path) -> None:
        description = GeneratorDescription(
            config=self.config, fingerprint=self.fingerprint, pin=self.pin
        )
        with atomic_path(folder) as draft:
            draft.mkdir()
            write_tensors(draft / "weights.safetensors", self.weights)
            write_json(draft / GENERATOR_FILE, description)
        inventory.add_part(folder)


def _read_weights(path: Path) -> "dict[str, Tensor]":
    return read_tensors(path, read_file(path))


class BundledName(str):
    """The name of a bundled model, which no local folder can hide."""


def bundled_models() -> dict[str, Path]:
    return {DEFAULT: BUNDLED_MODEL} | NAMED_MODELS


def locate(source: str | Path | None, kind: Kind = "model") -> Path:
    """The folder of a local model, of a bundled one, or of one fetched by its hub id."""
    if source is None:
        return BUNDLED_MODEL
    is_local = Path(source).is_dir() and not isinstance(source, BundledName)
    if kind != "adapter" and isinstance(source, str) and "/" not in source and not is_local:
        if source not in (bundled := bundled_models()):
            cause = f"no such model folder; the bundled models are {', '.join(bundled)}"
            raise InputError(source, None, cause)
        return bundled[source]
    if Path(source).exists():
        return Path(source)
    if isinstance(source, Path) or "/" not in source.partition("@")[0] or not is_hub_id(source):
        raise InputError(source, None, f"no such {kind} folder")
    return fetch_model(source, kind)


def read_treebank(treebank_folder: Path) -> TreebankDescription:
    path = treebank_folder / TREEBANK_FILE
    return read_json(path, TreebankDescription, read_file(path))


def is_plain(treebank_folder: Path) -> bool:
    """Whether all that it adds to the encoder is at most one bottleneck adapter."""
    description = read_treebank(treebank_folder)
    is_fused = description.adapter is not None and description.adapter.fused > 1
    return not is_fused and "encoder" not in description.weights


def link_model(
    shared: Path,
    treebanks: dict[str, Path],
    target: Path,
    generator: Path | None = None,
    *,
    pin: Pin | None = None,
) -> None:
    """Put a model together from stored parts. model.json comes last: with it, all is there.

    It also lists the parts that `target` has already. `pin` is for a model that has none.
    """
    description = read_description(shared)
    parts = {target / TREEBANKS / name: folder for name, folder in treebanks.items()}
    parts[target / GENERATOR] = generator or shared / GENERATOR
    links = {place / f.name: f for place, part in parts.items() for f in inventory.files_in(part)}
    for link, file in (links | {target / name: shared / name for name in SHARED_WEIGHTS}).items():
        read_file(file)  # a damaged file must not get a checksum of its own
        share_file(file, link)
    update = {"pin": description.pin or pin}
    inventory.write_description(target, inventory.carried_over(shared).model_copy(update=update))


def share_file(source: Path, target: Path) -> None:
    """A hard link where the file system allows one: model files are never changed in place."""
    with atomic_path(target) as draft:
        try:
            os.link(source.resolve(), draft)
        except OSError:
            shutil.copyfile(source, draft)

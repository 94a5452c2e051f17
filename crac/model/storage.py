"""A model folder. docs/models.md describes the format.

Reading its descriptions loads no torch.
"""

import hashlib
import json
import os
import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from pydantic import ValidationError

from crac.errors import CracError, InputError
from crac.files import atomic_path
from crac.model.config import AdapterLayout, GeneratorConfig, ModelConfig, Thresholds, Vocabulary
from crac.model.tensor_files import read_tensors, write_tensors
from crac.resources import BUNDLED_MODEL, NAMED_MODELS
from crac.settings import Settings, first_problem

if TYPE_CHECKING:
    from torch import Tensor

    from crac.model.delta import WeightDelta

FORMAT = 3
"""Of models and treebanks. An older one lacks keys, whose defaults mean that it lacks the thing:
format 1 those about zeros, and format 2 those that docs/models.md lists."""
GENERATOR_FORMAT = 1
MODEL_FILE = "model.json"
TREEBANK_FILE = "treebank.json"
TREEBANKS = "treebanks"
GENERATOR = "generator"
DEFAULT = "default"
"""The name of the bundled model that serves where none is named."""
SHARED_FILES = ("encoder.safetensors", "heads.safetensors", MODEL_FILE)

_S = TypeVar("_S", bound=Settings)


class ModelDescription(Settings):
    format: int = FORMAT
    config: ModelConfig
    vocabulary: Vocabulary
    encoder_fingerprint: str
    joint: bool = True
    """Whether the shared heads were trained. If not, only the treebanks' own can predict."""


class TreebankDescription(Settings):
    format: int = FORMAT
    adapter: AdapterLayout | None = None
    thresholds: Thresholds | None = None
    weights: tuple[str, ...] = ()
    """The weight files that the folder must hold, so that a lost one is noticed."""
    zeros: bool = False
    """Whether its training data marks zeros."""
    language: str | None = None
    """Of a fine-tuned treebank, whose name need not tell it."""
    generation: int = 0
    """Each fine-tuning counts one up. Where a request leaves a choice, the highest serves it."""


class GeneratorDescription(Settings):
    format: int = GENERATOR_FORMAT
    config: GeneratorConfig
    fingerprint: str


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
            read_tensors(folder / "encoder.safetensors"),
            read_tensors(folder / "heads.safetensors"),
        )

    def write(self, folder: Path) -> None:
        with atomic_path(folder) as draft:
            draft.mkdir()
            write_tensors(draft / "encoder.safetensors", self.encoder)
            write_tensors(draft / "heads.safetensors", {k: v.half() for k, v in self.heads.items()})
            write_json(draft / MODEL_FILE, self.description.model_copy(update={"format": FORMAT}))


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

    @classmethod
    def read(cls, folder: Path) -> "Specialisation":
        description = read_json(folder / TREEBANK_FILE, TreebankDescription)
        weights = {
            part: read_tensors(folder / f"{part}.safetensors")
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


@dataclass
class StoredGenerator:
    config: GeneratorConfig
    fingerprint: str
    weights: "dict[str, Tensor]"

    @classmethod
    def read(cls, folder: Path) -> "StoredGenerator":
        description = read_json(folder / "generator.json", GeneratorDescription)
        weights = read_tensors(folder / "weights.safetensors")
        return cls(description.config, description.fingerprint, weights)

    def write(self, folder: Path) -> None:
        description = GeneratorDescription(config=self.config, fingerprint=self.fingerprint)
        with atomic_path(folder) as draft:
            draft.mkdir()
            write_tensors(draft / "weights.safetensors", self.weights)
            write_json(draft / "generator.json", description)


class BundledName(str):
    """The name of a bundled model, which no local folder can hide."""


def bundled_models() -> dict[str, Path]:
    named = (path.parent for path in sorted(NAMED_MODELS.glob(f"*/{MODEL_FILE}")))
    return {DEFAULT: BUNDLED_MODEL} | {folder.name: folder for folder in named}


def locate(source: str | Path | None, kind: str = "model") -> Path:
    """The folder of a local model, of a bundled one, or of one fetched by its hub id."""
    if source is None:
        return BUNDLED_MODEL
    is_local = Path(source).is_dir() and not isinstance(source, BundledName)
    if kind == "model" and isinstance(source, str) and "/" not in source and not is_local:
        if source not in (bundled := bundled_models()):
            cause = f"no such model folder; the bundled models are {', '.join(bundled)}"
            raise InputError(source, None, cause)
        return bundled[source]
    if Path(source).exists():
        return Path(source)
    if isinstance(source, Path) or source.count("/") != 1 or Path(source).parent.exists():
        raise InputError(source, None, f"no such {kind} folder")
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(source, allow_patterns=["*.json", "*.safetensors"]))
    except (OSError, ValueError) as error:
        cause = str(error).strip().splitlines()[0]
        raise CracError(
            f"'{source}' is neither a folder nor a model on the hub: {cause}"
        ) from error


def read_description(folder: Path) -> ModelDescription:
    if not (folder / MODEL_FILE).is_file():
        unfinished = (folder / "run.json").is_file()
        hint = "its run has not finished; repeat the training command" if unfinished else ""
        raise InputError(folder, None, f"not a model: {hint or f'it has no {MODEL_FILE}'}")
    return read_json(folder / MODEL_FILE, ModelDescription)


def treebank_folders(folder: Path) -> dict[str, Path]:
    found = sorted((folder / TREEBANKS).glob("[!.]*"))
    return {path.name: path for path in found if path.is_dir()}


def read_treebank(treebank_folder: Path) -> TreebankDescription:
    return read_json(treebank_folder / TREEBANK_FILE, TreebankDescription)


def is_plain(treebank_folder: Path) -> bool:
    """Whether all that it adds to the encoder is at most one bottleneck adapter."""
    description = read_treebank(treebank_folder)
    is_fused = description.adapter is not None and description.adapter.fused > 1
    return not is_fused and "encoder" not in description.weights


def fingerprint(folder: Path) -> str:
    digest = hashlib.sha256()
    paths = [folder / name for name in SHARED_FILES] + sorted(folder.glob(f"{TREEBANKS}/*/[!.]*"))
    for path in paths + sorted(folder.glob(f"{GENERATOR}/[!.]*")):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def link_model(
    shared: Path, treebanks: dict[str, Path], target: Path, generator: Path | None = None
) -> None:
    """Put a model together from stored parts. model.json comes last: with it, all is there."""
    parts = {target / TREEBANKS / name: folder for name, folder in treebanks.items()}
    for place, folder in (parts | {target / GENERATOR: generator or shared / GENERATOR}).items():
        for file in folder.glob("[!.]*"):
            _share_file(file, place / file.name)
    for name in SHARED_FILES:
        _share_file(shared / name, target / name)


def _share_file(source: Path, target: Path) -> None:
    """A hard link where the file system allows one: model files are never changed in place."""
    with atomic_path(target) as draft:
        try:
            os.link(source.resolve(), draft)
        except OSError:
            shutil.copyfile(source, draft)


def read_json(path: Path, kind: type[_S]) -> _S:
    try:
        values = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise InputError(
            path, getattr(error, "lineno", None), f"cannot be read: {error}"
        ) from error
    version = values.get("format") if isinstance(values, dict) else None
    newest = kind.model_fields["format"].default
    if version not in range(1, newest + 1):
        cause = f"has format {version}, and the newest that this crac reads is {newest}"
        raise InputError(path, None, cause)
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        raise InputError(path, None, first_problem(error)) from error


def write_json(path: Path, value: Settings) -> None:
    path.write_text(value.model_dump_json(indent=1) + "\n", encoding="utf-8")

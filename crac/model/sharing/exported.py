"""The folder of one exported adapter. docs/sharing.md describes the format."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator

from crac.errors import CracError, InputError
from crac.model import storage
from crac.model.config import EncoderConfig
from crac.model.sharing.provenance import (
    PROVENANCE_FILE,
    Provenance,
    file_digest,
    shared_fingerprint,
)
from crac.settings import Settings

FORMAT = 1
EXPORT_FILE = "export.json"
TREEBANK_FOLDER = "treebank"
LIBRARY_CONFIG = "adapter_config.json"
LIBRARY_WEIGHTS = "adapter.safetensors"


def checked_name(treebank: str) -> str:
    """It becomes the name of a folder."""
    if not re.fullmatch(r"\w[\w.+-]*", treebank):
        raise CracError(f"{treebank!r} cannot name a treebank: use letters, digits and underscores")
    return treebank


class ExportDescription(Settings):
    format: int = FORMAT
    treebank: Annotated[str, AfterValidator(checked_name)]
    encoder: EncoderConfig
    checksums: dict[Literal["adapter", "heads", "encoder"], str]
    """SHA-256 of each of the treebank's weight files."""


@dataclass(frozen=True)
class ExportedAdapter:
    source: str
    """How it was asked for."""
    folder: Path
    description: ExportDescription
    provenance: Provenance

    @classmethod
    def open(cls, source: str | Path) -> Self:
        """From a folder or a hub id."""
        return cls.read(storage.locate(source, "adapter"), str(source))

    @classmethod
    def read(cls, folder: Path, source: str) -> Self:
        """It is refused unless it is whole."""
        if not (folder / EXPORT_FILE).is_file():
            names = (storage.MODEL_FILE, storage.TREEBANK_FILE)
            is_stored = any((folder / name).is_file() for name in names)
            hint = "crac adapter export makes one" if is_stored else f"it has no {EXPORT_FILE}"
            raise InputError(source, None, f"not an exported adapter: {hint}")
        description = storage.read_json(folder / EXPORT_FILE, ExportDescription)
        provenance = storage.read_json(folder / PROVENANCE_FILE, Provenance)
        adapter = cls(source, folder, description, provenance)
        found = checksums(adapter.treebank_folder)
        for part in sorted({*found, *description.checksums}):
            if (part, found.get(part)) not in description.checksums.items():
                path = adapter.treebank_folder / f"{part}.safetensors"
                raise InputError(path, None, "is not the file that was exported; copy it again")
        return adapter

    @property
    def name(self) -> str:
        return self.description.treebank

    @property
    def treebank_folder(self) -> Path:
        return self.folder / TREEBANK_FOLDER

    def as_newest(self, generations: Iterable[int]) -> storage.TreebankDescription:
        """Its description in a model whose other treebanks have these generations."""
        update = {"generation": 1 + max(generations, default=0)}
        return storage.read_treebank(self.treebank_folder).model_copy(update=update)

    def check_base(self, folder: Path, source: object = None) -> None:
        """Refuse a model with other shared weights than those that it was trained on."""
        own, found = self.provenance, shared_fingerprint(folder)
        if found != own.fingerprint:
            names = {path: name for name, path in storage.bundled_models().items()}
            source = source or (f"the bundled model {names[folder]}" if folder in names else folder)
            cause = (
                f"was made for the model {own.base.name} ({self.description.encoder.name}, shared "
                f"weights {own.fingerprint}), and does not fit {source} (shared weights {found})"
            )
            raise InputError(self.source, None, cause)


def checksums(treebank_folder: Path) -> dict[str, str]:
    parts = storage.read_treebank(treebank_folder).weights
    return {part: file_digest(treebank_folder / f"{part}.safetensors").hex() for part in parts}

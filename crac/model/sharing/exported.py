"""The folder of one exported adapter. docs/sharing.md describes the format."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, Field

from crac.errors import CracError, InputError
from crac.model import storage
from crac.model.checksums import Checksum, Files, check_presence, checked_content, content_of
from crac.model.config import EncoderConfig
from crac.model.descriptions import EXPORT_FILE, EXPORTED_TREEBANK, MODEL_FILE, TREEBANK_FILE
from crac.model.sharing.provenance import (
    PROVENANCE_FILE,
    Provenance,
    shared_fingerprint,
)
from crac.settings import Settings

FORMAT = 2
LIBRARY_CONFIG = "adapter_config.json"
LIBRARY_WEIGHTS = "adapter.safetensors"
_ADVICE = "copy or export the adapter again"


def checked_name(treebank: str) -> str:
    """It becomes the name of a folder."""
    if not re.fullmatch(r"\w[\w.+-]*", treebank):
        raise CracError(f"{treebank!r} cannot name a treebank: use letters, digits and underscores")
    return treebank


class ExportDescription(Settings):
    format: int = FORMAT
    treebank: Annotated[str, AfterValidator(checked_name)]
    encoder: EncoderConfig
    files: Files = {}  # noqa: RUF012 (pydantic copies it)
    """Those of the treebank."""
    checksums: dict[str, str] = Field(default={}, exclude=True)
    """In format 1, in place of `files`: SHA-256 of each of the treebank's weight files."""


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
            names = (MODEL_FILE, TREEBANK_FILE)
            is_stored = any((folder / name).is_file() for name in names)
            hint = "crac adapter export makes one" if is_stored else f"it has no {EXPORT_FILE}"
            raise InputError(source, None, f"not an exported adapter: {hint}")
        description = storage.read_json(folder / EXPORT_FILE, ExportDescription)
        provenance = storage.read_json(folder / PROVENANCE_FILE, Provenance)
        adapter = cls(source, folder, description, provenance)
        check_presence(folder, description.files, _ADVICE)
        for name, checksum in description.files.items():
            checked_content(folder / name, checksum, _ADVICE)
        if not description.files:
            adapter._check_format_1()
        return adapter

    def _check_format_1(self) -> None:
        recorded = self.description.checksums
        parts = storage.read_treebank(self.treebank_folder).weights
        for part in sorted({*parts, *recorded}):
            path = self.treebank_folder / f"{part}.safetensors"
            if part not in parts or Checksum.of(content_of(path)).sha256 != recorded.get(part):
                raise InputError(path, None, f"is not the file that was exported; {_ADVICE}")

    @property
    def name(self) -> str:
        return self.description.treebank

    @property
    def treebank_folder(self) -> Path:
        return self.folder / EXPORTED_TREEBANK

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


def listed_files(folder: Path) -> Files:
    paths = sorted((folder / EXPORTED_TREEBANK).iterdir())
    return {f"{EXPORTED_TREEBANK}/{path.name}": Checksum.of(content_of(path)) for path in paths}

"""The JSON files of a model folder, and their versions."""

from pathlib import Path
from typing import Annotated, Self, TypeVar

from pydantic import Field, ValidationError, model_validator

from crac.errors import InputError
from crac.model.checksums import Files, parse_json
from crac.model.config import (
    AdapterLayout,
    GeneratorConfig,
    ModelConfig,
    Pin,
    Thresholds,
    Vocabulary,
)
from crac.settings import Settings, first_problem

FORMAT = 5
"""An older one lacks keys, whose defaults mean that it lacks the thing; see docs/models.md."""
UNPRUNED_FORMAT = 4
TREEBANK_FORMAT = 3
GENERATOR_FORMAT = 2
MODEL_FILE = "model.json"
TREEBANK_FILE = "treebank.json"
GENERATOR_FILE = "generator.json"
PROVENANCE_FILE = "provenance.json"
EXPORT_FILE = "export.json"
EXPORTED_TREEBANK = "treebank"
TREEBANKS = "treebanks"
GENERATOR = "generator"
SHARED_WEIGHTS = ("encoder.safetensors", "heads.safetensors")

_S = TypeVar("_S", bound=Settings)


class ModelDescription(Settings):
    format: int = FORMAT
    config: ModelConfig
    vocabulary: Vocabulary
    encoder_fingerprint: str
    joint: bool = True
    """Whether the shared heads were trained. If not, only the treebanks' own can predict."""
    pin: Pin | None = None
    """Of the pretrained encoder."""
    files: Files = {}  # noqa: RUF012 (pydantic copies it)
    """All the others that are part of the model. Before format 4, none is listed."""
    replaces: Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")] | None = None
    """SHA-256 of the model.json of an older format that this was made from, as runs recorded it."""

    @model_validator(mode="after")
    def _lists_the_shared_weights(self) -> Self:
        is_stored = "format" in self.model_fields_set
        if is_stored and self.format >= 4 and not self.files.keys() >= {*SHARED_WEIGHTS}:
            raise ValueError(f"files: must list {' and '.join(SHARED_WEIGHTS)}")
        return self


class TreebankDescription(Settings):
    format: int = TREEBANK_FORMAT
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
    pin: Pin | None = None


def read_json(path: Path, kind: type[_S], content: bytes | None = None) -> _S:
    values = parse_json(path, content)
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
    path.write_text(value.model_dump_json(indent=1) + "\n", encoding="utf-8", newline="")

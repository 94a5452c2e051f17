"""Keeping a model folder whole: model.json lists its files, and each is checked against that.

Presence and sizes are checked when the model is opened, and a file's content when it is read.
"""

import hashlib
import shlex
from functools import lru_cache
from pathlib import Path

from crac.errors import InputError
from crac.files import atomic_path
from crac.model.checksums import Checksum, Files, check_presence, checked_content, content_of
from crac.model.descriptions import (
    FORMAT,
    GENERATOR,
    MODEL_FILE,
    SHARED_WEIGHTS,
    TREEBANKS,
    UNPRUNED_FORMAT,
    ModelDescription,
    read_json,
    write_json,
)
from crac.model.tensor_files import refuse_zeroed


def read_description(folder: Path) -> ModelDescription:
    """The folder is refused if it has more or fewer parts than it lists."""
    description = unchecked_description(folder)
    if description.files:
        check_presence(folder, description.files, _advice(folder))
        listed = {(folder / name).parent for name in description.files}
        for part in part_folders(folder):
            if part not in listed:
                cause = f"is not listed in {MODEL_FILE}; remove it, or run {_relist(folder)}"
                raise InputError(part, None, cause)
    return description


def unchecked_description(folder: Path) -> ModelDescription:
    if not (folder / MODEL_FILE).is_file():
        unfinished = (folder / "run.json").is_file()
        hint = "its run has not finished; repeat the training command" if unfinished else ""
        raise InputError(folder, None, f"not a model: {hint or f'it has no {MODEL_FILE}'}")
    return read_json(folder / MODEL_FILE, ModelDescription)


def treebank_folders(folder: Path) -> dict[str, Path]:
    found = sorted((folder / TREEBANKS).glob("[!.]*"))
    return {path.name: path for path in found if path.is_dir()}


def part_folders(folder: Path) -> list[Path]:
    generator = [folder / GENERATOR] if (folder / GENERATOR).is_dir() else []
    return [*treebank_folders(folder).values(), *generator]


def files_in(part: Path) -> list[Path]:
    """Of a treebank's folder or the generator's. A user's notes there are not the model's."""
    return sorted(path for path in part.glob("[!.]*") if path.suffix in (".json", ".safetensors"))


def model_files(folder: Path) -> list[Path]:
    """All that are there, but for model.json."""
    parts = (path for part in part_folders(folder) for path in files_in(part))
    return [*(folder / name for name in SHARED_WEIGHTS), *parts]


def read_file(path: Path) -> bytes:
    """Checked against the list of the model that it is in, if there is such a list."""
    if (folder := _model_of(path.parent)) is not None:
        files = _listed(folder / MODEL_FILE, content_of(folder / MODEL_FILE))
        if checksum := files.get(path.relative_to(folder).as_posix()):
            return checked_content(path, checksum, _advice(folder))
    content = content_of(path)
    if path.suffix == ".safetensors":
        refuse_zeroed(path, content)
    return content


@lru_cache(maxsize=4)
def _listed(path: Path, content: bytes) -> Files:
    """Each of a model's many files is checked against the same model.json."""
    return read_json(path, ModelDescription, content).files


def check_all(folder: Path) -> None:
    read_description(folder)
    for path in model_files(folder):
        read_file(path)


def write_description(folder: Path, description: ModelDescription) -> None:
    """In the format of today, with a list of the files that the folder has now."""
    _write(folder, description, _listing(folder, model_files(folder)))


def add_part(part: Path) -> None:
    """List a new treebank folder or generator, if it was written into a model that has a list."""
    folder = _model_of(part)
    if folder is not None and (description := unchecked_description(folder)).files:
        _write(folder, description, description.files | _listing(folder, files_in(part)))


def _listing(folder: Path, paths: list[Path]) -> Files:
    return {path.relative_to(folder).as_posix(): Checksum.of(content_of(path)) for path in paths}


def _write(folder: Path, description: ModelDescription, files: Files) -> None:
    """Only a pruned model needs the newest format, so any other keeps its fingerprint."""
    is_pruned = bool(description.config.encoder.kept)
    update = {
        "format": FORMAT if is_pruned else UNPRUNED_FORMAT,
        "files": dict(sorted(files.items())),
    }
    with atomic_path(folder / MODEL_FILE) as draft:
        write_json(draft, description.model_copy(update=update))


def carried_over(folder: Path) -> ModelDescription:
    """The description for a folder with the same shared weights as this one."""
    description = unchecked_description(folder)
    if description.files:
        return description
    return description.model_copy(update={"replaces": _digest(folder / MODEL_FILE).hex()})


def fingerprint(folder: Path) -> str:
    """Of the whole model."""
    return _fingerprint(folder, _digest(folder / MODEL_FILE))


def has_fingerprint(folder: Path, recorded: str | None) -> bool:
    """One that was recorded before model.json was brought to the newest format counts too."""
    replaced = unchecked_description(folder).replaces
    if replaced and _fingerprint(folder, bytes.fromhex(replaced)) == recorded:
        return True
    return fingerprint(folder) == recorded


def _fingerprint(folder: Path, of_description: bytes) -> str:
    parts = sorted(folder.glob(f"{TREEBANKS}/*/[!.]*")) + sorted(folder.glob(f"{GENERATOR}/[!.]*"))
    shared = [_digest(folder / name) for name in SHARED_WEIGHTS]
    return hashlib.sha256(b"".join([*shared, of_description, *map(_digest, parts)])).hexdigest()


def _digest(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def _model_of(part: Path) -> Path | None:
    """`part` is the model's folder itself, a treebank's, or the generator's."""
    places = [part]
    places += [part.parent] * (part.name == GENERATOR)
    places += [part.parent.parent] * (part.parent.name == TREEBANKS)
    return next((place for place in places if (place / MODEL_FILE).is_file()), None)


def _advice(folder: Path) -> str:
    return f"copy the model again or, if you meant to change it, run {_relist(folder)}"


def _relist(folder: Path) -> str:
    return f"crac info --relist {shlex.quote(str(folder))}"

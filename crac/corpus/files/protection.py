"""Refusing, before any work is done, an output that would do harm or that cannot be written."""

import errno
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path
from stat import S_ISREG
from typing import IO, Any, Self

from crac.corpus.files.discovery import OUTPUT_MARK, DataFile, is_run
from crac.corpus.files.streams import STDOUT_NAME, STREAM, is_stream
from crac.errors import CracError
from crac.resources import BUNDLED_MODEL, NAMED_MODELS
from crac.source import Source

_MODEL_DESCRIPTIONS = ("model.json", "export.json", "config.json")
_MODEL_FOLDERS = (
    *("treebanks", "treebank", "generator"),
    *("stages", "checkpoints", "losses", "tensorboard"),
)
_MODEL_FILES = (
    *_MODEL_DESCRIPTIONS,
    *("*.safetensors", "provenance.json", "README.md", "adapter_config.json"),
    *("run.json", "recipe.yaml", "scores.json", "train.log"),
    *("tokenizer*.json", "*_tokens*.json", "vocab.*", "merges.txt", "*.model"),
)
"""Of a model, an exported adapter, a run and a pretrained encoder. Other files may lie beside."""

_Identity = tuple[int, int]


class Originals:
    """The files that a command reads, under whatever name or link an output may reach them."""

    def __init__(
        self, paths: Iterable[str | Path | None], sources: Iterable[Source | None]
    ) -> None:
        """`paths` are as the user gave them, and `sources` the files that were found there."""
        named = [Path(path) for path in paths if path]
        found = {own.path for source in sources if source for own in _with_companion(source)}
        self._folders = [path for path in named if path != STREAM and path.is_dir()]
        self._identities = {_identity(path, sys.stdin) for path in (*named, *found)} - {None}

    @classmethod
    def of(cls, paths: Iterable[str | Path | None], files: Iterable[DataFile]) -> Self:
        return cls(paths, (source for file in files for source in (file.source, file.blind)))

    def check(self, target: Path = STREAM) -> None:
        """An input that standard output is redirected to would get the results added to it."""
        if _identity(target, sys.stdout) in self._identities:
            name = STDOUT_NAME if target == STREAM else target
            raise CracError(f"{name} is an input and would be overwritten: name another output")
        if not is_stream(target):
            check_writable(target)

    def would_read(self, folder: Path) -> bool:
        """Whether it is a new or empty folder whose files a second run would take for input."""
        is_inside = any(
            own in parent.parents
            for input in self._folders
            for own, parent in zip(_forms(input), _forms(folder), strict=True)
        )
        return is_inside and not (folder.is_dir() and any(folder.glob("[!.]*")))


def mark_as_output(folder: Path) -> None:
    """No command then reads it as a part of a folder around it."""
    folder.resolve().mkdir(parents=True, exist_ok=True)
    (folder / OUTPUT_MARK).touch()


def check_writable(target: Path) -> None:
    """For a file that is to be written."""
    _check_place(target)
    if target.is_dir():
        raise CracError(f"cannot write {target}: it is a folder")
    _check_folder_around(target, _real(target).parent)
    if target.exists() and not os.access(target, os.W_OK):
        raise CracError(f"cannot write {target}: it is read-only")


def check_writable_folder(folder: Path) -> None:
    """For a folder that is to be made or added to."""
    _check_place(folder)
    _check_folder_around(folder, _real(folder))


def _check_place(target: Path) -> None:
    try:
        target.stat()
    except OSError as error:  # such as a name that is too long, or a link to itself
        if error.errno not in (errno.ENOENT, errno.ENOTDIR):
            raise CracError(f"cannot write {target}: {error.strerror}") from None
    if model := next(filter(None, map(_model_of, _forms(target))), None):
        raise CracError(f"{target} would change a model, {model}: name another output")


def _check_folder_around(target: Path, folder: Path) -> None:
    folder = next(own for own in (folder, *folder.parents) if own.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise CracError(f"cannot write {target}: {folder} is not a folder you may write to")


def _model_of(path: Path) -> Path | None:
    for bundled in (BUNDLED_MODEL, *NAMED_MODELS.values()):
        if path.is_relative_to(bundled):
            return bundled
    if any(fnmatch(path.name, own) for own in _MODEL_FILES) and _is_model(path.parent):
        return path.parent
    folders = (own.parent for own in (path, *path.parents) if own.name in _MODEL_FOLDERS)
    return next(filter(_is_model, folders), None)


def _is_model(folder: Path) -> bool:
    is_described = any((folder / name).is_file() for name in _MODEL_DESCRIPTIONS)
    has_weights = (any(folder.glob(f"{place}*.safetensors")) for place in ("", "treebank/"))
    return is_run(folder) or (is_described and any(has_weights))


def _forms(path: Path) -> tuple[Path, Path]:
    """With and without its links: a model from the hub is a folder of links."""
    return Path(os.path.abspath(path)), _real(path)  # noqa: PTH100


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # `resolve` raises on a loop of links


def _with_companion(source: Source) -> Iterator[Source]:
    yield source
    if source.companion:
        yield source.companion


def _identity(path: Path, stream: IO[Any] | None) -> _Identity | None:
    """Of a regular file. `stream` is what `-` stands for."""
    with suppress(OSError):
        status = os.fstat(stream.fileno()) if path == STREAM and stream else path.stat()
        return (status.st_dev, status.st_ino) if S_ISREG(status.st_mode) else None
    return None

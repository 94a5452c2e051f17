"""Finding data files in a zip or a folder, and reading treebank and split from their names."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from crac.errors import InputError
from crac.source import Source

_OFFICIAL_NAME = re.compile(r"(.+)-corefud-(train|dev|test|minidev|minitest)\.[^.]+")
_MAX_ZIP_DEPTH = 3


@dataclass(frozen=True, slots=True)
class DataFile:
    source: Source
    treebank: str | None
    split: str | None


def parse_name(filename: str) -> tuple[str | None, str | None]:
    """Treebank and split of `<treebank>-corefud-<split>.<suffix>`; two Nones for other names."""
    match = _OFFICIAL_NAME.fullmatch(Path(filename).name)
    return (match[1], match[2]) if match else (None, None)


def find_files(path: str | Path, suffixes: Sequence[str] = (".conllu",)) -> list[DataFile]:
    """The files with these suffixes in a folder or zip, or the one file named, whatever its suffix.

    Zips inside a folder or zip are opened only if it has no such files of its own, so that a
    release beside its unpacked copy, or a submission beside its input, is not read twice.
    """
    path = Path(path)
    if not path.exists():
        raise InputError(path, None, "no such file or folder")
    if path.is_dir():
        return _describe(path, [Source.from_path(file) for file in _walk(path)], suffixes)
    if path.suffix.lower() == ".zip":
        return find_in_zip(Source.from_path(path), suffixes)
    return [DataFile(Source.from_path(path), *parse_name(path.name))]


def find_in_zip(archive: Source, suffixes: Sequence[str] = (".conllu",)) -> list[DataFile]:
    return _describe(archive, _members(archive), suffixes)


def _describe(place: object, contents: list[Source], suffixes: Sequence[str]) -> list[DataFile]:
    sources = _choose(contents, tuple(suffix.lower() for suffix in suffixes))
    if not sources:
        raise InputError(place, None, f"holds no {' or '.join(suffixes)} files")
    sources.sort(key=lambda source: (source.name, str(source)))
    return _without_copies(DataFile(source, *parse_name(source.name)) for source in sources)


def _is_hidden(name: str) -> bool:
    return name == "__MACOSX" or (name.startswith(".") and name not in (".", ".."))


def _is_skipped(folder: Path) -> bool:
    """A run folder holds JSON Lines that are no corpus."""
    return _is_hidden(folder.name) or all(
        (folder / n).is_file() for n in ("run.json", "recipe.yaml")
    )


def _walk(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise InputError(error.filename, None, error.strerror or str(error))

    visited = set()
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        if (real := Path(parent).resolve()) in visited:
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(name for name in folders if not _is_skipped(Path(parent, name)))
        yield from (Path(parent, name) for name in names if not _is_hidden(name))


def _members(source: Source) -> list[Source]:
    with source.open_zip() as archive:
        names = [info.filename for info in archive.infolist() if not info.is_dir()]
    if len(set(names)) < len(names):
        raise InputError(source, None, "holds two files of the same name")
    visible = (name for name in names if not any(map(_is_hidden, re.split(r"[/\\]", name))))
    return [source.member(name) for name in visible]


def _choose(sources: list[Source], suffixes: tuple[str, ...]) -> list[Source]:
    return [source for source in sources if source.name.lower().endswith(suffixes)] or [
        found
        for source in sources
        if source.name.lower().endswith(".zip") and len(source.members) < _MAX_ZIP_DEPTH
        for found in _choose(_members(source), suffixes)
    ]


def _without_copies(files: Iterable[DataFile]) -> list[DataFile]:
    kept: dict[object, DataFile] = {}
    for file in files:
        first = kept.setdefault((file.treebank, file.split) if file.treebank else file, file)
        if first is not file and first.source.read_bytes() != file.source.read_bytes():
            cause = f"differs from {first.source}, also {file.treebank} {file.split}; keep one"
            raise InputError(file.source, None, cause)
    return list(kept.values())

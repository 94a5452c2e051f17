"""Finding data files in a zip or a folder, and reading treebank and split from their names."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from crac.corpus.files.exports import find_exports, with_text
from crac.errors import InputError
from crac.names import legible
from crac.source import Source

EXPERIMENT_MARK = ".crac-experiment"
OUTPUT_MARK = ".crac-output"
EVALUATION_FILE = "crac-evaluation.json"
_OFFICIAL_NAME = re.compile(r"(.+)-corefud-(train|dev|test|minidev|minitest)\.[^.]+")
_MAX_ZIP_DEPTH = 3
_ENTITY = re.compile(r"[\t|]Entity=")


@dataclass(frozen=True, slots=True)
class DataFile:
    source: Source
    treebank: str | None
    split: str | None
    blind: Source | None = None
    """The same dev set without its coreference, if that was found too."""
    is_split_guessed: bool = False
    """Whether its split is only a word of its name, perhaps by accident: `train_wreck.conllu`."""

    @property
    def input(self) -> Source:
        """What a system is given to resolve."""
        return self.blind or self.source


@dataclass(frozen=True, slots=True)
class Contents:
    """All that a folder or zip holds. Only `files` may be data."""

    files: list[Source] = field(default_factory=list)
    hidden_files: list[Source] = field(default_factory=list)
    skipped_folders: list[Source] = field(default_factory=list)


def is_single_file(path: str | Path) -> bool:
    return not Path(path).is_dir() and Path(path).suffix.lower() != ".zip"


def is_blind(source: Source) -> bool:
    """Whether it is a CoNLL-U file without coreference."""
    return _has_suffix(source, ".conllu") and not _ENTITY.search(source.read_text())


class NoFilesError(InputError):
    """A folder or zip has no file with any of the suffixes."""


def parse_name(filename: str) -> tuple[str | None, str | None]:
    """Treebank and split of `<treebank>-corefud-<split>.<suffix>`; two Nones for other names."""
    match = _OFFICIAL_NAME.fullmatch(legible(Path(filename).name))
    return (match[1], match[2]) if match else (None, None)


def find_files(
    path: str | Path, suffixes: Sequence[str] = (".conllu",), *, exports: bool = False
) -> list[DataFile]:
    """The files with these suffixes in a folder or zip, or the one file named, whatever its suffix.

    Zips inside a folder or zip are opened only if it has no such files of its own, so that a
    release beside its unpacked copy, or a submission beside its input, is not read twice.
    The task gives a gold dev file and its blind input one name; they are found as one file.
    With `exports`, annotation tools' files count too, and the texts that belong to them do not.
    """
    path = Path(path)
    if not path.exists():
        raise InputError(path, None, "no such file or folder")
    if is_single_file(path):
        return [DataFile(with_text(Source.from_path(path)), *parse_name(path.name))]
    return _describe(Source.from_path(path), suffixes, exports)


def find_in_zip(archive: Source, suffixes: Sequence[str] = (".conllu",)) -> list[DataFile]:
    return _describe(archive, suffixes)


def contents(place: Source) -> Contents:
    """Of a folder or a zip. The zips in it stay closed."""
    return _walk(place.path) if not place.members and place.path.is_dir() else _members(place)


def _describe(place: Source, suffixes: Sequence[str], exports: bool = False) -> list[DataFile]:
    found = contents(place)
    sources = _choose(found.files, tuple(suffix.lower() for suffix in suffixes), exports)
    if not sources:
        others = ", and no export of brat, INCEpTION (as WebAnno TSV) or Label Studio" * exports
        if results := [own for own in found.skipped_folders if not is_hidden(own.name)]:
            others += f"; a folder of results, such as {results[0]}, is read only if it is named"
        raise NoFilesError(place, None, f"holds no {' or '.join(suffixes)} files{others}")
    sources.sort(key=lambda source: (source.name, str(source)))
    files = [DataFile(source, *parse_name(source.name)) for source in sources]
    namesakes = defaultdict(list)
    for file in files:
        namesakes[(file.treebank, file.split) if file.treebank else file].append(file)
    return [_as_one(group) for group in namesakes.values()]


def is_hidden(name: str) -> bool:
    return name == "__MACOSX" or (name.startswith(".") and name not in (".", ".."))


def is_run(folder: Path) -> bool:
    return all((folder / name).is_file() for name in ("run.json", "recipe.yaml"))


def _is_skipped(folder: Path) -> bool:
    """A run folder holds JSON Lines that are no corpus, and a marked one holds our results."""
    marks = (EXPERIMENT_MARK, OUTPUT_MARK, EVALUATION_FILE)
    return is_hidden(folder.name) or is_run(folder) or any((folder / m).is_file() for m in marks)


def _walk(folder: Path) -> Contents:
    def refuse(error: OSError) -> None:
        raise InputError(error.filename, None, error.strerror or str(error))

    found, visited = Contents(), set()
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        if (real := Path(parent).resolve()) in visited:
            folders.clear()
            continue
        visited.add(real)
        skipped = {name for name in folders if _is_skipped(Path(parent, name))}
        folders[:] = sorted({*folders} - skipped)
        found.skipped_folders.extend(Source(Path(parent, name)) for name in sorted(skipped))
        for name in names:
            kind = found.hidden_files if is_hidden(name) else found.files
            kind.append(Source(Path(parent, name)))
    return found


def _members(source: Source) -> Contents:
    with source.open_zip() as archive:
        names = [info.filename for info in archive.infolist() if not info.is_dir()]
    if len(set(names)) < len(names):
        raise InputError(source, None, "holds two files of the same name")
    found, skipped = Contents(), set()
    for name in names:
        parts = re.split(r"[/\\]", name)
        depth = next((depth for depth, part in enumerate(parts, 1) if is_hidden(part)), None)
        if depth is None:
            found.files.append(source.member(name))
        elif depth == len(parts):
            found.hidden_files.append(source.member(name))
        else:
            skipped.add("/".join(parts[:depth]))
    found.skipped_folders.extend(map(source.member, sorted(skipped)))
    return found


def _choose(sources: list[Source], suffixes: tuple[str, ...], exports: bool) -> list[Source]:
    exported, sources = find_exports(sources) if exports else ([], sources)
    return exported + [source for source in sources if _has_suffix(source, *suffixes)] or [
        found
        for source in sources
        if _has_suffix(source, ".zip") and len(source.members) < _MAX_ZIP_DEPTH
        for found in _choose(_members(source).files, suffixes, exports)
    ]


def _has_suffix(source: Source, *suffixes: str) -> bool:
    return source.name.lower().endswith(suffixes)


def _as_one(files: list[DataFile]) -> DataFile:
    """Files of one treebank and split must be copies, or else a dev set's gold and blind forms."""
    if len(files) > 1 and files[0].split in ("dev", "minidev"):
        blind = [file for file in files if is_blind(file.source)]
        gold = [file for file in files if file not in blind]
        if blind and gold and all(_has_suffix(file.source, ".conllu") for file in gold):
            return replace(_first_of_copies(gold), blind=_first_of_copies(blind).source)
    return _first_of_copies(files)


def _first_of_copies(files: list[DataFile]) -> DataFile:
    first, *others = files
    for file in others:
        if first.source.read_bytes() != file.source.read_bytes():
            cause = f"differs from {first.source}, also {file.treebank} {file.split}; keep one"
            raise InputError(file.source, None, cause)
    return first

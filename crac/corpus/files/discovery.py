"""Finding data files in a zip or a folder, and reading treebank and split from their names."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from crac.corpus.files.exports import find_exports, with_text
from crac.errors import InputError
from crac.source import Source

EXPERIMENT_MARK = ".crac-experiment"
EVALUATION_FILE = "crac-evaluation.json"
_OFFICIAL_NAME = re.compile(r"(.+)-corefud-(train|dev|test|minidev|minitest)\.[^.]+")
_MAX_ZIP_DEPTH = 3
_ENTITY = re.compile(rb"[\t|]Entity=")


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


def is_blind(source: Source) -> bool:
    """Whether it is a CoNLL-U file without coreference."""
    return _has_suffix(source, ".conllu") and not _ENTITY.search(source.read_bytes())


class NoFilesError(InputError):
    """A folder or zip has no file with any of the suffixes."""


def parse_name(filename: str) -> tuple[str | None, str | None]:
    """Treebank and split of `<treebank>-corefud-<split>.<suffix>`; two Nones for other names."""
    match = _OFFICIAL_NAME.fullmatch(Path(filename).name)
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
    if path.is_dir():
        return _describe(path, [Source.from_path(file) for file in _walk(path)], suffixes, exports)
    if path.suffix.lower() == ".zip":
        return _describe(path, _members(Source.from_path(path)), suffixes, exports)
    return [DataFile(with_text(Source.from_path(path)), *parse_name(path.name))]


def find_in_zip(archive: Source, suffixes: Sequence[str] = (".conllu",)) -> list[DataFile]:
    return _describe(archive, _members(archive), suffixes)


def _describe(
    place: object, contents: list[Source], suffixes: Sequence[str], exports: bool = False
) -> list[DataFile]:
    sources = _choose(contents, tuple(suffix.lower() for suffix in suffixes), exports)
    if not sources:
        others = ", and no export of brat, INCEpTION (as WebAnno TSV) or Label Studio" * exports
        raise NoFilesError(place, None, f"holds no {' or '.join(suffixes)} files{others}")
    sources.sort(key=lambda source: (source.name, str(source)))
    files = [DataFile(source, *parse_name(source.name)) for source in sources]
    namesakes = defaultdict(list)
    for file in files:
        namesakes[(file.treebank, file.split) if file.treebank else file].append(file)
    return [_as_one(group) for group in namesakes.values()]


def _is_hidden(name: str) -> bool:
    return name == "__MACOSX" or (name.startswith(".") and name not in (".", ".."))


def _is_skipped(folder: Path) -> bool:
    """A run folder holds JSON Lines that are no corpus, and an experiment's holds predictions."""
    is_run = all((folder / name).is_file() for name in ("run.json", "recipe.yaml"))
    has_predictions = any((folder / name).is_file() for name in (EXPERIMENT_MARK, EVALUATION_FILE))
    return _is_hidden(folder.name) or is_run or has_predictions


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


def _choose(sources: list[Source], suffixes: tuple[str, ...], exports: bool) -> list[Source]:
    exported, sources = find_exports(sources) if exports else ([], sources)
    return exported + [source for source in sources if _has_suffix(source, *suffixes)] or [
        found
        for source in sources
        if _has_suffix(source, ".zip") and len(source.members) < _MAX_ZIP_DEPTH
        for found in _choose(_members(source), suffixes, exports)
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

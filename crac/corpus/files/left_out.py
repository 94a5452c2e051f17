"""Saying which files of a folder or zip a command does not read."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from crac.corpus.files.discovery import DataFile, contents, is_hidden, is_single_file, parse_name
from crac.source import Source

logger = logging.getLogger(__name__)

_NAMES_SHOWN, _SUFFIXES_SHOWN = 12, 6
_PAPERWORK = ("readme", "license", "licence", "changelog", "contributing")

_Place = tuple[Path, tuple[str, ...]]


def note_left_out(path: str | Path, files: Sequence[DataFile]) -> None:
    """One line about all that is there besides `files`. It warns if any of that may be data."""
    if is_single_file(path):
        return
    sources = (source for file in files for source in (file.source, file.blind) if source)
    read = {(own.path, own.members) for s in sources for own in (s, s.companion) if own}
    read_inside = {(file, members[:n]) for file, members in read for n in range(len(members))}
    root = Source.from_path(path)
    official = {(file.treebank, file.split) for file in files if file.treebank}

    def is_expected(name: str) -> bool:
        """The task's zips hold each file in several formats."""
        return _is_no_data(name) or parse_name(name) in official

    names = sorted(_unread(root, root, read, read_inside), key=lambda n: (is_expected(n), n))
    if names:
        level = logging.INFO if is_expected(names[0]) else logging.WARNING
        counts = Counter("folder(s)" if name.endswith("/") else "file(s)" for name in names)
        counted = " and ".join(f"{count:,} {kind}" for kind, count in sorted(counts.items()))
        logger.log(level, "%s: left out %s: %s", path, counted, _list(names), extra={"once": True})


def _unread(
    root: Source, place: Source, read: set[_Place], read_inside: set[_Place]
) -> Iterator[str]:
    found = contents(place)
    yield from (_name(root, folder) + "/" for folder in found.skipped_folders)
    for source in (*found.files, *found.hidden_files):
        if (source.path, source.members) in read_inside:
            yield from _unread(root, source, read, read_inside)
        elif (source.path, source.members) not in read and not source.name.startswith(".crac-"):
            yield _name(root, source)


def _name(root: Source, source: Source) -> str:
    return "/".join((*source.path.relative_to(root.path).parts, *source.members))


def _is_no_data(name: str) -> bool:
    """A folder of our own results, a hidden file, a README or a licence."""
    path = PurePosixPath(name)
    return name.endswith("/") or is_hidden(path.name) or path.stem.lower() in _PAPERWORK


def _list(names: list[str]) -> str:
    """The first by name, and the others by their suffixes."""
    shown, others = ", ".join(names[:_NAMES_SHOWN]), names[_NAMES_SHOWN:]
    if not others:
        return shown
    suffixes = Counter(PurePosixPath(name).suffix.lower() or "without a suffix" for name in others)
    kinds = [f"{count:,} {suffix}" for suffix, count in suffixes.most_common(_SUFFIXES_SHOWN)]
    kinds += ["..."] * (len(suffixes) > _SUFFIXES_SHOWN)
    return f"{shown} and {len(others):,} more ({', '.join(kinds)})"

"""Finding the files that a command was given: files, folders, zips and standard input."""

import logging
import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path, PurePath

from crac.corpus.document import Document
from crac.corpus.files.annotated import find_if_any, stem
from crac.corpus.files.discovery import DataFile, find_files, is_single_file
from crac.corpus.files.left_out import note_left_out
from crac.corpus.files.streams import STREAM, is_stream
from crac.corpus.formats import jsonl
from crac.corpus.formats.table import (
    ANNOTATED_SUFFIXES,
    FORMATS,
    SKELETON_FORMATS,
    SUFFIXES,
    export_format,
    export_suffix_format,
    format_of,
    implied_format,
)
from crac.corpus.text.languages import treebank_language
from crac.errors import InputError
from crac.source import Source

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True, eq=False)
class Input:
    """One file. There may be very many, so it holds little."""

    source: Source
    place: str
    """Its path inside the folder or zip that was named, or else its name."""
    format: str
    treebank: str | None = None
    language: str | None = None
    """A code or AUTO, for the documents that name none."""
    is_format_named: bool = True
    pipe: Iterator[bytes] | None = None
    """Its lines, if it is JSON Lines that can be read only once."""
    skeleton: Source | None = None
    """The CoNLL-U file that it is read against, if its format needs one."""
    twin: Source | None = None
    """The same dev set with or without its coreference, which is no output's to replace."""

    def treebank_of(self, document: Document) -> str | None:
        """The file's treebank does not serve a line in another language."""
        own = treebank_language(self.treebank)
        return self.treebank if own is None or document.language in (None, own) else None


def is_collection(path: Path) -> bool:
    return path != STREAM and not is_single_file(path)


def find_inputs(
    paths: Sequence[Path],
    *,
    format: str | None = None,
    treebank: str | None = None,
    language: str | None = None,
    usual_language: str | None = None,
) -> list[Input]:
    """Each file, once. An official name gives the treebank, if nothing else does.

    `usual_language` is for the files whose language nothing tells.
    """
    inputs: list[Input] = []
    seen: set[tuple[str, ...]] = set()
    for path, prefix in zip(paths, _prefixes(paths), strict=True):
        for file in data_files(path, format):
            if len(paths) > 1:
                if (key := _key(file.source)) in seen:
                    logger.warning("%s is given twice, and read once", file.source)
                    continue
                seen.add(key)
            own_treebank = treebank or (None if language else file.treebank)
            input = Input(
                file.source,
                (prefix / place_of(file.source, path)).as_posix(),
                format or format_of(file.source.name) or _export_format(file.source) or "",
                own_treebank,
                language or treebank_language(own_treebank) or usual_language,
                is_format_named=bool(format),
                twin=file.blind,
            )
            if is_stream(path):
                input = _piped(input, iter(sys.stdin.buffer) if path == STREAM else _lines(path))
            elif not input.format:
                input = replace(input, format=_format_without_suffix(file.source))
            inputs.append(input)
    return _without_companions(inputs)


def _without_companions(inputs: list[Input]) -> list[Input]:
    """A pattern such as `brat/*` names each text beside its annotation."""
    texts = {_key(input.source.companion) for input in inputs if input.source.companion}
    return [input for input in inputs if not (texts and _key(input.source) in texts)]


def _key(source: Source) -> tuple[str, ...]:
    return os.path.realpath(source.path), *source.members


def _prefixes(paths: Sequence[Path]) -> list[PurePath]:
    """What keeps several paths' files apart: a folder's name, and if names repeat, its parents."""
    if len(paths) == 1:
        return [PurePath()]
    whole = [Path(os.path.abspath(path)) for path in paths]  # noqa: PTH100 (links keep their names)
    folders = [
        (own if own.is_dir() else own.with_suffix("")) if is_collection(path) else None
        for path, own in zip(paths, whole, strict=True)
    ]
    if len({own.name for own in whole}) == len(set(whole)):
        return [PurePath(folder.name if folder else "") for folder in folders]
    root = os.path.commonpath([own.parent for own in whole])
    return [(f or own.parent).relative_to(root) for f, own in zip(folders, whole, strict=True)]


def _lines(path: Path) -> Iterator[bytes]:
    with path.open("rb") as stream:
        yield from stream


def _piped(input: Input, lines: Iterator[bytes]) -> Input:
    """JSON Lines is read as it comes. Any other format is held in memory."""
    opening = _opening(lines)
    lines = chain([opening], lines)
    if input.format == jsonl.FORMAT.name or (not input.format and _is_jsonl(input.source, opening)):
        return replace(input, format=jsonl.FORMAT.name, pipe=lines)
    source = Source.from_bytes(str(input.source), b"".join(lines))
    return replace(input, source=source, format=input.format or implied_format(source))


def _export_format(source: Source) -> str | None:
    """In a zip, discovery has let through no other file with such a suffix."""
    return export_suffix_format(source.name) if source.members else export_format(source)


def _format_without_suffix(source: Source) -> str:
    is_jsonl = not source.members and _is_jsonl(source, _opening(_lines(source.path)))
    return jsonl.FORMAT.name if is_jsonl else implied_format(source)


def _opening(lines: Iterator[bytes]) -> bytes:
    """All up to the end of the first line that is not blank."""
    read = []
    for line in lines:
        read.append(line)
        if line.strip():
            break
    return b"".join(read)


def _is_jsonl(source: Source, opening: bytes) -> bool:
    start = Source.from_bytes(str(source), opening)
    return opening.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{") and (
        implied_format(start) == jsonl.FORMAT.name
    )


def data_files(path: Path, format: str | None) -> list[DataFile]:
    if path == STREAM:
        return [DataFile(Source.from_path("stdin"), None, None)]
    files = _find(path, format)
    data = [file for file in files if not _is_paperwork(file.source.name)] or files
    chosen = [file for file in data if format and _named_format(file) == format] or data
    note_left_out(path, chosen)
    return chosen


def _named_format(file: DataFile) -> str | None:
    return format_of(file.source.name) or export_suffix_format(file.source.name)


def _find(path: Path, format: str | None) -> list[DataFile]:
    if format in SKELETON_FORMATS:
        return find_files(path, FORMATS[format].suffixes)
    exports = format is None or FORMATS[format].is_export
    try:
        return _without_markdown_paperwork(path, find_files(path, SUFFIXES, exports=exports))
    except InputError:
        # The LLM track's zips have each official name twice, which `find_files` refuses.
        annotated = find_if_any(path, ANNOTATED_SUFFIXES)
        texts = find_if_any(path, FORMATS["text"].suffixes)
        if not (annotated and texts):
            raise
    taken = {stem(file) for file in annotated if file.treebank and format != "text"}
    return annotated + [file for file in texts if stem(file) not in taken]


def _without_markdown_paperwork(path: Path, files: list[DataFile]) -> list[DataFile]:
    """README.md is text like any other, except beside annotated data, even if that is zipped."""
    names = ("readme.md", "license.md", "licence.md", "changelog.md", "contributing.md")
    others = [file for file in files if file.source.name.lower() not in names]
    if not others and is_collection(path):
        return find_if_any(path, ANNOTATED_SUFFIXES, exports=True) or files
    is_data = any((own := _named_format(file)) and FORMATS[own].is_annotated for file in others)
    return others if is_data else files


def _is_paperwork(name: str) -> bool:
    return name.lower() in ("readme.txt", "license.txt", "licence.txt")


def place_of(source: Source, root: Path) -> PurePath:
    if not is_collection(root):
        return PurePath(source.path.name)
    parts = [*source.path.relative_to(root).parts]
    for member in source.members:
        parts[-1:] = [part.removesuffix(".zip") for part in parts[-1:]]
        parts += member.replace("\\", "/").split("/")
    if source.alias:  # in place of `annotation/DOCUMENT/USER.tsv`
        parts[-3:] = [source.alias]
    return PurePath(*(part for part in parts if part not in ("", ".", "..")))

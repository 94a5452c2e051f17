"""Finding and reading annotated files under any names, each with a treebank to count it in."""

import sys
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path, PurePath

from crac.corpus.document import Document
from crac.corpus.files.discovery import DataFile, NoFilesError, find_files, is_single_file
from crac.corpus.files.left_out import note_left_out
from crac.corpus.files.splits import path_from, place, select_split
from crac.corpus.formats.table import (
    ANNOTATED_SUFFIXES,
    FORMATS,
    SKELETON_FORMATS,
    export_format,
    format_of,
    read_documents,
)
from crac.errors import InputError
from crac.names import legible
from crac.source import Source

STDIN = "-"


def find_annotated(path: str) -> list[DataFile]:
    """The files of a path or of `-`, all with a treebank.

    Without an official name, a file named alone is its own treebank. In a folder, a file whose
    path names no split belongs to the folder that it lies in.
    """
    if path == STDIN:
        return [DataFile(Source.from_bytes("<stdin>", sys.stdin.buffer.read()), "stdin", None)]
    files = find_files(path, ANNOTATED_SUFFIXES, exports=True)
    note_left_out(path, files)
    return [_with_treebank(file, path) for file in files]


def find_responses(path: str, stems: Collection[str], format: str | None) -> list[DataFile]:
    """As `find_annotated`, but the LLM track's files stand in where no others have these stems.

    The official zips hold each name in several formats, so only `format` puts those files first.
    """
    if path == STDIN or is_single_file(path):
        return find_annotated(path)
    usual = find_if_any(path, ANNOTATED_SUFFIXES, exports=True)
    is_enough = format not in SKELETON_FORMATS and any(stem(file) in stems for file in usual)
    files = usual if is_enough else find_answers(path, stems, format) or usual
    note_left_out(path, files)
    return [_with_treebank(file, path) for file in files]


def find_answers(path: str | Path, stems: Collection[str], format: str | None) -> list[DataFile]:
    """The files of a folder or zip that need a skeleton: in `format`, or else in any such format.

    Most `.txt` and `.json` files are something else, so they need one of the stems, or an
    official name.
    """
    found: dict[str, tuple[str, DataFile]] = {}
    for name in [format] if format in SKELETON_FORMATS else SKELETON_FORMATS:
        for file in find_if_any(path, FORMATS[name].suffixes):
            if file.treebank or stem(file) in stems:
                other, twin = found.setdefault(str(file.source).rpartition(".")[0], (name, file))
                if twin is not file:
                    cause = f"lies beside {twin.source.name}: say --from {name} or --from {other}"
                    raise InputError(file.source, None, cause)
    return [file for _, file in found.values()]


def find_if_any(
    path: str | Path, suffixes: Sequence[str], *, exports: bool = False
) -> list[DataFile]:
    """As `find_files`, but a folder or zip may have none."""
    try:
        return find_files(path, suffixes, exports=exports)
    except NoFilesError:
        return []


def in_memory(source: Source) -> Source:
    """A copy that can be read again, as a pipe cannot."""
    return source.in_memory()


def stem(file: DataFile) -> str:
    """The name by which a file pairs with one in another format."""
    return legible(PurePath(file.source.name).stem)


def choose(
    files: Sequence[DataFile], path: str, split: str | None, treebanks: Sequence[str]
) -> list[DataFile]:
    """The files of `path` in that split and those treebanks, none of which may be absent."""
    chosen, treebanks = list(files), list(map(legible, treebanks))
    if path != STDIN and is_single_file(path) and (split or treebanks):
        # Asked for by name, a file alone also answers to the treebank and split of its path.
        (found,) = find_files(path)
        placed = place(found, Path(path))
        if placed.split and (not treebanks or placed.treebank in treebanks):
            files = chosen = [placed]
    if split and not (chosen := select_split(files, split)):
        known = sorted({file.split for file in files if file.split})
        raise InputError(path, None, f"has no {split} split; it has {', '.join(known) or 'none'}")
    known = sorted({str(file.treebank) for file in chosen})
    if absent := [name for name in treebanks if name not in known]:
        raise InputError(path, None, f"has no {', '.join(absent)}; it has {', '.join(known)}")
    return [file for file in chosen if not treebanks or file.treebank in treebanks]


def annotated_format(source: Source, default: str | None) -> str:
    """The format of a file's suffix; for other suffixes, such as `.key`, `default` or CoNLL-U."""
    format = format_of(source.name) or export_format(source)
    return format if format and FORMATS[format].is_annotated else default or "conllu"


def read_annotated(
    source: Source, default_format: str | None = None, skeleton: Sequence[Document] = ()
) -> list[Document]:
    format = annotated_format(source, default_format)
    documents = read_documents(source, format=format, skeleton=skeleton)
    if not documents:
        raise InputError(source, None, "holds no documents")
    return documents


def _with_treebank(file: DataFile, path: str) -> DataFile:
    if file.treebank:
        return file
    if is_single_file(path):
        return replace(file, treebank=stem(file))
    placed = place(file, Path(path))
    return placed if placed.split else replace(file, treebank=path_from(Path(path), file)[-2])

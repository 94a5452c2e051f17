"""Finding and reading annotated files under any names, each with a treebank to count it in."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePath

from crac.corpus.discovery import DataFile, find_files, select_split
from crac.corpus.document import Document
from crac.corpus.formats import ANNOTATED_SUFFIXES, format_of, read_documents
from crac.corpus.source import Source
from crac.errors import InputError

STDIN = "-"
_SPLITS = ("train", "dev", "test", "minidev", "minitest")


def find_annotated(path: str) -> list[DataFile]:
    """The files of a path or of `-`, all with a treebank.

    Without an official name, a file named alone is its own treebank, and one in a folder belongs
    to that folder: `litbank/dev/emma.conll` is of treebank litbank and split dev.
    """
    if path == STDIN:
        return [DataFile(Source.from_bytes("<stdin>", sys.stdin.buffer.read()), "stdin", None)]
    files = find_files(path, ANNOTATED_SUFFIXES)
    return [file if file.treebank else _placed(file, is_single_file(path)) for file in files]


def is_single_file(path: str) -> bool:
    return not Path(path).is_dir() and Path(path).suffix.lower() != ".zip"


def choose(
    files: Sequence[DataFile], path: str, split: str | None, treebanks: Sequence[str]
) -> list[DataFile]:
    """The files of `path` in that split and those treebanks, none of which may be absent."""
    chosen = list(files)
    if split and not (chosen := select_split(files, split)):
        known = sorted({file.split for file in files if file.split})
        raise InputError(path, None, f"has no {split} split; it has {', '.join(known) or 'none'}")
    known = sorted({str(file.treebank) for file in chosen})
    if absent := [name for name in treebanks if name not in known]:
        raise InputError(path, None, f"has no {', '.join(absent)}; it has {', '.join(known)}")
    return [file for file in chosen if not treebanks or file.treebank in treebanks]


def annotated_format(source: Source, default: str | None) -> str:
    """The format of a file's suffix; for other suffixes, such as `.key`, `default` or CoNLL-U."""
    format = format_of(source.name)
    return (default or "conllu") if format in (None, "text") else str(format)


def read_annotated(source: Source, default_format: str | None = None) -> list[Document]:
    documents = read_documents(source, format=annotated_format(source, default_format))
    if not documents:
        raise InputError(source, None, "holds no documents")
    return documents


def _placed(file: DataFile, alone: bool) -> DataFile:
    if alone:
        return replace(file, treebank=PurePath(file.source.name).stem)
    folders = PurePath(file.source.path.absolute(), *file.source.members).parts[:-1]
    split = folders[-1] if folders[-1] in _SPLITS else None
    return DataFile(file.source, folders[-2 if split else -1].removesuffix(".zip"), split)

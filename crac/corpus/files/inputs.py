"""Reading everything that a command was given: a file, a folder, a zip or standard input."""

import logging
import sys
from dataclasses import dataclass
from pathlib import Path, PurePath

from crac.corpus.catalog import language_of
from crac.corpus.document import Document
from crac.corpus.files.discovery import DataFile, find_files
from crac.corpus.formats.table import SUFFIXES, format_of, implied_format, read_documents
from crac.corpus.limits import check_limits
from crac.source import Source

logger = logging.getLogger(__name__)

STREAM = Path("-")


@dataclass(frozen=True, slots=True)
class Input:
    source: Source
    """Held in memory, since a pipe can be read only once and a file may change."""
    place: PurePath
    """Its path inside the folder or zip that was named, or else its name."""
    format: str
    treebank: str | None
    language: str | None
    documents: list[Document]


def is_collection(path: Path) -> bool:
    return path != STREAM and (path.is_dir() or path.suffix.lower() == ".zip")


def read_inputs(
    path: Path,
    *,
    format: str | None = None,
    treebank: str | None = None,
    language: str | None = None,
    entities: bool = True,
) -> list[Input]:
    """Read and check every file. An official name gives the treebank, if nothing else does."""
    inputs = []
    for file in _files(path, format):
        source = Source.from_bytes(str(file.source), file.source.read_bytes())
        own_format = format or implied_format(source)
        own_treebank = treebank or (None if language else file.treebank)
        own_language = language or (own_treebank and language_of(own_treebank))
        documents = read_documents(
            source, format=own_format, language=own_language, entities=entities
        )
        for document in documents:
            check_limits(document, source)
        if not any(document.words for document in documents):
            logger.warning("%s has no words", source)
        place = _place(file.source, path)
        inputs.append(Input(source, place, own_format, own_treebank, own_language, documents))
    return inputs


def _files(path: Path, format: str | None) -> list[DataFile]:
    if path == STREAM:
        return [DataFile(Source.from_bytes("stdin", sys.stdin.buffer.read()), None, None)]
    files = find_files(path, SUFFIXES)
    data = [file for file in files if not _is_paperwork(file.source.name)] or files
    chosen = [file for file in data if format_of(file.source.name) == format] or data
    if len(chosen) < len(files):
        skipped = len(files) - len(chosen)
        logger.info("skipping %d file(s): a README, a licence or another format", skipped)
    return chosen


def _is_paperwork(name: str) -> bool:
    return name.lower() in ("readme.txt", "license.txt", "licence.txt")


def _place(source: Source, root: Path) -> PurePath:
    if not is_collection(root):
        return PurePath(source.name)
    parts = [*source.path.relative_to(root).parts]
    for member in source.members:
        parts[-1:] = [part.removesuffix(".zip") for part in parts[-1:]]
        parts += member.replace("\\", "/").split("/")
    return PurePath(*(part for part in parts if part not in ("", ".", "..")))

"""Reading everything that a command was given: a file, a folder, a zip or standard input."""

import logging
import sys
from dataclasses import dataclass
from pathlib import Path, PurePath

from crac.corpus.catalog import language_of
from crac.corpus.document import Document
from crac.corpus.files.annotated import find_answers, find_if_any, in_memory, is_single_file, stem
from crac.corpus.files.discovery import DataFile, find_files
from crac.corpus.formats.table import (
    ANNOTATED_SUFFIXES,
    FORMATS,
    SKELETON_FORMATS,
    SUFFIXES,
    format_of,
    implied_format,
    implied_skeleton_format,
    read_documents,
)
from crac.corpus.limits import check_limits
from crac.errors import CracError, InputError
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
    skeleton: Source | None = None
    """The CoNLL-U file that it was read against, if its format needs one."""


def is_collection(path: Path) -> bool:
    return path != STREAM and not is_single_file(path)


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
        source = in_memory(file.source)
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


def read_with_skeleton(path: Path, skeleton: Path, *, format: str | None = None) -> list[Input]:
    """Read the LLM track's files. Two single files pair whatever their names; others by name."""
    if format and format not in SKELETON_FORMATS:
        raise CracError(f"--skeleton is for {' and '.join(SKELETON_FORMATS)}, not for {format}")
    originals = find_files(skeleton)
    if not is_collection(path):
        files = _files(path, format)
    elif not (files := find_answers(path, set(map(stem, originals)), format)):
        formats = [format] if format else SKELETON_FORMATS
        suffixes = " or ".join(FORMATS[name].suffixes[0] for name in formats)
        raise InputError(path, None, f"has no {suffixes} file named like one in {skeleton}")
    inputs = []
    for file in files:
        source, place = in_memory(file.source), _place(file.source, path)
        if not (own_format := format or implied_skeleton_format(source)):
            names = " nor ".join(SKELETON_FORMATS)
            cause = f"looks like neither {names}: leave out --skeleton, or say which with --from"
            raise InputError(source, None, cause)
        is_alone = len(originals) == 1 and not is_collection(path)
        original = in_memory(originals[0].source if is_alone else _twin(place, originals, skeleton))
        bare = read_documents(original, format="conllu", entities=False)
        for document in bare:
            check_limits(document, original)
        documents = read_documents(source, format=own_format, skeleton=bare)
        language = file.treebank and language_of(file.treebank)
        inputs.append(
            Input(source, place, own_format, file.treebank, language, documents, original)
        )
    return inputs


def _twin(place: PurePath, originals: list[DataFile], skeleton: Path) -> Source:
    """The skeleton's file of that name; of several, the one in the same folder."""
    named = [file.source for file in originals if stem(file) == place.stem]
    if len(named) > 1:
        named = [one for one in named if _place(one, skeleton).parent == place.parent] or named
    if len(named) != 1:
        count = f"{len(named)} files named" if named else "no"
        raise InputError(skeleton, None, f"has {count} {place.stem}.conllu, for {place}")
    return named[0]


def _files(path: Path, format: str | None) -> list[DataFile]:
    if path == STREAM:
        return [DataFile(Source.from_bytes("stdin", sys.stdin.buffer.read()), None, None)]
    files = _find(path, format)
    data = [file for file in files if not _is_paperwork(file.source.name)] or files
    chosen = [file for file in data if format_of(file.source.name) == format] or data
    if len(chosen) < len(files):
        skipped = len(files) - len(chosen)
        logger.info("skipping %d file(s): a README, a licence or another format", skipped)
    return chosen


def _find(path: Path, format: str | None) -> list[DataFile]:
    if format in SKELETON_FORMATS:
        return find_files(path, FORMATS[format].suffixes)
    try:
        return _without_markdown_paperwork(path, find_files(path, SUFFIXES))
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
        return find_if_any(path, ANNOTATED_SUFFIXES) or files
    is_data = any(file.source.name.lower().endswith(ANNOTATED_SUFFIXES) for file in others)
    return others if is_data else files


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

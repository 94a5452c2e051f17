"""Reading the LLM track's files against the CoNLL-U files that they annotate."""

import sys
from pathlib import Path, PurePath

from crac.corpus.files.annotated import find_answers, in_memory, stem
from crac.corpus.files.discovery import DataFile, find_files
from crac.corpus.files.inputs import Input, data_files, is_collection, place_of
from crac.corpus.files.left_out import note_left_out
from crac.corpus.files.parts import Part
from crac.corpus.files.streams import STREAM
from crac.corpus.formats.table import (
    FORMATS,
    SKELETON_FORMATS,
    implied_skeleton_format,
    read_documents,
)
from crac.corpus.limits import check_limits
from crac.errors import CracError, InputError
from crac.names import legible
from crac.source import Source


def read_with_skeleton(path: Path, skeleton: Path, *, format: str | None = None) -> list[Part]:
    """Read the LLM track's files. Two single files pair whatever their names; others by name."""
    if format and format not in SKELETON_FORMATS:
        raise CracError(f"--skeleton is for {' and '.join(SKELETON_FORMATS)}, not for {format}")
    originals = find_files(skeleton)
    if not is_collection(path):
        files = data_files(path, format)
    elif not (files := find_answers(path, set(map(stem, originals)), format)):
        formats = [format] if format else SKELETON_FORMATS
        suffixes = " or ".join(FORMATS[name].suffixes[0] for name in formats)
        raise InputError(path, None, f"has no {suffixes} file named like one in {skeleton}")
    else:
        note_left_out(path, files)
    parts = []
    for file in files:
        place = place_of(file.source, path)
        data = sys.stdin.buffer.read() if path == STREAM else file.source.read_bytes()
        source = Source.from_bytes(str(file.source), data)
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
        input = Input(source, place.as_posix(), own_format, file.treebank, skeleton=original)
        parts.append(Part(input, source, documents))
    return parts


def _twin(place: PurePath, originals: list[DataFile], skeleton: Path) -> Source:
    """The skeleton's file of that name; of several, the one in the same folder."""
    named = [file.source for file in originals if stem(file) == legible(place.stem)]
    if len(named) > 1:
        named = [one for one in named if place_of(one, skeleton).parent == place.parent] or named
    if len(named) != 1:
        count = f"{len(named)} files named" if named else "no"
        raise InputError(skeleton, None, f"has {count} {place.stem}.conllu, for {place}")
    return named[0]

"""The table of file formats, and reading and writing documents in any of them.

To add a format, write a module that defines a `Format`, and list it in FORMATS.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePath

from crac.corpus.document import Document
from crac.corpus.formats import (
    brat,
    conll2012,
    conllu,
    jsonl,
    label_studio,
    llm_json,
    llm_text,
    markdown,
    text,
    webanno,
)
from crac.corpus.formats.base import Format, Losses, ReadOptions
from crac.errors import CracError, InputError
from crac.names import legible
from crac.source import Opener, Source

FORMATS: dict[str, Format] = {
    format.name: format
    for format in (
        conllu.FORMAT,
        conll2012.FORMAT,
        jsonl.FORMAT,
        text.FORMAT,
        markdown.FORMAT,
        llm_json.FORMAT,
        llm_text.FORMAT,
        brat.FORMAT,
        webanno.FORMAT,
        label_studio.FORMAT,
    )
}
SKELETON_FORMATS = {name: format for name, format in FORMATS.items() if format.needs_skeleton}
_EXPORTS = {s: format for format in FORMATS.values() if format.is_export for s in format.suffixes}
_STANDALONE = [f for f in FORMATS.values() if not (f.needs_skeleton or f.is_export)]
SUFFIXES = tuple(suffix for format in _STANDALONE for suffix in format.suffixes)
ANNOTATED_SUFFIXES = tuple(
    suffix for format in _STANDALONE if format.is_annotated for suffix in format.suffixes
)
_NEEDS_SKELETON = "is read against its CoNLL-U file, with crac convert --skeleton"
_START_BYTES = 1 << 20


def format_of(name: str) -> str | None:
    """The format that a file name's suffix stands for, where there is no skeleton."""
    suffix = PurePath(name).suffix.lower()
    return next((format.name for format in _STANDALONE if suffix in format.suffixes), None)


def export_format(source: Source, opener: Opener | None = None) -> str | None:
    """The annotation tool whose export a file is. Other `.json` and `.tsv` files give None."""
    format = export_suffix_format(source.name)
    is_sure = format in (None, brat.FORMAT.name)  # an `.ann` file may well be empty
    return format if is_sure or shown_export_format(source, opener) == format else None


def export_suffix_format(name: str) -> str | None:
    """The export that a file of this name may be."""
    format = _EXPORTS.get(PurePath(name).suffix.lower())
    return format.name if format else None


def shown_export_format(source: Source, opener: Opener | None = None) -> str | None:
    """The export that a file starts like, whatever its name."""
    start = b""
    with suppress(InputError), Opener() as own:  # any other file may be unreadable
        start = (opener or own).read(source, _START_BYTES) if source.is_file() else b""
    return next((f.name for f in _EXPORTS.values() if f.recognises and f.recognises(start)), None)


def skeleton_format_of(name: str) -> str | None:
    """The format that a file name's suffix stands for, among those that need a skeleton."""
    suffix = PurePath(name).suffix.lower()
    return next((f.name for f in SKELETON_FORMATS.values() if suffix in f.suffixes), None)


def implied_skeleton_format(source: Source) -> str | None:
    """The format that needs a skeleton, if a file has its suffix or its look and is no CoNLL-U."""
    if PurePath(source.name).suffix.lower() in ANNOTATED_SUFFIXES or export_format(source):
        return None
    content, named = source.read_text(), skeleton_format_of(source.name)
    if _opens(conllu.FORMAT, content):
        return None
    formats = SKELETON_FORMATS.values()
    return next((f.name for f in formats if f.name == named or _opens(f, content)), None)


def read_documents(
    source: Source,
    *,
    format: str | None = None,
    language: str | None = None,
    entities: bool = True,
    only_annotated: bool = False,
    skeleton: Sequence[Document] = (),
) -> list[Document]:
    """Read a file in the named format, or in that of its suffix. `language` tokenises text."""
    chosen = _named(format or implied_format(source))
    if chosen.needs_skeleton and not skeleton:
        raise InputError(source, None, f"{chosen.name} {_NEEDS_SKELETON}")
    options = ReadOptions(
        language=language, entities=entities, only_annotated=only_annotated, skeleton=skeleton
    )
    return chosen.read(legibly_named(source), options)


def legibly_named(source: Source) -> Source:
    """Documents are named after their file, and those names are written as UTF-8."""
    name = legible(source.name)
    return source if name == source.name else replace(source, alias=name)


def implied_format(source: Source) -> str:
    """The format of a file's suffix; without a suffix, as in a pipe, that of its first lines."""
    format, suffix = format_of(source.name), PurePath(source.name).suffix
    if export := export_format(source):
        return export
    if format is None and suffix:
        cause = f"unknown suffix: use one of {', '.join(SUFFIXES)}, or name the format with --from"
        if meant := skeleton_format_of(source.name):
            cause += f"; {meant} {_NEEDS_SKELETON}"
        if meant := export_suffix_format(source.name):
            cause += f"; it does not start as a {meant} export does"
        raise InputError(source, None, cause)
    if format is not None and format != text.FORMAT.name:
        return format
    content = source.read_text()
    if not (suffix or _opens(jsonl.FORMAT, content)) and (export := shown_export_format(source)):
        return export
    matching = (f.name for f in FORMATS.values() if _opens(f, content))
    shown = next(matching, format or text.FORMAT.name)
    if shown in SKELETON_FORMATS:
        cause = f"this looks like {shown}, which {_NEEDS_SKELETON}; if it is not, say --from text"
        raise InputError(source, None, cause)
    if format and shown != format:
        cause = f"this looks like {shown}, not {format}: say --from {shown} or --from {format}"
        raise InputError(source, 1, cause)
    return shown


def fit(
    documents: Sequence[Document], format: str, lost: Losses | None = None
) -> tuple[list[Document], list[str]]:
    """The documents as `format` can hold them, and a phrase for each kind of thing lost.

    `lost` carries the counts from one call to the next.
    """
    lost = Losses() if lost is None else lost
    fitted = [_named(format).fit(document, lost) for document in documents]
    return fitted, [phrase.format(f"{count:,}") for phrase, count in lost.items() if count]


def format_documents(documents: Sequence[Document], format: str) -> str:
    """The documents as a new file. `fit` first makes them fit the format."""
    if (write := _named(format).write) is None:
        raise CracError(f"{format} is only read, not written")
    return write(documents)


def write_documents(
    source: Source, documents: Sequence[Document], *, format: str | None = None
) -> str:
    """The annotated file that the documents were read from, with only its coreference changed."""
    chosen = _named(format or implied_format(source))
    if chosen.rewrite is None:
        cause = _NEEDS_SKELETON if chosen.needs_skeleton else "cannot hold coreference"
        cause = "is only read, not written" if chosen.is_export else cause
        raise InputError(source, None, f"{chosen.name} {cause}")
    return chosen.rewrite(source, documents)


def _opens(format: Format, content: str) -> bool:
    return bool(format.opening and format.opening.match(content))


def _named(name: str) -> Format:
    if name not in FORMATS:
        raise CracError(f"unknown format {name!r}: use one of {', '.join(FORMATS)}")
    return FORMATS[name]

"""The table of file formats, and reading and writing documents in any of them.

To add a format, write a module that defines a `Format`, and list it in FORMATS.
"""

from collections.abc import Sequence
from pathlib import PurePath

from crac.corpus.document import Document
from crac.corpus.formats import conll2012, conllu, jsonl, text
from crac.corpus.formats.base import Format, Losses, ReadOptions
from crac.errors import CracError, InputError
from crac.source import Source

FORMATS: dict[str, Format] = {
    format.name: format
    for format in (
        conllu.FORMAT,
        conll2012.FORMAT,
        jsonl.FORMAT,
        text.FORMAT,
    )
}
SUFFIXES = tuple(suffix for format in FORMATS.values() for suffix in format.suffixes)
ANNOTATED_SUFFIXES = tuple(
    suffix for format in FORMATS.values() if format.is_annotated for suffix in format.suffixes
)


def format_of(name: str) -> str | None:
    """The format that a file name's suffix stands for."""
    suffix = PurePath(name).suffix.lower()
    return next((format.name for format in FORMATS.values() if suffix in format.suffixes), None)


def read_documents(
    source: Source,
    *,
    format: str | None = None,
    language: str | None = None,
    entities: bool = True,
) -> list[Document]:
    """Read a file in the named format, or in that of its suffix. `language` tokenises text."""
    options = ReadOptions(language=language, entities=entities)
    return _named(format or implied_format(source)).read(source, options)


def implied_format(source: Source) -> str:
    """The format of a file's suffix; without a suffix, as in a pipe, that of its first lines."""
    format = format_of(source.name)
    if format is None and PurePath(source.name).suffix:
        cause = f"unknown suffix: use one of {', '.join(SUFFIXES)}, or name the format with --from"
        raise InputError(source, None, cause)
    if format is not None and FORMATS[format].is_annotated:
        return format
    content = source.read_text()
    matching = (f.name for f in FORMATS.values() if f.opening and f.opening.match(content))
    shown = next(matching, format or text.FORMAT.name)
    if format and shown != format:
        cause = f"this looks like {shown}, not {format}: say --from {shown} or --from {format}"
        raise InputError(source, 1, cause)
    return shown


def fit(documents: Sequence[Document], format: str) -> tuple[list[Document], list[str]]:
    """The documents as `format` can hold them, and a phrase for each kind of thing lost."""
    lost = Losses()
    fitted = [_named(format).fit(document, lost) for document in documents]
    return fitted, [phrase.format(f"{count:,}") for phrase, count in lost.items() if count]


def format_documents(documents: Sequence[Document], format: str) -> str:
    """The documents as a new file. `fit` first makes them fit the format."""
    return _named(format).write(documents)


def write_documents(
    source: Source, documents: Sequence[Document], *, format: str | None = None
) -> str:
    """The annotated file that the documents were read from, with only its coreference changed."""
    chosen = _named(format or implied_format(source))
    if chosen.rewrite is None:
        raise InputError(source, None, f"{chosen.name} cannot hold coreference")
    return chosen.rewrite(source, documents)


def _named(name: str) -> Format:
    if name not in FORMATS:
        raise CracError(f"unknown format {name!r}: use one of {', '.join(FORMATS)}")
    return FORMATS[name]

"""The table of file formats, and reading and writing documents in any of them.

To add a format, write a module that defines a `Format`, and list it in FORMATS.
"""

from collections.abc import Sequence
from pathlib import PurePath

from crac.corpus.document import Document
from crac.corpus.formats import conll2012, conllu, jsonl, llm_json, llm_text, markdown, text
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
        markdown.FORMAT,
        llm_json.FORMAT,
        llm_text.FORMAT,
    )
}
SKELETON_FORMATS = {name: format for name, format in FORMATS.items() if format.needs_skeleton}
_STANDALONE = [format for format in FORMATS.values() if not format.needs_skeleton]
SUFFIXES = tuple(suffix for format in _STANDALONE for suffix in format.suffixes)
ANNOTATED_SUFFIXES = tuple(
    suffix for format in _STANDALONE if format.is_annotated for suffix in format.suffixes
)
_NEEDS_SKELETON = "is read against its CoNLL-U file, with crac convert --skeleton"


def format_of(name: str) -> str | None:
    """The format that a file name's suffix stands for, where there is no skeleton."""
    suffix = PurePath(name).suffix.lower()
    return next((format.name for format in _STANDALONE if suffix in format.suffixes), None)


def skeleton_format_of(name: str) -> str | None:
    """The format that a file name's suffix stands for, among those that need a skeleton."""
    suffix = PurePath(name).suffix.lower()
    return next((f.name for f in SKELETON_FORMATS.values() if suffix in f.suffixes), None)


def implied_skeleton_format(source: Source) -> str | None:
    """The format that needs a skeleton, if a file has its suffix or its look and is no CoNLL-U."""
    if PurePath(source.name).suffix.lower() in ANNOTATED_SUFFIXES:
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
    skeleton: Sequence[Document] = (),
) -> list[Document]:
    """Read a file in the named format, or in that of its suffix. `language` tokenises text."""
    chosen = _named(format or implied_format(source))
    if chosen.needs_skeleton and not skeleton:
        raise InputError(source, None, f"{chosen.name} {_NEEDS_SKELETON}")
    return chosen.read(source, ReadOptions(language=language, entities=entities, skeleton=skeleton))


def implied_format(source: Source) -> str:
    """The format of a file's suffix; without a suffix, as in a pipe, that of its first lines."""
    format = format_of(source.name)
    if format is None and PurePath(source.name).suffix:
        cause = f"unknown suffix: use one of {', '.join(SUFFIXES)}, or name the format with --from"
        if meant := skeleton_format_of(source.name):
            cause += f"; {meant} {_NEEDS_SKELETON}"
        raise InputError(source, None, cause)
    if format is not None and format != text.FORMAT.name:
        return format
    content = source.read_text()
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
    return _named(format).write(documents)


def write_documents(
    source: Source, documents: Sequence[Document], *, format: str | None = None
) -> str:
    """The annotated file that the documents were read from, with only its coreference changed."""
    chosen = _named(format or implied_format(source))
    if chosen.rewrite is None:
        cause = _NEEDS_SKELETON if chosen.needs_skeleton else "cannot hold coreference"
        raise InputError(source, None, f"{chosen.name} {cause}")
    return chosen.rewrite(source, documents)


def _opens(format: Format, content: str) -> bool:
    return bool(format.opening and format.opening.match(content))


def _named(name: str) -> Format:
    if name not in FORMATS:
        raise CracError(f"unknown format {name!r}: use one of {', '.join(FORMATS)}")
    return FORMATS[name]

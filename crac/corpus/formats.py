"""Reading and writing documents in whichever format a file has."""

import re
from collections.abc import Sequence
from pathlib import PurePath

from crac.corpus.conll2012 import format_conll2012, read_conll2012, write_conll2012
from crac.corpus.conllu import format_conllu, read_conllu, write_conllu
from crac.corpus.document import Document
from crac.corpus.jsonl import format_jsonl, read_jsonl, write_jsonl
from crac.corpus.source import Source
from crac.corpus.text import format_text, from_text
from crac.errors import CracError, InputError

FORMAT_SUFFIXES = {
    "conllu": (".conllu",),
    "conll2012": (".conll", ".conll2012", ".gold_conll", ".v4_gold_conll", ".v4_auto_conll"),
    "jsonl": (".jsonl", ".jsonlines", ".ndjson"),
    "text": (".txt",),
}
"""The suffixes that mean each format; the first is the one written."""

SUFFIXES = tuple(suffix for suffixes in FORMAT_SUFFIXES.values() for suffix in suffixes)
ANNOTATED_SUFFIXES = tuple(suffix for suffix in SUFFIXES if suffix not in FORMAT_SUFFIXES["text"])

_OPENINGS = {
    "conll2012": re.compile(r"\s*# ?begin document\b"),
    "conllu": re.compile(
        r"\s*+(?:# (?:newdoc|sent_id|global\.)|(?:#.*\n)*+[01][-.0-9]*(?:\t[^\t\n]+){9})"
    ),
    "jsonl": re.compile(r'\s*\{\s*"[^"\n]*"\s*:'),
}


def format_of(name: str) -> str | None:
    """The format that a file name's suffix stands for."""
    suffix = PurePath(name).suffix.lower()
    return next((format for format, known in FORMAT_SUFFIXES.items() if suffix in known), None)


def read_documents(
    source: Source,
    *,
    format: str | None = None,
    language: str | None = None,
    entities: bool = True,
) -> list[Document]:
    """Read a file in the named format, or in that of its suffix. `language` tokenises text."""
    match format or implied_format(source):
        case "conllu":
            return read_conllu(source, entities=entities)
        case "conll2012":
            return read_conll2012(source, entities=entities)
        case "jsonl":
            return read_jsonl(source, language=language, entities=entities)
        case "text":
            id = PurePath(source.name).stem
            return [from_text(source.read_text(), language=language, id=id, source=source)]
    raise CracError(f"unknown format {format!r}: use one of {', '.join(FORMAT_SUFFIXES)}")


def implied_format(source: Source) -> str:
    """The format of a file's suffix; without a suffix, as in a pipe, that of its first lines."""
    format = format_of(source.name)
    if format is None and PurePath(source.name).suffix:
        cause = f"unknown suffix: use one of {', '.join(SUFFIXES)}, or name the format with --from"
        raise InputError(source, None, cause)
    if format is not None and format != "text":
        return format
    text = source.read_text()
    shown = next((other for other, opening in _OPENINGS.items() if opening.match(text)), "text")
    if format and shown != format:
        cause = f"this looks like {shown}, not text: say --from {shown} or --from text"
        raise InputError(source, 1, cause)
    return shown


def format_documents(documents: Sequence[Document], format: str) -> str:
    """The documents as a new file. `fitting.fit` first makes them fit the format."""
    writers = {
        "conllu": format_conllu,
        "conll2012": format_conll2012,
        "jsonl": format_jsonl,
        "text": format_text,
    }
    return writers[format](documents)


def write_documents(
    source: Source, documents: Sequence[Document], *, format: str | None = None
) -> str:
    """The annotated file that the documents were read from, with only its coreference changed."""
    writers = {"conllu": write_conllu, "conll2012": write_conll2012, "jsonl": write_jsonl}
    return writers[format or implied_format(source)](source, documents)

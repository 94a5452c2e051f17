"""JSON Lines in Maverick's form: a document a line, with `sentences` and `clusters`.

A mention is `[first word, last word]`, counted from 0 through the document. A line may have a
`text` in place of `sentences`, and `cluster_offsets` in place of `clusters`. Empty nodes and gaps
in mentions cannot be written.
"""

import json
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import PurePath

from crac.corpus.document import Document, Word
from crac.corpus.formats.base import Format
from crac.corpus.formats.fitting import words_only
from crac.corpus.formats.jsonl_clusters import (
    Record,
    is_list_of,
    shown,
    write_clusters,
)
from crac.corpus.formats.jsonl_offsets import OFFSETS, TEXTS, WORDS, read_coreference
from crac.corpus.formats.letters import tokenised
from crac.corpus.formats.notes import Notes
from crac.corpus.formats.strict_json import read_values
from crac.corpus.text.detection import with_language
from crac.corpus.text.given_speakers import speakers_of_text, speakers_of_tokens
from crac.corpus.text.languages import AUTO, language_code, leaves_language_open
from crac.corpus.text.offsets import check_text, encodable, from_tokens
from crac.errors import CracError, InputError
from crac.source import Source

_COREFERENCE_KEYS = (WORDS, "cluster_heads", "cluster_confidences", OFFSETS, TEXTS, "cluster_mains")
_READ_KEYS = ("doc_key", "text", "sentences", "speakers", WORDS, "cluster_heads", OFFSETS)
_REQUESTED_KEYS = ("resolved_text", "model_treebank")
"""What a prediction may have added, and the next one must not leave behind."""


def read_jsonl(
    source: Source,
    *,
    language: str | None = None,
    entities: bool = True,
    only_annotated: bool = False,
    treebanks: Collection[str] | None = None,
    first_number: int = 1,
    skims: bool = False,
) -> list[Document]:
    """A line's own language goes before `language`. Lines without a name count from `first_number`.

    `treebanks` are those of the model that is to predict. Where there is none, and a line has its
    words, nothing depends on its language, so that may be anything. If it `skims`, a text is
    only checked, and its document has no words, unless it has offsets to check.
    """
    documents: list[Document] = []
    notes = Notes(source)
    for number, (line, record) in enumerate(_records(source), first_number):
        has_offsets = entities and record.get(OFFSETS) is not None
        try:
            id = _name(record) or f"{PurePath(source.name).stem}-{number}"
            own = _language(record, treebanks) or language
            document = _document(record, id, line, own, skims, has_offsets)
            if entities:
                document = read_coreference(record, document, line, notes)
        except CracError as error:
            cause = error.cause if isinstance(error, InputError) else str(error)
            raise InputError(source, line, cause) from None
        if only_annotated and all(record.get(key) is None for key in ("sentences", WORDS, OFFSETS)):
            notes.add("none", line, f'a text without "{OFFSETS}" is left out')
        else:
            documents.append(document)
    notes.log()
    return documents


def write_jsonl(
    source: Source,
    documents: Iterable[Document],
    more: Iterable[Record] = (),
    *,
    named: bool = False,
) -> str:
    """The lines of `source` with the documents' coreference; all other keys are kept.

    `more` has further keys for each line, of which `language` never replaces the line's own. If
    `named`, a line gets a `doc_key` unless it has its document's name already.
    """
    lines, more = [], iter(more)
    for (_, record), document in zip(_records(source), documents, strict=True):
        was_predicted = "cluster_confidences" in record or record.get("clusters") == []
        stale = _COREFERENCE_KEYS + _REQUESTED_KEYS * was_predicted
        kept = {key: value for key, value in record.items() if key not in stale}
        if named and _name(record) != document.id:
            kept["doc_key"] = document.id
        lengths = [sentence.end - sentence.start for sentence in document.sentences]
        given = record.get("sentences")
        if given is None or [len(sentence) for sentence in given if sentence] != lengths:
            kept["sentences"] = _sentences(document)
            if record.get("speakers") or any(s.speaker for s in document.sentences):
                kept["speakers"] = [sentence.speaker or "-" for sentence in document.sentences]
        added = next(more, {})
        if not leaves_language_open(record.get("language")):
            added = {key: value for key, value in added.items() if key != "language"}
        elif str(record.get("language")).strip().lower() == AUTO:
            kept["language"] = document.language
        lines.append(_dump(kept | write_clusters(document) | added))
    return "".join(lines)


def format_jsonl(documents: Iterable[Document], more: Iterable[Record] = ()) -> str:
    lines, more = [], iter(more)
    for document in documents:
        record: Record = {"doc_key": document.id}
        if document.text is not None:
            record["text"] = document.text
        record["sentences"] = _sentences(document)
        if any(sentence.speaker for sentence in document.sentences):
            record["speakers"] = [
                [sentence.speaker or "-"] * (sentence.end - sentence.start)
                for sentence in document.sentences
            ]
        lines.append(_dump(record | write_clusters(document) | next(more, {})))
    return "".join(lines)


def _describe_unread(source: Source) -> str | None:
    records = (record for _, record in _records(source))
    keys = {key for record in records for key in record if key != _name_key(record)}
    keys -= set(_READ_KEYS)
    return encodable(f"the key(s) {', '.join(sorted(keys))}") if keys else None


def _records(source: Source) -> Iterator[tuple[int, Record]]:
    for number, record in read_values(source, "each line must hold one whole object"):
        if not isinstance(record, dict):
            cause = f"expected one JSON object on each line, found {shown(record)}"
            raise InputError(source, number, cause)
        yield number, record


def _name_key(record: Record) -> str | None:
    if record.get("doc_key") not in (None, ""):
        return "doc_key"
    return "id" if type(record.get("id")) in (str, int, float) and record["id"] != "" else None


def _name(record: Record) -> str | None:
    return encodable(str(record[key])) if (key := _name_key(record)) else None


def _language(record: Record, treebanks: Collection[str] | None) -> str | None:
    name = record.get("language")
    try:
        if not isinstance(name, str | None):
            raise CracError(f'"language" must be a string, not {shown(name)}')
        return language_code(name, treebanks or ())
    except CracError:
        if treebanks is None and record.get("sentences") is not None:
            return None
        raise


def _document(
    record: Record, id: str, line: int, language: str | None, skims: bool, has_offsets: bool
) -> Document:
    for key in record:
        meant = key.strip().lower()
        if meant in _READ_KEYS and meant not in record:
            raise CracError(f'the key {shown(key)} must be spelt "{meant}"')
    text, sentences, speakers = (record.get(key) for key in ("text", "sentences", "speakers"))
    if speakers and not isinstance(speakers, list):
        raise CracError(f'"speakers" must be a list of names: {shown(speakers)}')
    if sentences is not None:
        if not is_list_of(sentences, list) or not all(is_list_of(s, str) for s in sentences):
            raise CracError(f'"sentences" must be a list of lists of strings: {shown(sentences)}')
        document = from_tokens(sentences, id=id, text=text if isinstance(text, str) else None)
        if document.text != text:
            words = tuple(
                Word(w.form, w.id, space_after=w.space_after, is_verbatim=w.is_verbatim)
                for w in document.words
            )  # without offsets
            document = replace(document, words=words, text=None)
        if speakers:
            document = speakers_of_tokens(document, speakers, sentences)
    elif isinstance(text, str) and skims and not (speakers or has_offsets):
        check_text(text, id)
        return Document(id, (), (), text=text, language=language)
    elif isinstance(text, str):
        document = tokenised(text, language, id=id, is_annotated=has_offsets)
        language = document.language
        if speakers:
            document = speakers_of_text(document, speakers)
    else:
        raise CracError('expected "sentences" (lists of words) or "text" (a string)')
    placed = tuple(replace(sentence, line=line) for sentence in document.sentences)
    return with_language(replace(document, sentences=placed), language)


def _sentences(document: Document) -> list[list[str]]:
    return [[word.form for word in document.words[s.start : s.end]] for s in document.sentences]


def _dump(record: Record) -> str:
    # UTF-8 cannot hold a lone surrogate; Python's escape for one is also JSON's.
    line = json.dumps(record, ensure_ascii=False).encode("utf-8", "backslashreplace").decode()
    for separator in "\x85\u2028\u2029":  # line ends to some readers
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    return line + "\n"


FORMAT = Format(
    name="jsonl",
    suffixes=(".jsonl", ".jsonlines", ".ndjson"),
    opening=re.compile(r'\s*\{\s*"[^"\n]*"\s*:'),
    read=lambda source, options: read_jsonl(
        source,
        language=options.language,
        entities=options.entities,
        only_annotated=options.only_annotated,
    ),
    fit=words_only,
    write=format_jsonl,
    rewrite=write_jsonl,
    describe_unread=_describe_unread,
)

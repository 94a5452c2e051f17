"""JSON Lines in Maverick's form: a document a line, with `sentences` and `clusters`.

A mention is `[first word, last word]`, counted from 0 through the document. A line may have a
`text` in place of `sentences`. Empty nodes and gaps in mentions cannot be written.
"""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from crac.corpus.document import Document, Entity, Mention
from crac.corpus.formats.base import Format
from crac.corpus.formats.fitting import words_only
from crac.corpus.text.offsets import from_text, from_tokens
from crac.errors import InputError
from crac.source import Source

Record = dict[str, Any]

_COREFERENCE_KEYS = ("clusters", "cluster_heads", "cluster_confidences", "cluster_offsets")
_READ_KEYS = ("doc_key", "text", "sentences", "speakers", "clusters", "cluster_heads")


class _BadRecord(Exception):
    """A fault in a line, raised where the line's number is not known."""


def read_jsonl(
    source: Source, *, language: str | None = None, entities: bool = True
) -> list[Document]:
    documents: list[Document] = []
    for line, record in _records(source):
        default_id = f"{PurePath(source.name).stem}-{len(documents) + 1}"
        try:
            document = _document(record, default_id, line, language)
            if entities:
                document = document.with_entities(_entities(record, len(document.words)))
        except _BadRecord as error:
            raise InputError(source, line, str(error)) from None
        except InputError as error:
            raise InputError(source, line, error.cause) from None
        documents.append(document)
    return documents


def write_jsonl(source: Source, documents: Iterable[Document]) -> str:
    """The lines of `source` with the documents' coreference; all other keys are kept."""
    lines = []
    for (_, record), document in zip(_records(source), documents, strict=True):
        if record.get("sentences") is None:
            record["sentences"] = _sentences(document)
        kept = {key: value for key, value in record.items() if key not in _COREFERENCE_KEYS}
        lines.append(_dump(kept | _coreference(document)))
    return "".join(lines)


def format_jsonl(documents: Iterable[Document]) -> str:
    lines = []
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
        lines.append(_dump(record | _coreference(document)))
    return "".join(lines)


def _describe_unread(source: Source) -> str | None:
    keys = {key for _, record in _records(source) for key in record}
    keys -= {*_READ_KEYS, "cluster_offsets"}
    return f"the key(s) {', '.join(sorted(keys))}" if keys else None


def _records(source: Source) -> Iterator[tuple[int, Record]]:
    for number, line in enumerate(source.read_text().split("\n"), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            detail = str(error)
            if isinstance(error, json.JSONDecodeError):
                detail = f"{error.msg.removesuffix(' at')} at column {error.colno}"
            cause = f"not valid JSON ({detail}); each line must hold one whole object"
            raise InputError(source, number, cause) from None
        if not isinstance(record, dict):
            cause = f"expected one JSON object on each line, found {_shown(record)}"
            raise InputError(source, number, cause)
        yield number, record


def _document(record: Record, default_id: str, line: int, language: str | None) -> Document:
    for key in record:
        meant = key.strip().lower()
        if meant in _READ_KEYS and meant not in record:
            raise _BadRecord(f'the key {_shown(key)} must be spelt "{meant}"')
    name, text, sentences = record.get("doc_key"), record.get("text"), record.get("sentences")
    id = default_id if name in (None, "") else str(name)
    if sentences is not None:
        if not is_list_of(sentences, list) or not all(is_list_of(s, str) for s in sentences):
            raise _BadRecord(f'"sentences" must be a list of lists of strings: {_shown(sentences)}')
        document = from_tokens(sentences, id=id, text=text if isinstance(text, str) else None)
        if document.text != text:
            words = tuple(replace(word, offsets=None) for word in document.words)
            document = replace(document, words=words, text=None)
        speakers = _speakers(record.get("speakers"), sentences)
    elif isinstance(text, str):
        document = from_text(text, language=language, id=id)
        speakers = [None] * len(document.sentences)
    else:
        raise _BadRecord('expected "sentences" (lists of words) or "text" (a string)')
    placed = tuple(
        replace(sentence, line=line, speaker=speaker)
        for sentence, speaker in zip(document.sentences, speakers, strict=True)
    )
    return replace(document, sentences=placed)


def _speakers(speakers: object, sentences: list[list[str]]) -> list[str | None]:
    """Who starts each sentence that has words, from a name per sentence or per word."""
    if not speakers:
        return [None for sentence in sentences if sentence]
    if not isinstance(speakers, list) or len(speakers) != len(sentences):
        raise _BadRecord(f'"speakers" must have an item for each of {len(sentences)} sentences')
    names = [
        item[0] if isinstance(item, list) and item else item
        for item, sentence in zip(speakers, sentences, strict=True)
        if sentence
    ]
    return [None if name in (None, [], "", "-", "_") else str(name) for name in names]


def _entities(record: Record, n_words: int) -> tuple[Entity, ...]:
    clusters, heads = record.get("clusters"), record.get("cluster_heads")
    if clusters is None or clusters == []:
        return ()
    if not is_list_of(clusters, list):
        raise _BadRecord(f'"clusters" must be a list of lists of mentions: {_shown(clusters)}')
    if record.get("sentences") is None:
        raise _BadRecord('"clusters" count words, so they need "sentences" beside "text"')
    if heads is None:
        heads = [[None] * len(cluster) for cluster in clusters]
    if not is_list_of(heads, list) or list(map(len, heads)) != list(map(len, clusters)):
        raise _BadRecord('"cluster_heads" must have one word number for each mention in "clusters"')
    entities = []
    for cluster, cluster_heads in zip(clusters, heads, strict=True):
        mentions = {
            _mention(span, head, n_words) for span, head in zip(cluster, cluster_heads, strict=True)
        }
        if mentions:
            entities.append(
                Entity(tuple(sorted(mentions, key=lambda m: (m.start, -m.end, m.head))))
            )
    return tuple(entities)


def _mention(span: Any, head: Any, n_words: int) -> Mention:
    if not is_list_of(span, int) or len(span) != 2:
        raise _BadRecord(f"a mention must be [first word, last word], not {_shown(span)}")
    first, last = span
    if not 0 <= first <= last < n_words:
        raise _BadRecord(
            f"mention {span} is not a span of the {n_words} words; they count from 0 "
            "through the document, and the last is included"
        )
    if head is not None and not (type(head) is int and first <= head <= last):
        raise _BadRecord(f"the head {_shown(head)} is not a word of mention {span}")
    return Mention(tuple(range(first, last + 1)), first if head is None else head)


def _sentences(document: Document) -> list[list[str]]:
    return [[word.form for word in document.words[s.start : s.end]] for s in document.sentences]


def _coreference(document: Document) -> Record:
    clusters = [entity.mentions for entity in document.entities]
    mentions = [mention for cluster in clusters for mention in cluster]
    record: Record = {"clusters": [[[m.start, m.end - 1] for m in c] for c in clusters]}
    predicted = any(mention.confidence is not None for mention in mentions)
    if predicted or any(mention.head != mention.start for mention in mentions):
        record["cluster_heads"] = [[m.head for m in c] for c in clusters]
    if predicted:
        record["cluster_confidences"] = [[round(m.confidence or 0, 4) for m in c] for c in clusters]
    if document.text is not None:
        offsets = [word.offsets or (0, 0) for word in document.words]
        record["cluster_offsets"] = [
            [[offsets[m.start][0], offsets[m.end - 1][1]] for m in c] for c in clusters
        ]
    return record


def _dump(record: Record) -> str:
    # UTF-8 cannot hold a lone surrogate; Python's escape for one is also JSON's.
    line = json.dumps(record, ensure_ascii=False).encode("utf-8", "backslashreplace").decode()
    for separator in "\x85\u2028\u2029":  # line ends to some readers
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    return line + "\n"


def is_list_of(value: object, kind: type) -> bool:
    return isinstance(value, list) and all(type(item) is kind for item in value)


def _shown(value: object) -> str:
    text = json.dumps(value)
    return text if len(text) <= 50 else text[:47] + "..."


FORMAT = Format(
    name="jsonl",
    suffixes=(".jsonl", ".jsonlines", ".ndjson"),
    opening=re.compile(r'\s*\{\s*"[^"\n]*"\s*:'),
    read=lambda source, options: read_jsonl(
        source, language=options.language, entities=options.entities
    ),
    fit=words_only,
    write=format_jsonl,
    rewrite=write_jsonl,
    describe_unread=_describe_unread,
)

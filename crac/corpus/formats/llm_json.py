"""The JSON of the shared task's LLM track: one array, with an object for each document.

A mention is `[first token, last token]`, counted from 0 through the document, zeros included.
"""

import json
import logging
import re
from collections.abc import Iterator, Sequence
from typing import Any

from crac.corpus.document import Document
from crac.corpus.formats.base import Format, ReadOptions
from crac.corpus.formats.jsonl_clusters import is_list_of, shown
from crac.corpus.formats.llm_skeleton import Answer, Unreadable, read_answers
from crac.corpus.formats.llm_tokens import ZERO, fit_tokens, token_of, unspaced
from crac.corpus.formats.strict_json import read_array
from crac.corpus.text.offsets import writable
from crac.source import Source

logger = logging.getLogger(__name__)

_OFFSETS, _TEXTS = "clusters_token_offsets", "clusters_text_mentions"


def read_llm_json(source: Source, options: ReadOptions) -> list[Document]:
    records = read_array(source, "expected one array, with an object for each document")
    documents = read_answers(source, options, records, _parse)
    if odd := [(line, span) for line, record in records for span in _contradicted(record)]:
        message = (
            "%s:%d: %d mention(s) in %s are not the tokens at their offsets, the first at %s; "
            "the offsets are used, which count from 0 and include the last token"
        )
        logger.warning(message, source, odd[0][0], len(odd), _TEXTS, odd[0][1])
    return documents


def format_llm_json(documents: Sequence[Document]) -> str:
    """Each document has a line of its own. A file without any coreference is a blind one."""
    is_blind = not any(document.entities for document in documents)
    lines = []
    for document in (document for document in documents if document.words):
        tokens = list(map(token_of, document.words))
        clusters = [entity.mentions for entity in document.entities]
        offsets = [[[m.start, m.end - 1] for m in cluster] for cluster in clusters]
        texts = [[" ".join(tokens[m.start : m.end]) for m in cluster] for cluster in clusters]
        record = {
            "doc_id": document.id,
            "tokens": tokens,
            _OFFSETS: None if is_blind else offsets,
            _TEXTS: None if is_blind else texts,
        }
        lines.append(json.dumps(record, ensure_ascii=False))
    return writable("[\n" + ",\n".join(lines) + "\n]\n")


def _parse(record: Any, skeleton: Document) -> Answer:
    if not isinstance(record, dict) or not record.keys() >= {"tokens", _OFFSETS}:
        raise Unreadable(f'expected an object with the keys "tokens" and "{_OFFSETS}"')
    tokens, clusters = record["tokens"], record[_OFFSETS]
    if not is_list_of(tokens, str):
        raise Unreadable('"tokens" must be a list of strings')
    if clusters is not None and not is_list_of(clusters, list):
        raise Unreadable(f'"{_OFFSETS}" must be a list of lists of mentions, or null')
    answer = Answer(skeleton, list(map(unspaced, tokens)))
    for number, cluster in enumerate(clusters or (), 1):
        for span in cluster:
            if not is_list_of(span, int) or len(span) != 2:
                raise Unreadable(f"a mention must be [first token, last token], not {shown(span)}")
            if not 0 <= span[0] <= span[1] < len(tokens):
                raise Unreadable(
                    f"mention {shown(span)} is not a span of the {len(tokens)} tokens; they count "
                    "from 0 through the document, and the last is included"
                )
            answer.add(f"e{number}", *span)
    return answer


def _contradicted(record: dict[str, Any]) -> Iterator[list[int]]:
    """The mentions whose text differs from their tokens, which is how miscounting shows."""

    def letters(tokens: list[str]) -> str:
        return "".join(token for token in tokens if not token.startswith(ZERO)).replace("_", "")

    if is_list_of(record.get(_TEXTS), list):
        for spans, texts in zip(record[_OFFSETS] or (), record[_TEXTS], strict=False):
            for (first, last), text in zip(spans, texts, strict=False):
                tokens = list(map(unspaced, record["tokens"][first : last + 1]))
                if letters(str(text).split()) != letters(tokens):
                    yield [first, last]


FORMAT = Format(
    name="llm-json",
    suffixes=(".json",),
    opening=re.compile(rf'\s*\[\s*\{{\s*"(?:doc_id|tokens|{_OFFSETS}|{_TEXTS})"\s*:'),
    read=read_llm_json,
    fit=fit_tokens,
    write=format_llm_json,
    rewrite=None,
    declares_heads=True,
    needs_skeleton=True,
)

"""The keys of a JSON line that hold its coreference. Errors here do not know the line's number."""

import json
from typing import Any

from crac.corpus.document import Document, Entity, Mention
from crac.errors import CracError

Record = dict[str, Any]


def read_clusters(record: Record, n_words: int) -> tuple[Entity, ...]:
    clusters, heads = record.get("clusters"), record.get("cluster_heads")
    if clusters is None or clusters == []:
        return ()
    if not is_list_of(clusters, list):
        raise CracError(f'"clusters" must be a list of lists of mentions: {shown(clusters)}')
    if record.get("sentences") is None:
        raise CracError(
            '"clusters" count words, so they need "sentences" beside "text"; to count characters, '
            'give only "cluster_offsets"'
        )
    if heads is None:
        heads = [[None] * len(cluster) for cluster in clusters]
    if not is_list_of(heads, list) or list(map(len, heads)) != list(map(len, clusters)):
        cause = '"cluster_heads" must have one word number for each mention in "clusters"'
        raise CracError(f"{cause}; correct it or delete it")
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
        raise CracError(f"a mention must be [first word, last word], not {shown(span)}")
    first, last = span
    if not 0 <= first <= last < n_words:
        raise CracError(
            f"mention {shown(span)} is not a span of the {n_words} words; they count from 0 "
            "through the document, and the last is included"
        )
    if head is not None and not (type(head) is int and first <= head <= last):
        cause = f"the head {shown(head)} is not a word of mention {span}"
        raise CracError(f'{cause}; correct "cluster_heads" or delete it')
    return Mention(tuple(range(first, last + 1)), first if head is None else head)


def write_clusters(document: Document) -> Record:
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


def is_list_of(value: object, kind: type) -> bool:
    return isinstance(value, list) and {kind}.issuperset(map(type, value))


def shown(value: object) -> str:
    text = json.dumps(value)
    return text if len(text) <= 50 else text[:47] + "..."

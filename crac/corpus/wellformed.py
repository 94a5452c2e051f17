"""Reducing entities to what CorefUD can express and its validator accepts."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable

from crac.corpus.document import Document, Entity, Mention, mention_order


def legal_entities(document: Document, entities: Iterable[Entity]) -> tuple[Entity, ...]:
    """Drop mentions that cross a sentence, repeat a span, or cross another of their entity.

    Of two in conflict, the more confident stays; then the one of the larger entity; then the
    earlier. A mention without a confidence counts as certain. Emptied entities go too.
    """
    entities = list(entities)
    starts = [sentence.start for sentence in document.sentences]

    def priority(candidate: tuple[int, Mention]) -> tuple[float, ...]:
        index, mention = candidate
        confidence = 1.0 if mention.confidence is None else mention.confidence
        return -confidence, -len(entities[index].mentions), *mention_order(mention)

    candidates = [(i, mention) for i, entity in enumerate(entities) for mention in entity.mentions]
    spans = set()
    kept: dict[int, list[Mention]] = defaultdict(list)
    covering: dict[tuple[int, int], list[Mention]] = defaultdict(list)  # by entity and word
    for index, mention in sorted(candidates, key=priority):
        extent = range(mention.start, mention.end)
        if mention.words in spans or bisect_right(starts, extent[0]) != bisect_right(
            starts, extent[-1]
        ):
            continue
        rivals = {id(other): other for word in extent for other in covering[index, word]}
        if any(_conflict(mention, other) for other in rivals.values()):
            continue
        spans.add(mention.words)
        kept[index].append(mention)
        for word in extent:
            covering[index, word].append(mention)
    return tuple(
        Entity(tuple(sorted(kept[index], key=mention_order)), entities[index].id)
        for index in sorted(kept)
    )


def _conflict(one: Mention, other: Mention) -> bool:
    """Whether two mentions of one entity, with overlapping extents, cannot both be written."""
    if all(len(mention.words) < mention.end - mention.start for mention in (one, other)):
        return True  # the brackets could not say which part belongs to which
    shared = len(set(one.words).intersection(other.words))
    return 0 < shared < min(len(one.words), len(other.words))

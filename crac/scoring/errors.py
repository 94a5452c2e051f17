"""Sorting the differences between a response and its key into types of error."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum

from crac.corpus.document import Document
from crac.scoring.alignment import Alignment, ScoredMention
from crac.scoring.assignment import best_pairs


class ErrorType(Enum):
    MISSED = "missed mention"
    SPURIOUS = "spurious mention"
    MISSED_ZERO = "missed zero"
    SPURIOUS_ZERO = "spurious zero"
    BOUNDARY = "wrong boundary"
    HEAD = "wrong head"
    SPLIT = "split entity"
    MERGED = "merged entities"


@dataclass(frozen=True, slots=True)
class Error:
    type: ErrorType
    key: ScoredMention | None
    response: ScoredMention | None
    earlier: ScoredMention | None = None
    """The mention that it should have joined (in the key, for a split), or wrongly did (in the
    response, for a merge)."""
    costs: bool = True
    """False for a wrong boundary that head or partial match forgives."""


def find_errors(alignment: Alignment) -> list[Error]:
    """Every scored mention left unaligned is in exactly one mention error.

    An entity split in n parts, or made of n entities, is n - 1 errors: one where each part after
    the first begins.
    """
    return [*_mention_errors(alignment), *_entity_errors(alignment)]


def sentence_of(document: Document, word: int) -> int:
    return bisect_right(document.sentences, word, key=lambda sentence: sentence.start) - 1


def _mention_errors(alignment: Alignment) -> Iterator[Error]:
    keys, responses = alignment.unpaired()
    missed, spurious = [alignment.key[k] for k in keys], [alignment.response[r] for r in responses]
    near = _near_misses(missed, spurious)
    for k, mention in enumerate(missed):
        if k not in near:
            is_zero = alignment.is_zero(mention)
            yield Error(ErrorType.MISSED_ZERO if is_zero else ErrorType.MISSED, mention, None)
        else:
            other = spurious[near[k]]
            same_words = mention.nodes == other.nodes
            yield Error(ErrorType.HEAD if same_words else ErrorType.BOUNDARY, mention, other)
    explained = set(near.values())
    for r, mention in enumerate(spurious):
        if r not in explained:
            is_zero = alignment.is_zero(mention)
            yield Error(ErrorType.SPURIOUS_ZERO if is_zero else ErrorType.SPURIOUS, None, mention)
    for k, r in sorted(alignment.pairs.items()):
        mention, other = alignment.key[k], alignment.response[r]
        # The place of an empty node is no boundary, neither of its zero nor of a mention around it.
        if (set(mention.nodes) ^ set(other.nodes)) - alignment.empty_nodes:
            yield Error(ErrorType.BOUNDARY, mention, other, costs=False)


def _near_misses(missed: list[ScoredMention], spurious: list[ScoredMention]) -> dict[int, int]:
    """Pair mentions that hold each other's head, or share more than half of their words."""
    by_node = defaultdict(list)
    for r, mention in enumerate(spurious):
        for node in mention.nodes:
            by_node[node].append(r)
    weights = {}
    for k, mention in enumerate(missed):
        nodes = set(mention.nodes)
        for r in {r for node in nodes for r in by_node.get(node, ())}:
            other = spurious[r]
            shared = len(nodes.intersection(other.nodes)) / len(nodes.union(other.nodes))
            if shared > 0.5 or (other.head in nodes and mention.head in other.nodes):
                weights[k, r] = shared
    return dict(best_pairs(weights))


def _entity_errors(alignment: Alignment) -> Iterator[Error]:
    parts: set[tuple[int, int]] = set()
    last_in_key: dict[int, ScoredMention] = {}
    last_in_response: dict[int, ScoredMention] = {}
    for k, r in sorted(alignment.pairs.items()):
        key, response = alignment.key[k], alignment.response[r]
        if (key.entity, response.entity) not in parts:
            parts.add((key.entity, response.entity))
            if key.entity in last_in_key:
                yield Error(ErrorType.SPLIT, key, response, last_in_key[key.entity])
            if response.entity in last_in_response:
                yield Error(ErrorType.MERGED, key, response, last_in_response[response.entity])
        last_in_key[key.entity], last_in_response[response.entity] = key, response

"""Pairing key and response mentions one to one, by the rules of the CorefUD scorer 1.2."""

from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Hashable, Iterator, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass
from typing import NamedTuple

from crac.corpus.document import ROOT, Document, Mention
from crac.errors import CracError
from crac.scoring.assignment import Pair, best_pairs
from crac.scoring.correspondence import node_positions

MATCHES = ("head", "partial", "exact")


class ScoredMention(NamedTuple):
    """A mention that counts, with `nodes` and `head` numbered alike in key and response."""

    nodes: tuple[int, ...]
    head: int
    entity: int
    """An index into its document's `entities`."""
    mention: Mention


@dataclass(frozen=True, slots=True)
class Alignment:
    key: list[ScoredMention]
    """Sorted by start, end and length, as is `response`."""
    response: list[ScoredMention]
    pairs: dict[int, int]
    """From an index into `key` to one into `response`."""


def align(key: Document, response: Document, *, match: str, singletons: bool) -> Alignment:
    """Align zeros by their dependencies, then identical mentions, then the rest by overlap.

    The two documents must have the same overt words.
    """
    if match not in MATCHES:
        raise CracError(f"unknown match {match!r}: choose from {', '.join(MATCHES)}")
    key_positions: Sequence[int] = range(len(key.words))
    response_positions = key_positions
    if key.words is not response.words:
        key_positions, response_positions = node_positions(key), node_positions(response)
    alignment = Alignment(
        _scored_mentions(key, key_positions, match, singletons),
        _scored_mentions(response, response_positions, match, singletons),
        {},
    )
    key_zeros = _zeros_by_sentence(key, alignment.key, key_positions)
    response_zeros = _zeros_by_sentence(response, alignment.response, response_positions)
    alignment.pairs.update(best_pairs(_zero_weights(key_zeros, response_zeros)))
    alignment.pairs.update(list(_identical_pairs(alignment, match)))
    if match != "exact":
        alignment.pairs.update(best_pairs(_overlap_weights(alignment, match)))
    return alignment


def _identity(mention: ScoredMention, match: str) -> Hashable:
    return (mention.nodes, mention.head) if match == "head" else mention.nodes


def _scored_mentions(
    document: Document, positions: Sequence[int], match: str, singletons: bool
) -> list[ScoredMention]:
    scored: list[ScoredMention] = []
    for number, entity in enumerate(document.entities):
        distinct: dict[Hashable, ScoredMention] = {}
        for mention in entity.mentions:
            nodes = tuple(map(positions.__getitem__, mention.words))
            item = ScoredMention(nodes, positions[mention.head], number, mention)
            distinct.setdefault(_identity(item, match), item)
        if singletons or len(distinct) > 1:
            scored.extend(distinct.values())
    return sorted(scored, key=lambda item: (item.nodes[0], item.nodes[-1], len(item.nodes)))


_Zeros = dict[int, list[tuple[int, set[tuple[int, str]]]]]
"""Per sentence, the index and the (parent, relation) pairs of each zero mention."""


def _zeros_by_sentence(
    document: Document, mentions: list[ScoredMention], positions: Sequence[int]
) -> _Zeros:
    zeros: _Zeros = defaultdict(list)
    for index, item in enumerate(mentions):
        head = document.words[item.mention.head]
        if head.is_empty:
            sentence = bisect_right(document.sentences, item.mention.head, key=lambda s: s.start)
            deps = {(ROOT if p == ROOT else positions[p], relation) for p, relation in head.deps}
            zeros[sentence].append((index, deps))
    return zeros


def _zero_weights(key: _Zeros, response: _Zeros) -> dict[Pair, float]:
    """10 × F1 of (parent, relation) + F1 of parents. Zeros without DEPS wait for later rounds."""
    weights = {}
    for sentence, zeros in key.items():
        for k, key_deps in zeros:
            for r, deps in response.get(sentence, ()):
                parents = _f1({p for p, _ in key_deps}, {p for p, _ in deps})
                if parents:
                    weights[k, r] = 10 * _f1(key_deps, deps) + parents
    return weights


def _f1(a: AbstractSet[Hashable], b: AbstractSet[Hashable]) -> float:
    return 2 * len(a & b) / (len(a) + len(b)) if a and b else 0.0


def _unpaired(alignment: Alignment) -> tuple[list[int], list[int]]:
    taken = set(alignment.pairs.values())
    return (
        [k for k in range(len(alignment.key)) if k not in alignment.pairs],
        [r for r in range(len(alignment.response)) if r not in taken],
    )


def _identical_pairs(alignment: Alignment, match: str) -> Iterator[Pair]:
    keys, responses = _unpaired(alignment)
    waiting: dict[Hashable, deque[int]] = defaultdict(deque)
    for r in responses:
        waiting[_identity(alignment.response[r], match)].append(r)
    for k in keys:
        if same := waiting.get(_identity(alignment.key[k], match)):
            yield k, same.popleft()


def _overlap_weights(alignment: Alignment, match: str) -> dict[Pair, float]:
    """|key ∩ response| / |key| for the pairs that the kind of match allows."""
    keys, responses = _unpaired(alignment)
    by_node = defaultdict(list)
    for r in responses:
        item = alignment.response[r]
        for node in (item.head,) if match == "head" else item.nodes:
            by_node[node].append(r)
    weights = {}
    for k in keys:
        nodes = set(alignment.key[k].nodes)
        for r in by_node.get(alignment.key[k].head, ()):
            candidate = alignment.response[r].nodes
            if match == "head" or nodes.issuperset(candidate):
                weights[k, r] = len(nodes.intersection(candidate)) / len(nodes)
    return weights

"""Pairing key and response mentions one to one, by the rules of the CorefUD scorer 1.2."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass
from typing import NamedTuple

from crac.corpus.document import ROOT, Document, Mention
from crac.errors import CracError
from crac.scoring.assignment import Pair, best_pairs_as_matrix
from crac.scoring.correspondence import node_positions

MATCHES = ("head", "partial", "exact")


class ScoredMention(NamedTuple):
    """A mention that counts, with `nodes` and `head` numbered alike in key and response."""

    nodes: tuple[int, ...]
    head: int
    entity: int
    """An index into its document's `entities`."""
    mention: Mention


class Counterparts(NamedTuple):
    """From indices into one side of an alignment to indices into the other."""

    of_key: dict[int, int]
    of_response: dict[int, int]


@dataclass(frozen=True, slots=True)
class Alignment:
    key: list[ScoredMention]
    """Sorted by start, end and length, as is `response`."""
    response: list[ScoredMention]
    pairs: dict[int, int]
    """From an index into `key` to one into `response`."""
    key_copies: dict[int, int]
    """A mention in several entities is aligned in the last. These map its other copies to that."""
    response_copies: dict[int, int]
    match: str
    empty_nodes: frozenset[int]
    """Those of both sides, numbered as the mentions' nodes are."""

    def is_zero(self, mention: ScoredMention) -> bool:
        return mention.head in self.empty_nodes

    def identity(self, mention: ScoredMention) -> Hashable:
        """What two mentions have in common if the official scorer takes them for the same."""
        return _identity(mention, self.match)

    def counterparts(self) -> Counterparts:
        return Counterparts(self.key_to_response(), self.response_to_key())

    def key_to_response(self) -> dict[int, int]:
        """`pairs`, with the copies in the key."""
        return _with_copies(self.pairs, self.key_copies)

    def response_to_key(self) -> dict[int, int]:
        return _with_copies({r: k for k, r in self.pairs.items()}, self.response_copies)

    def unpaired(self) -> tuple[list[int], list[int]]:
        """The indices that are neither aligned nor copies, in the key and in the response."""
        keys = {*self.pairs, *self.key_copies}
        responses = {*self.pairs.values(), *self.response_copies}
        return (
            [k for k in range(len(self.key)) if k not in keys],
            [r for r in range(len(self.response)) if r not in responses],
        )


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
    in_key = _scored_mentions(key, key_positions, match, singletons)
    in_response = _scored_mentions(response, response_positions, match, singletons)
    copies = _copies(in_key, match), _copies(in_response, match)
    empty_nodes = _empty_nodes(key, key_positions) | _empty_nodes(response, response_positions)
    alignment = Alignment(in_key, in_response, {}, *copies, match, empty_nodes)
    keys, responses = alignment.unpaired()
    key_zeros = _zeros_by_sentence(key, in_key, keys, key_positions)
    response_zeros = _zeros_by_sentence(response, in_response, responses, response_positions)
    weights = _zero_weights(key_zeros, response_zeros)
    alignment.pairs.update(
        best_pairs_as_matrix(weights, _indices(key_zeros), _indices(response_zeros))
    )
    alignment.pairs.update(list(_identical_pairs(alignment, match)))
    if match != "exact":
        weights = _overlap_weights(alignment, match)
        alignment.pairs.update(best_pairs_as_matrix(weights, *alignment.unpaired()))
    return alignment


def _identity(mention: ScoredMention, match: str) -> Hashable:
    return (mention.nodes, mention.head) if match == "head" else mention.nodes


def _empty_nodes(document: Document, positions: Sequence[int]) -> frozenset[int]:
    return frozenset(positions[n] for n, word in enumerate(document.words) if word.is_empty)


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


def _copies(mentions: list[ScoredMention], match: str) -> dict[int, int]:
    identities = [_identity(mention, match) for mention in mentions]
    last = {identity: index for index, identity in enumerate(identities)}
    return {i: last[identity] for i, identity in enumerate(identities) if last[identity] != i}


def _with_copies(pairs: dict[int, int], copies: dict[int, int]) -> dict[int, int]:
    return pairs | {copy: pairs[last] for copy, last in copies.items() if last in pairs}


_Zeros = dict[int, list[tuple[int, set[tuple[int, str]]]]]
"""Per sentence, the index and the (parent, relation) pairs of each zero mention."""


def _zeros_by_sentence(
    document: Document, mentions: list[ScoredMention], indices: list[int], positions: Sequence[int]
) -> _Zeros:
    zeros: _Zeros = defaultdict(list)
    for index in indices:
        item = mentions[index]
        head = document.words[item.mention.head]
        if head.is_empty:
            sentence = bisect_right(document.sentences, item.mention.head, key=lambda s: s.start)
            deps = {(ROOT if p == ROOT else positions[p], relation) for p, relation in head.deps}
            zeros[sentence].append((index, deps))
    return zeros


def _indices(zeros: _Zeros) -> list[int]:
    return sorted(index for in_sentence in zeros.values() for index, _ in in_sentence)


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


def _identical_pairs(alignment: Alignment, match: str) -> Iterator[Pair]:
    keys, responses = alignment.unpaired()
    waiting = {_identity(alignment.response[r], match): r for r in responses}
    for k in keys:
        if (same := waiting.get(_identity(alignment.key[k], match))) is not None:
            yield k, same


def _overlap_weights(alignment: Alignment, match: str) -> dict[Pair, float]:
    """|key ∩ response| / |key| for the pairs that the kind of match allows."""
    keys, responses = alignment.unpaired()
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

"""Two scores of zeros alone: whether they are linked rightly, and whether they are found at all."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, astuple, dataclass
from functools import cache
from typing import Any, Self

from crac.corpus.document import ROOT, Document
from crac.scoring.alignment import Alignment, ScoredMention, align
from crac.scoring.assignment import best_pairs
from crac.scoring.correspondence import check_same_documents, node_positions
from crac.scoring.errors import sentence_of
from crac.scoring.scorer import Score


@dataclass(frozen=True, slots=True)
class ZeroScores:
    zero: Score
    """The anaphor-decomposable score of zero anaphors, which the official scorer calls `zero`."""
    zero_parent: Score
    """The detection of zero mentions, by their parents."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True, slots=True)
class ZeroCounts:
    """What adds up over documents: `sum(counts, ZeroCounts()).scores()`."""

    tp: int = 0
    """Key zero anaphors whose counterpart has a right antecedent."""
    wl: int = 0
    """Those whose counterpart has only wrong ones."""
    fn: int = 0
    """Those without an anaphoric counterpart."""
    fp: int = 0
    """Response zero anaphors without an anaphoric counterpart."""
    in_key: int = 0
    """Zero mentions, singletons included, as is `in_response`."""
    in_response: int = 0
    same_parent: int = 0
    """The one-to-one pairs of those that share a parent."""

    @classmethod
    def of(cls, key: Document, response: Document, alignment: Alignment) -> Self:
        return cls(*_anaphor_counts(alignment), *_parent_counts(key, response))

    def __add__(self, other: "ZeroCounts") -> "ZeroCounts":
        return ZeroCounts(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))

    def scores(self) -> ZeroScores:
        linked = self.tp + self.wl
        return ZeroScores(
            Score.of(self.tp, linked + self.fn, self.tp, linked + self.fp),
            Score.of(self.same_parent, self.in_key, self.same_parent, self.in_response),
        )


def score_zeros(
    key: Sequence[Document],
    response: Sequence[Document],
    *,
    match: str = "head",
    singletons: bool = False,
    source: object = "response",
) -> ZeroScores:
    """Takes what `score_documents` takes. The parent score depends on none of the options."""
    check_same_documents(key, response, source)
    counts = (
        ZeroCounts.of(*pair, align(*pair, match=match, singletons=singletons))
        for pair in zip(key, response, strict=True)
    )
    return sum(counts, ZeroCounts()).scores()


def has_zero_mentions(documents: Iterable[Document]) -> bool:
    """Whether an empty node heads any mention."""
    return any(d.words[mention.head].is_empty for d in documents for mention in d.mentions)


def _anaphor_counts(alignment: Alignment) -> tuple[int, int, int, int]:
    """tp, wl, fn and fp."""
    key, response = alignment.key, alignment.response
    key_anaphors, response_anaphors = _anaphors(key), _anaphors(response)
    in_response, in_key = alignment.counterparts()
    key_nodes = _first_mentions(key, {})
    response_nodes = _first_mentions(response, _key_nodes_of_zeros(alignment))

    @cache
    def overlaps(key_entity: int, response_entity: int) -> list[tuple[int, int]]:
        """For each node that both entities cover, the first mention of either that does."""
        a, b = key_nodes[key_entity], response_nodes[response_entity]
        return [(a[node], b[node]) for node in a.keys() & b.keys()]

    tp = wl = fn = 0
    for k in (k for k in key_anaphors if alignment.is_zero(key[k])):
        r = in_response.get(k)
        if r is None or r not in response_anaphors:
            fn += 1
        elif any(a < k and b < r for a, b in overlaps(key[k].entity, response[r].entity)):
            tp += 1
        else:
            wl += 1
    fp = sum(
        alignment.is_zero(response[r]) and in_key.get(r) not in key_anaphors
        for r in response_anaphors
    )
    return tp, wl, fn, fp


def _anaphors(mentions: list[ScoredMention]) -> set[int]:
    """The indices of the mentions that are not the first of their entity."""
    first: dict[int, int] = {}
    return {i for i, item in enumerate(mentions) if first.setdefault(item.entity, i) != i}


def _key_nodes_of_zeros(alignment: Alignment) -> dict[int, int | None]:
    """A response zero overlaps its counterpart wherever it stands, and no other by its ID."""
    pairs = ((alignment.key[k], alignment.response[r]) for k, r in sorted(alignment.pairs.items()))
    moved = {r.head: k.head for k, r in pairs if alignment.is_zero(k) and alignment.is_zero(r)}
    return {**dict.fromkeys(moved.values()), **moved}


def _first_mentions(
    mentions: list[ScoredMention], renamed: dict[int, int | None]
) -> dict[int, dict[int, int]]:
    """Per entity and node, the index of the first mention that covers the node."""
    first: dict[int, dict[int, int]] = defaultdict(dict)
    for index, item in enumerate(mentions):
        for node in item.nodes:
            if (name := renamed.get(node, node)) is not None:
                first[item.entity].setdefault(name, index)
    return first


def _parent_counts(key: Document, response: Document) -> tuple[int, int, int]:
    """The zero mentions of each side, and the most pairs of them that share a parent."""
    in_key, in_response = _parents(key), _parents(response)
    children = defaultdict(list)
    for r, parents in enumerate(in_response):
        for parent in parents:
            children[parent].append(r)
    weights = {
        (k, r): 1.0 for k, parents in enumerate(in_key) for p in parents for r in children[p]
    }
    return len(in_key), len(in_response), len(best_pairs(weights))


def _parents(document: Document) -> list[set[tuple[int, int | None, int | None]]]:
    """For each distinct zero mention, its parents as (sentence, parent, None).

    A zero without DEPS gets (sentence, None, its own place), which only another such zero shares.
    """
    zeros = {(m.head, m.words) for m in document.mentions if document.words[m.head].is_empty}
    positions = node_positions(document) if zeros else []
    found: list[set[tuple[int, int | None, int | None]]] = []
    for head, _ in sorted(zeros):
        sentence = sentence_of(document, head)
        parents = {ROOT if p == ROOT else positions[p] for p, _ in document.words[head].deps}
        found.append({(sentence, p, None) for p in parents} or {(sentence, None, positions[head])})
    return found

"""The metrics, each from the sizes of the entities and of their intersections.

K is a key entity and R a response entity. Precision is recall with the two sides swapped.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass

from crac.scoring.alignment import Alignment, Counterparts
from crac.scoring.assignment import Pair, best_pairs

Fraction = tuple[float, float]
"""A numerator and a denominator, which are summed over documents before they are divided."""


@dataclass(frozen=True, slots=True)
class Overlap:
    key_sizes: dict[int, int]
    response_sizes: dict[int, int]
    shared: dict[Pair, int]
    """|K ∩ R| where it is not 0."""


def overlaps(alignment: Alignment, counterparts: Counterparts) -> tuple[Overlap, Overlap]:
    """For recall, and with the sides swapped for precision."""
    key = [mention.entity for mention in alignment.key]
    response = [mention.entity for mention in alignment.response]
    key_sizes, response_sizes = Counter(key), Counter(response)
    forward = Counter((key[k], response[r]) for k, r in counterparts.of_key.items())
    backward = Counter((response[r], key[k]) for r, k in counterparts.of_response.items())
    return Overlap(key_sizes, response_sizes, forward), Overlap(response_sizes, key_sizes, backward)


def entity_pairs(alignment: Alignment, counterparts: Counterparts) -> dict[Pair, float]:
    """The best one-to-one pairing of entities, with each pair's 2|K ∩ R| / (|K| + |R|)."""
    key = [mention.entity for mention in alignment.key]
    response = [mention.entity for mention in alignment.response]
    key_sizes, response_sizes = Counter(key), Counter(response)
    # Here alone the official scorer finds a repeated mention in each of its entities.
    copies = defaultdict(list)
    for copy, last in alignment.response_copies.items():
        copies[last].append(copy)
    shared = Counter(
        (key[k], response[r])
        for k, last in counterparts.of_key.items()
        for r in (last, *copies.get(last, ()))
    )
    similarity = {
        (k, r): 2 * n / (key_sizes[k] + response_sizes[r]) for (k, r), n in shared.items()
    }
    return {pair: similarity[pair] for pair in best_pairs(similarity)}


def muc_recall(overlap: Overlap) -> Fraction:
    """Σ (|K ∩ R| - 1) / Σ (|K| - 1). Vilain et al. (1995)."""
    found = sum(overlap.shared.values()) - len(overlap.shared)
    return found, sum(overlap.key_sizes.values()) - len(overlap.key_sizes)


def bcub_recall(overlap: Overlap) -> Fraction:
    """Σ (|K ∩ R|² / |K|) / Σ |K|. Bagga and Baldwin (1998)."""
    found = sum(n * n / overlap.key_sizes[k] for (k, _), n in overlap.shared.items())
    return found, sum(overlap.key_sizes.values())


def lea_recall(overlap: Overlap) -> Fraction:
    """Σ |K| · links(K ∩ R) / links(K), over Σ |K|. Moosavi and Strube (2016).

    A singleton has one link, to itself, which only another singleton resolves.
    """
    found = 0.0
    for (k, r), n in overlap.shared.items():
        size = overlap.key_sizes[k]
        found += n * (n - 1) / (size - 1) if size > 1 else overlap.response_sizes[r] == 1
    return found, sum(overlap.key_sizes.values())


def mention_detection(alignment: Alignment) -> tuple[Fraction, Fraction]:
    """Recall and precision: the share of each side's mentions that are aligned."""
    of_key, of_response = alignment.counterparts()
    return (len(of_key), len(alignment.key)), (len(of_response), len(alignment.response))


def ceafe(
    alignment: Alignment, counterparts: Counterparts, overlap: Overlap
) -> tuple[Fraction, Fraction]:
    """Recall and precision: the best pairing's similarity per entity. Luo (2005)."""
    similarity = sum(entity_pairs(alignment, counterparts).values())
    return (similarity, len(overlap.key_sizes)), (similarity, len(overlap.response_sizes))

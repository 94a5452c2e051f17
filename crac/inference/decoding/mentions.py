"""Choosing mentions from the extractor's scores."""

from collections.abc import Sequence

import numpy as np

from crac.model.features.spans import Spans
from crac.model.features.zeros import Zeros

CONFIDENT = 0.5


def start_floor(threshold: float) -> float:
    """Starts less likely than this are not tried. Several weak ones can add up to a mention."""
    return threshold / 4


def average_candidates(scored: Sequence[tuple[Spans, np.ndarray]]) -> tuple[Spans, np.ndarray]:
    """Each span's mean probability over several models, and the most confident one's head."""
    if len(scored) == 1:
        return scored[0]
    table = np.concatenate([(s.start, s.end, s.head) for s, _ in scored], axis=1)
    probability = np.concatenate([probabilities for _, probabilities in scored])
    order = np.argsort(-probability, kind="stable")
    table, probability = table[:, order], probability[order]
    _, most_confident, span_of = np.unique(
        table[:2], axis=1, return_index=True, return_inverse=True
    )
    return Spans(*table[:, most_confident]), np.bincount(span_of.ravel(), probability) / len(scored)


def select_mentions(
    spans: Spans, probability: np.ndarray, threshold: float, cap: int | None = None
) -> tuple[Spans, np.ndarray]:
    """The mentions in document order, and the probability of each; a cap keeps the likeliest.

    Spans with one head are mostly one mention with unsure edges, so the best of them gets the
    probability of them all. Another is kept only if it is likely by itself, as in `[[A] and B]`.
    """
    by_head = np.lexsort((-probability, spans.head))
    best = by_head[np.flatnonzero(np.diff(spans.head[by_head], prepend=-1))]
    stands_alone = probability > max(threshold, CONFIDENT)
    pooled = np.where(stands_alone, probability, 0)
    pooled[best] = np.bincount(spans.head, probability)[spans.head[best]].clip(max=1)
    kept = np.flatnonzero(pooled > threshold)
    kept = kept[np.argsort(-pooled[kept], kind="stable")[:cap]]
    kept = kept[spans[kept].document_order()]
    return spans[kept], pooled[kept]


def select_zeros(p_zeros: np.ndarray, threshold: float) -> tuple[Zeros, np.ndarray]:
    """The zeros and the probability of each, from `MentionScores.p_zeros` of one passage."""
    probability = np.cumprod(1 - p_zeros[:, :, 0], axis=1)  # a slot needs those before it filled
    parent, slot = np.nonzero(probability > threshold)
    return Zeros(parent, p_zeros[parent, slot, 1:].argmax(axis=1)), probability[parent, slot]

"""Choosing mentions from the extractor's scores."""

from collections.abc import Sequence

import numpy as np
from torch import Tensor

from crac.errors import CracError
from crac.model.features.columns import Ints
from crac.model.heads.extractor import Extractor, Spans

CONFIDENT = 0.5
_STARTS_AT_ONCE = 512


def start_floor(threshold: float) -> float:
    """Starts less likely than this are not tried. Several weak ones can add up to a mention."""
    return threshold / 4


def score_candidates(
    extractor: Extractor, words: Tensor, columns: Ints, threshold: float
) -> tuple[Spans, np.ndarray]:
    p_start = extractor.score_starts(words).sigmoid().cpu().numpy()
    if np.isnan(p_start).any():
        raise CracError("the model's scores are not finite; if it runs in fp16, try fp32")
    starts = np.flatnonzero(p_start > start_floor(threshold))
    found, probabilities = [], []
    for some in np.split(starts, range(_STARTS_AT_ONCE, len(starts), _STARTS_AT_ONCE)):
        candidates = extractor.score_spans(words, columns, some)
        spans = candidates.spans
        found.append(np.stack([spans.start, spans.end, spans.head]))
        probabilities.append(p_start[spans.start] * candidates.logits.sigmoid().cpu().numpy())
    return Spans(*np.concatenate(found, axis=1)), np.concatenate(probabilities)


def average_candidates(scored: Sequence[tuple[Spans, np.ndarray]]) -> tuple[Spans, np.ndarray]:
    """Each span's mean probability over several models, and the head that the surest gives it."""
    if len(scored) == 1:
        return scored[0]
    table = np.concatenate([(s.start, s.end, s.head) for s, _ in scored], axis=1)
    probability = np.concatenate([its for _, its in scored])
    order = np.argsort(-probability, kind="stable")
    table, probability = table[:, order], probability[order]
    _, surest, span_of = np.unique(table[:2], axis=1, return_index=True, return_inverse=True)
    return Spans(*table[:, surest]), np.bincount(span_of.ravel(), probability) / len(scored)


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
    kept = kept[document_order(spans[kept])]
    return spans[kept], pooled[kept]


def document_order(spans: Spans) -> Ints:
    """By start, and the outer of two with one start first."""
    return np.lexsort((-spans.end, spans.start))

"""Choosing mentions from the extractor's scores."""

import numpy as np
from torch import Tensor

from crac.errors import CracError
from crac.model.columns import Ints
from crac.model.extractor import Extractor, Spans

CONFIDENT = 0.5
_STARTS_AT_ONCE = 512


def start_floor(threshold: float) -> float:
    """Starts less likely than this are not tried. Several weak ones can add up to a mention."""
    return threshold / 4


def extract_mentions(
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
    spans = Spans(*np.concatenate(found, axis=1))
    return select_mentions(spans, np.concatenate(probabilities), threshold)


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

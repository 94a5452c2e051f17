"""Cutting a document into pieces of the encoder's size, at sentence ends where possible."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from crac.model.columns import Ints


@dataclass(frozen=True, eq=False)
class Segment:
    """Whole sentences, words `start` to `end - 1`: one window, or more for an overlong sentence."""

    start: int
    end: int
    windows: list[Ints]
    piece_counts: Ints


def plan_segments(pieces: Ints, piece_counts: Ints, sentences: Ints, limit: int) -> list[Segment]:
    if not len(piece_counts):
        return []
    offsets = np.concatenate([[0], np.cumsum(piece_counts)])
    bounds = np.concatenate([[0], np.flatnonzero(np.diff(sentences)) + 1, [len(sentences)]])
    segments = []
    for start, end in pairwise(bounds[_even_cuts(np.diff(offsets[bounds]), limit)].tolist()):
        counts = piece_counts[start:end]
        fits = offsets[end] - offsets[start] <= limit
        cuts = offsets[start:][[0, end - start] if fits else _even_cuts(counts, limit)]
        segments.append(Segment(start, end, [pieces[a:b] for a, b in pairwise(cuts)], counts))
    return segments


def _even_cuts(sizes: Ints, limit: int) -> list[int]:
    """Bounds of runs that are within the limit (or one item), and alike so none lacks context."""
    cuts, filled, left = [0], 0, int(sizes.sum())
    for index, size in enumerate(sizes.tolist()):
        target = left / math.ceil(left / limit)
        if filled and (filled + size > limit or filled + size / 2 > target):
            cuts.append(index)
            left, filled = left - filled, 0
        filled += size
    return [*cuts, len(sizes)]

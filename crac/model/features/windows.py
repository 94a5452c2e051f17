"""Cutting a document into pieces of the encoder's size, at sentence ends where possible."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

import numpy as np

from crac.model.features.columns import Ints

_T = TypeVar("_T")
_PIECES_AT_ONCE = 512


@dataclass(frozen=True, eq=False)
class Segment:
    """Whole sentences, words `start` to `end - 1`: one window, or more for an overlong sentence."""

    start: int
    end: int
    windows: list[Ints]
    piece_counts: Ints


def plan_segments(pieces: Ints, piece_counts: Ints, sentences: Ints, limit: int) -> list[Segment]:
    return cut_segments(pieces, piece_counts, segment_bounds(piece_counts, sentences, limit), limit)


def segment_bounds(piece_counts: Ints, sentences: Ints, limit: int) -> list[int]:
    """The first word of each segment, then the number of words."""
    if not len(piece_counts):
        return [0]
    firsts = np.concatenate([[0], np.flatnonzero(np.diff(sentences)) + 1])
    cuts = _even_cuts(np.add.reduceat(piece_counts, firsts), limit)
    return np.append(firsts, len(sentences))[cuts].tolist()


def cut_segments(pieces: Ints, piece_counts: Ints, bounds: list[int], limit: int) -> list[Segment]:
    offsets = np.concatenate([[0], np.cumsum(piece_counts)])
    segments = []
    for start, end in pairwise(bounds):
        counts = piece_counts[start:end]
        fits = offsets[end] - offsets[start] <= limit
        cuts = offsets[start:][[0, end - start] if fits else _even_cuts(counts, limit)]
        segments.append(Segment(start, end, [pieces[a:b] for a, b in pairwise(cuts)], counts))
    return segments


def cpu_batches(items: Iterable[_T], n_pieces: Callable[[_T], int]) -> list[list[_T]]:
    """In order. A CPU gains from a batch only on short windows."""
    batches: list[list[_T]] = []
    size = 0
    for item in items:
        size += n_pieces(item)
        if not batches or size > _PIECES_AT_ONCE:
            batches.append([])
            size = n_pieces(item)
        batches[-1].append(item)
    return batches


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

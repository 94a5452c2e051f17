"""From the vectors of subwords to those of words."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from crac.model.features.columns import Ints
from crac.model.features.windows import Segment
from crac.model.hardware import to_device


def pool_segments(segments: Sequence[Segment], windows: Iterator[Tensor]) -> list[Tensor]:
    """`windows` yields the vectors of all the segments' windows, in order."""
    return [pool_words([next(windows) for _ in s.windows], s.piece_counts) for s in segments]


def pool_words(windows: list[Tensor], piece_counts: Ints) -> Tensor:
    """[n_words, width] in fp32: the mean of each word's subwords."""
    pieces = torch.cat(windows).float()
    words = to_device(np.repeat(np.arange(len(piece_counts)), piece_counts), pieces.device)
    sums = pieces.new_zeros(len(piece_counts), pieces.shape[1]).index_add(0, words, pieces)
    return sums / to_device(piece_counts, pieces.device)[:, None]

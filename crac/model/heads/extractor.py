"""Maverick's mention extraction (Petersen-Frey et al. 2025, section 3.1), with a head per span.

    p_start(s)   = sigmoid(W' LN(GeLU(DO(W x_s))))
    p_end(e | s) = sigmoid(W' LN(GeLU(DO(W [x_s, x_e]))))    for each e up to the sentence's end

With syntax on, p_end also sees the span's head word, its length, and how it sits in the tree.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import gelu

from crac.model.features.columns import Col, Ints
from crac.model.features.spans import N_LENGTHS, length_bucket
from crac.model.hardware import take, to_device
from crac.model.kernels import Linear

_HEAD_WIDTH = 64
_N_TREE_FEATURES = 10
_EXCLUDED = -1e4
_STARTS_AT_ONCE = 512


def projection(n_in: int, n_out: int, dropout: float) -> nn.Sequential:
    """LN(GeLU(DO(W x)))"""
    return nn.Sequential(Linear(n_in, n_out), nn.Dropout(dropout), nn.GELU(), nn.LayerNorm(n_out))


@dataclass(frozen=True)
class SpanScores:
    """Every span from some starts, ordered by start and end."""

    start: Ints  # [n_spans]
    end: Ints  # [n_spans]
    head: Tensor  # [n_spans]
    logits: Tensor  # [n_spans], of p_end
    head_logits: Tensor  # [n_starts, longest]: of being the head, by offset from the start


class Extractor(nn.Module):
    def __init__(
        self, *, word_width: int, width: int, max_span: int, dropout: float, syntax: bool
    ) -> None:
        super().__init__()
        self.max_span = max_span
        self.start_scorer = nn.Sequential(
            projection(word_width, width, dropout), nn.Linear(width, 1)
        )
        # W [x_s, x_e] = W_s x_s + W_e x_e, so each word is projected once and not once per span.
        self.span_parts = Linear(word_width, width * (3 if syntax else 2))
        n_features = N_LENGTHS + _N_TREE_FEATURES
        # `span_facts` embeds the spans' features. Stored weights have this name.
        self.span_facts = nn.Linear(n_features, width, bias=False) if syntax else None
        self.span_scorer = nn.Sequential(nn.GELU(), nn.LayerNorm(width), nn.Linear(width, 1))
        self.head_parts = Linear(word_width, 2 * _HEAD_WIDTH)
        self.head_distance = nn.Embedding(N_LENGTHS, _HEAD_WIDTH)
        self.head_scorer = nn.Linear(_HEAD_WIDTH, 1, bias=False)
        self.dropout = nn.Dropout(dropout)
        self._width = width

    def score_starts(self, words: Tensor) -> Tensor:
        """The logits of p_start, [...], from words of [..., word_width]."""
        return self.start_scorer(words).squeeze(-1)

    def score_spans(self, words: Tensor, columns: Ints, starts: Ints, limits: Ints) -> SpanScores:
        """Score the spans from each start that end before its limit.

        `words` is [n_words, word_width] and `columns` [n_words, len(Col)]. They may hold a whole
        batch, one example after another, since no span leaves its sentence.
        """
        room = np.minimum(limits - starts, self.max_span)
        is_span = np.arange(room.max(initial=1)) < room[:, None]  # [n_starts, longest]
        span_parts = self.dropout(self.span_parts(words)).split(self._width, dim=1)
        head_parts = self.dropout(self.head_parts(words)).chunk(2, dim=1)
        tree = to_device(columns[:, [Col.DEPTH, Col.PARENT, Col.LEFT, Col.RIGHT]].T, words.device)
        # Without gradients, parts keep the memory small even in an enormous sentence.
        step = max(len(starts), 1) if torch.is_grad_enabled() else _STARTS_AT_ONCE
        parts = []
        for first in range(0, max(len(starts), 1), step):
            rows = slice(first, first + step)
            head, head_logits = self._find_heads(head_parts, columns, starts[rows], is_span[rows])
            row, distance = np.nonzero(is_span[rows])
            start = starts[rows][row]
            hidden = take(span_parts[0], start).add_(take(span_parts[1], start + distance))
            if self.span_facts is not None:
                features = _span_features(start, start + distance, head, tree).to(hidden.dtype)
                hidden += span_parts[-1].index_select(0, head)
                hidden.addmm_(features, self.span_facts.weight.T)
            parts.append((head, self.span_scorer(hidden).squeeze(1), head_logits))
        row, distance = np.nonzero(is_span)
        tensors = map(torch.cat, zip(*parts, strict=True))
        return SpanScores(starts[row], starts[row] + distance, *tensors)

    def _find_heads(
        self, parts: Sequence[Tensor], columns: Ints, starts: Ints, is_span: np.ndarray
    ) -> tuple[Tensor, Tensor]:
        """The head of a span is its highest word: in the tree, or else by the head scorer."""
        device = parts[0].device
        row, distance = np.nonzero(is_span)
        start, end = starts[row], starts[row] + distance
        by_distance = take(self.head_distance.weight, length_bucket(start, end))
        hidden = gelu(by_distance.add_(take(parts[0], start)).add_(take(parts[1], end)))
        cells = to_device(np.flatnonzero(is_span), device)
        logits = hidden.new_full([is_span.size], _EXCLUDED)
        logits = logits.index_copy(0, cells, self.head_scorer(hidden).squeeze(1))
        logits = logits.view(is_span.shape)

        depth = np.zeros(is_span.shape, dtype=np.float32)
        depth[is_span] = columns[end, Col.DEPTH]
        # Of two words at one depth, the earlier wins.
        tree_height = -depth - np.linspace(0, 1, len(depth.T), endpoint=False, dtype=np.float32)
        height = to_device(tree_height, device).where(to_device(depth > 0, device), logits.detach())
        offset = height.cummax(dim=1).indices.flatten().index_select(0, cells)
        return to_device(start, device) + offset, logits


def _span_features(first: Ints, last: Ints, head: Tensor, tree: Tensor) -> Tensor:
    """[n_spans, n_features]: the length, then how each edge relates to the head's subtree."""
    start, end = to_device(first, head.device), to_device(last, head.device)
    depth, _, left, right = tree.index_select(1, head)
    left, right = head + left, head + right
    features = [start < left, start == left, start > left, end < right, end == right, end > right]
    for neighbour in ((start - 1).clamp(min=0), (end + 1).clamp(max=tree.shape[1] - 1)):
        parent = neighbour + tree[1].index_select(0, neighbour)
        cut_off = (parent >= start) & (parent <= end) & ((neighbour < start) | (neighbour > end))
        features += [cut_off & (parent == head), cut_off & (parent != head)]
    lengths = to_device(length_bucket(first, last) >= np.arange(N_LENGTHS)[:, None], head.device)
    return torch.cat([lengths, torch.stack(features) & (depth > 0)]).T

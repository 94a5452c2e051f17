"""Maverick's mention extraction (Petersen-Frey et al. 2025, section 3.1), with a head per span.

    p_start(s)   = sigmoid(W' LN(GeLU(DO(W x_s))))
    p_end(e | s) = sigmoid(W' LN(GeLU(DO(W [x_s, x_e]))))    for each e up to the sentence's end

With syntax on, p_end also sees the span's head word, its length, and how it sits in the tree.
"""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import gelu

from crac.model.features.columns import Col, Ints

_LENGTH_EDGES = np.array([1, 2, 3, 4, 5, 7, 10, 15, 22, 32])
N_LENGTHS = len(_LENGTH_EDGES) + 1
_HEAD_WIDTH = 64
_TREE_FACTS = 10
_EXCLUDED = -1e4


def length_bucket(start: Ints, end: Ints) -> Ints:
    return np.digitize(end - start, _LENGTH_EDGES)


def projection(n_in: int, n_out: int, dropout: float) -> nn.Sequential:
    """LN(GeLU(DO(W x)))"""
    return nn.Sequential(
        nn.Linear(n_in, n_out), nn.Dropout(dropout), nn.GELU(), nn.LayerNorm(n_out)
    )


@dataclass(frozen=True)
class Spans:
    """Spans by their first, last and head word."""

    start: Ints
    end: Ints
    head: Ints

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, rows: Ints | slice) -> "Spans":
        return Spans(self.start[rows], self.end[rows], self.head[rows])


@dataclass(frozen=True)
class Candidates:
    """Every span from some starts, ordered by start and end."""

    spans: Spans
    logits: Tensor  # [n_spans], of p_end
    head_logits: Tensor  # [n_starts, longest]: for the word that far after the start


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
        self.span_parts = nn.Linear(word_width, width * (3 if syntax else 2))
        self.span_facts = nn.Linear(N_LENGTHS + _TREE_FACTS, width, bias=False) if syntax else None
        self.span_scorer = nn.Sequential(nn.GELU(), nn.LayerNorm(width), nn.Linear(width, 1))
        self.head_parts = nn.Linear(word_width, 2 * _HEAD_WIDTH)
        self.head_distance = nn.Embedding(N_LENGTHS, _HEAD_WIDTH)
        self.head_scorer = nn.Linear(_HEAD_WIDTH, 1, bias=False)
        self.dropout = nn.Dropout(dropout)
        self._width = width

    def score_starts(self, words: Tensor) -> Tensor:
        return self.start_scorer(words).squeeze(1)

    def score_spans(self, words: Tensor, columns: Ints, starts: Ints) -> Candidates:
        spans, head_logits = self.enumerate_spans(words, columns, starts)
        parts = self.dropout(self.span_parts(words)).split(self._width, dim=1)
        hidden = take(parts[0], spans.start) + take(parts[1], spans.end)  # [n_spans, width]
        if self.span_facts is not None:
            facts = torch.as_tensor(_span_facts(spans, columns)).to(hidden)
            hidden = hidden + take(parts[2], spans.head) + self.span_facts(facts)
        return Candidates(spans, self.span_scorer(hidden).squeeze(1), head_logits)

    def enumerate_spans(self, words: Tensor, columns: Ints, starts: Ints) -> tuple[Spans, Tensor]:
        """The head of a span is its highest word: in the tree, or else by the head scorer."""
        sentences = columns[:, Col.SENTENCE]
        room = np.searchsorted(sentences, sentences[starts], side="right") - starts
        room = np.minimum(room, self.max_span)
        reach = np.arange(room.max(initial=1))
        row, distance = np.nonzero(reach < room[:, None])
        start = starts[row]
        end = start + distance

        from_start, from_word = self.dropout(self.head_parts(words)).chunk(2, dim=1)
        by_distance = take(self.head_distance.weight, length_bucket(start, end))
        hidden = gelu(take(from_start, start) + take(from_word, end) + by_distance)
        head_logits = words.new_full((len(starts), len(reach)), _EXCLUDED)
        head_logits[row, distance] = self.head_scorer(hidden).squeeze(1)

        height = head_logits.detach().cpu().clone()
        in_tree = columns[end, Col.DEPTH] > 0
        # Of two words at one depth, the earlier wins.
        tree_height = -columns[end, Col.DEPTH] - distance / len(reach)
        height[row[in_tree], distance[in_tree]] = torch.as_tensor(tree_height[in_tree]).float()
        head = start + height.cummax(dim=1).indices.numpy()[row, distance]
        return Spans(start, end, head), head_logits

    def find_heads(self, words: Tensor, columns: Ints, start: Ints, end: Ints) -> Ints:
        """The heads of given spans; one that is no candidate has that of its longest beginning."""
        spans, _ = self.enumerate_spans(words, columns, np.unique(start))
        keys = spans.start * len(columns) + spans.end
        return spans.head[np.searchsorted(keys, start * len(columns) + end, side="right") - 1]


def take(vectors: Tensor, rows: Ints) -> Tensor:
    return vectors.index_select(0, torch.as_tensor(rows, device=vectors.device))


def _span_facts(spans: Spans, columns: Ints) -> np.ndarray:
    """[n_spans, n_facts]: the length, then how each edge relates to the head's subtree."""
    start, end, head = spans.start, spans.end, spans.head
    left, right = head + columns[head, Col.LEFT], head + columns[head, Col.RIGHT]
    facts = [start < left, start == left, start > left, end < right, end == right, end > right]
    for neighbour in (np.maximum(start - 1, 0), np.minimum(end + 1, len(columns) - 1)):
        parent = neighbour + columns[neighbour, Col.PARENT]
        cut_off = (parent >= start) & (parent <= end) & ((neighbour < start) | (neighbour > end))
        facts += [cut_off & (parent == head), cut_off & (parent != head)]
    tree = np.stack(facts, axis=1) & (columns[head, Col.DEPTH] > 0)[:, None]
    return np.concatenate(
        [length_bucket(start, end)[:, None] >= np.arange(N_LENGTHS), tree], axis=1
    )

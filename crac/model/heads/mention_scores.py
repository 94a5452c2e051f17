"""What `Heads.score_mentions` is asked, and what it returns."""

from dataclasses import dataclass

import numpy as np
from torch import Tensor

from crac.model.features.columns import Ints
from crac.model.features.spans import Spans
from crac.model.heads.batch import Batch
from crac.model.heads.zero_head import SlotScores


@dataclass(frozen=True, kw_only=True)
class StartFilter:
    """Which words have their spans scored."""

    floor: float = np.inf
    """Those whose probability of starting a mention is above this..."""
    most_per_word: float | None = None
    """...but only the likeliest, up to this share of each example's words..."""
    forced: np.ndarray | None = None
    """...and in any case those that are true in this array of [batch, n_words]."""

    def choose(self, p_start: np.ndarray, mask: np.ndarray) -> np.ndarray:
        chosen = (p_start > self.floor) & mask
        if self.most_per_word is not None:
            ranks = np.argsort(-p_start * mask, axis=1, kind="stable").argsort(axis=1)
            chosen &= ranks < np.ceil(self.most_per_word * mask.sum(axis=1, keepdims=True))
        return chosen if self.forced is None else chosen | self.forced


@dataclass(frozen=True, kw_only=True)
class MentionScores:
    """Tensors stay on the device, for the losses; arrays are on the host, for choosing mentions.

    `starts` and `spans` count words through the padded batch, row after row, and are in order.
    """

    batch: Batch
    words: Tensor  # [batch, n_words, word_width]
    start_logits: Tensor  # [batch, n_words]
    p_start: np.ndarray  # [batch, n_words]
    zeros: SlotScores | None  # if they were asked for
    p_zeros: np.ndarray  # [batch, n_words, N_SLOTS, n_classes]: the softmax of their logits
    starts: Ints  # [n_starts]: those that passed the filter
    head_logits: Tensor  # [n_starts, longest]: of being the head, by offset from the start
    spans: Spans  # [n_spans]: every span from those starts
    span_logits: Tensor  # [n_spans]: of the end, given the start
    probabilities: np.ndarray  # [n_spans]: of start and end

    @property
    def n_words(self) -> int:
        return self.batch.mask.shape[1]

    def candidates(self, example: int) -> tuple[Spans, np.ndarray]:
        """One example's spans, counted from its own first word, and their probabilities."""
        first = example * self.n_words
        rows = slice(*np.searchsorted(self.spans.start, [first, first + self.n_words]))
        spans = self.spans[rows]
        moved = Spans(spans.start - first, spans.end - first, spans.head - first)
        return moved, self.probabilities[rows]

    def find(self, example: int, start: Ints, end: Ints) -> Ints:
        """The rows in `spans` of an example's spans, whose starts must have passed the filter.

        A span that is too long to be among them gets the row of its longest beginning.
        """
        first, size = example * self.n_words, self.batch.mask.size
        keys, wanted = (
            self.spans.start * size + self.spans.end,
            (first + start) * size + first + end,
        )
        return np.searchsorted(keys, wanted, side="right") - 1

    def heads_of(self, example: int, start: Ints, end: Ints) -> Ints:
        return self.spans.head[self.find(example, start, end)] - example * self.n_words

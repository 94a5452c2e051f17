"""The heads' input: runs of whole sentences, padded to one length."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from crac.model.features.columns import Col, Ints
from crac.model.features.spans import Spans


@dataclass(frozen=True)
class Passage:
    """Consecutive whole sentences of one document."""

    encoded: Tensor  # [n_words, encoder_width]
    columns: Ints  # [n_words, len(Col)]
    forms: Sequence[str]
    treebank_row: int


@dataclass(frozen=True)
class Batch:
    encoded: Tensor  # [batch, n_words, encoder_width]
    columns: Ints  # [batch, n_words, len(Col)]
    mask: np.ndarray  # [batch, n_words], false for padding
    forms: list[str]  # batch * n_words of them
    treebank_rows: Ints  # [batch]

    @classmethod
    def of(cls, passages: Sequence[Passage]) -> Self:
        lengths = np.array([len(passage.forms) for passage in passages])
        mask = np.arange(lengths.max()) < lengths[:, None]
        columns = np.zeros((*mask.shape, len(Col)), dtype=np.int64)
        columns[mask] = np.concatenate([passage.columns for passage in passages])
        return cls(
            pad_sequence([passage.encoded for passage in passages], batch_first=True),
            columns,
            mask,
            [form for p in passages for form in [*p.forms, *[""] * (mask.shape[1] - len(p.forms))]],
            np.array([passage.treebank_row for passage in passages]),
        )

    def sentence_ends(self) -> Ints:
        """[batch, n_words]: one past the last word of each word's sentence."""
        sentences = np.where(self.mask, self.columns[:, :, Col.SENTENCE], np.iinfo(np.int64).max)
        return np.stack([np.searchsorted(row, row, side="right") for row in sentences])


def pad_spans(spans: Sequence[Spans]) -> Spans:
    """Each example's spans, as arrays of [batch, n_spans]. Padding is the first word."""
    table = np.zeros((3, len(spans), max(map(len, spans))), dtype=np.int64)
    for example, own in enumerate(spans):
        table[:, example, : len(own)] = own.start, own.end, own.head
    return Spans(*table)

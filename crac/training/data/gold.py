"""A document's annotation as training targets."""

from dataclasses import dataclass, field

import numpy as np

from crac.corpus.document import Document
from crac.corpus.heads import piece_with_head
from crac.model.features.columns import Ints
from crac.model.features.featurise import Features
from crac.model.features.spans import Spans
from crac.model.features.zeros import Zeros

UNKNOWN = -1
"""In place of a zero's relation: the word may have a zero, or not."""


@dataclass(frozen=True, eq=False)
class TrainingDocument:
    treebank: str
    id: str
    features: Features
    mentions: Ints  # [n_mentions, 4]: first word, last word, head, entity
    has_heads: bool
    """False where the corpus declares no heads, or only placeholders."""
    zeros: Ints | None = None
    """[n_zeros, 3], in the order of parents and slots: the parent, relation and entity of each zero
    that the zero head is to find. It is None where the zero head has no target."""
    views: dict[str, "TrainingDocument"] = field(default_factory=dict)
    """The same sentences with their zeros shown in other ways; see `zero_views`."""
    is_raw: bool = False
    """Whether it has no annotation, so that only a teacher can label it."""

    def gold(self, start: int, end: int) -> tuple[Spans, Ints]:
        """The mentions in a run of sentences, counted from its start, and their entities."""
        rows = self.mentions[slice(*np.searchsorted(self.mentions[:, 0], [start, end]))]
        return Spans(*(rows[:, :3] - start).T), rows[:, 3]

    def gold_zeros(self, start: int, end: int) -> "GoldZeros | None":
        if self.zeros is None:
            return None
        rows = self.zeros[slice(*np.searchsorted(self.zeros[:, 0], [start, end]))]
        parent, relation, entity = (rows - [start, 0, 0]).T
        known = relation != UNKNOWN
        return GoldZeros(Zeros(parent[known], relation[known]), entity[known], parent[~known])


@dataclass(frozen=True)
class GoldZeros:
    zeros: Zeros
    entities: Ints
    unknown: Ints
    """The words that may have a zero that the treebank does not mark."""


def gold_mentions(document: Document, sentences: Ints) -> Ints:
    """Each distinct span once, in order. A discontinuous mention is the piece with its head."""
    rows: dict[tuple[int, int], tuple[int, int]] = {}
    for number, entity in enumerate(document.entities):
        for mention in entity.mentions:
            words = (word for word in mention.words if sentences[word] == sentences[mention.head])
            rows.setdefault(piece_with_head(document, words, mention.head), (mention.head, number))
    table = [(*span, *rest) for span, rest in sorted(rows.items())]
    return np.array(table, dtype=np.int64).reshape(-1, 4)

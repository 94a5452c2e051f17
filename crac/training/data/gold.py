"""A document's annotation as training targets."""

from dataclasses import dataclass

import numpy as np

from crac.corpus.document import Document
from crac.corpus.heads import piece_with_head
from crac.model.features.columns import Ints
from crac.model.features.featurise import Features
from crac.model.features.spans import Spans


@dataclass(frozen=True, eq=False)
class TrainingDocument:
    treebank: str
    id: str
    features: Features
    mentions: Ints  # [n_mentions, 4]: first word, last word, head, entity
    has_heads: bool
    """False where the corpus declares no heads, or only placeholders."""

    def gold(self, start: int, end: int) -> tuple[Spans, Ints]:
        """The mentions in a run of sentences, counted from its start, and their entities."""
        rows = self.mentions[slice(*np.searchsorted(self.mentions[:, 0], [start, end]))]
        return Spans(*(rows[:, :3] - start).T), rows[:, 3]


def gold_mentions(document: Document, sentences: Ints) -> Ints:
    """Each distinct span once, in order. A discontinuous mention is the piece with its head."""
    rows: dict[tuple[int, int], tuple[int, int]] = {}
    for number, entity in enumerate(document.entities):
        for mention in entity.mentions:
            words = (word for word in mention.words if sentences[word] == sentences[mention.head])
            rows.setdefault(piece_with_head(document, words, mention.head), (mention.head, number))
    table = [(*span, *rest) for span, rest in sorted(rows.items())]
    return np.array(table, dtype=np.int64).reshape(-1, 4)

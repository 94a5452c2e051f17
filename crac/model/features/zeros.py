"""Predicted zeros as arrays, and as rows of a table of columns.

The linker treats a predicted zero as it does an empty node of the input: as a word of its own,
straight after its parent.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from crac.model.features.columns import RELATIONS, SUBTYPES, Col, Ints
from crac.model.features.featurise import form_key
from crac.model.features.spans import Spans

N_SLOTS = 2
"""The most zeros that one word can have."""
ZERO_RELATIONS = (
    *("nsubj", "nsubj:pass", "obj", "iobj", "obl", "obl:arg", "obl:agent"),
    *("nmod", "nmod:att", "nmod:poss", "dep"),
)
"""In the order in which a word's zeros fill its slots. The numbers index stored weights."""

_TAGS = np.array(
    [
        (RELATIONS[base], SUBTYPES.get(subtype, 0))
        for base, _, subtype in (relation.partition(":") for relation in ZERO_RELATIONS)
    ]
)
_FROM_PARENT = [Col.QUOTED, Col.SPEAKER, Col.SENTENCE, Col.TURN]
_AGREEMENT = [Col.GENDER, Col.NUMBER, Col.PERSON]


def relation_number(relation: str) -> int:
    """That of the most specific of ZERO_RELATIONS that covers the relation."""
    while relation and relation not in ZERO_RELATIONS:
        relation = relation.rpartition(":")[0]
    return ZERO_RELATIONS.index(relation or "dep")


@dataclass(frozen=True)
class Zeros:
    """The zeros of one passage, by parent and then by slot. A word's slots fill from the first."""

    parent: Ints
    relation: Ints

    @classmethod
    def none(cls) -> Self:
        return cls(np.zeros(0, dtype=np.int64), np.zeros(0, dtype=np.int64))

    def __len__(self) -> int:
        return len(self.parent)

    @property
    def slot(self) -> Ints:
        return np.arange(len(self)) - np.searchsorted(self.parent, self.parent)

    @property
    def positions(self) -> Ints:
        """Their own word numbers, once they stand among the words."""
        return self.parent + np.arange(len(self)) + 1

    def moved(self, words: Ints) -> Ints:
        """The numbers that these words have once the zeros stand among them."""
        return words + np.searchsorted(self.parent, words)

    def among(self, spans: Spans) -> tuple[Spans, Ints]:
        """The moved spans and the zeros in document order, and their rows in spans + zeros."""
        moved = Spans(self.moved(spans.start), self.moved(spans.end), self.moved(spans.head))
        joined = Spans.concatenate(moved, Spans(*[self.positions] * 3))
        order = joined.document_order()
        return joined[order], order

    def inserted_into(self, columns: Ints) -> Ints:
        """The table with a row for each zero. Only the columns that the linker reads are right."""
        if not len(self):
            return columns
        words = np.arange(len(columns))
        table = np.zeros((len(columns) + len(self), len(Col)), dtype=np.int64)
        table[self.moved(words)] = columns
        parents = self.moved(words + columns[:, Col.PARENT])
        table[self.moved(words), Col.PARENT] = parents - self.moved(words)
        rows = np.zeros((len(self), len(Col)), dtype=np.int64)
        rows[:, _FROM_PARENT] = columns[self.parent][:, _FROM_PARENT]
        rows[:, [Col.FORM, Col.STEM, Col.SUFFIX]] = form_key("_")
        rows[:, [Col.RELATION, Col.SUBTYPE]] = _TAGS[self.relation]
        rows[:, Col.EMPTY], rows[:, Col.PARENT] = 1, -1 - self.slot
        table[self.positions] = rows
        return with_agreement(table)


def with_agreement(columns: Ints) -> Ints:
    """Give a dropped subject that has no morphology that of its parent and its auxiliaries."""
    is_subject = (columns[:, Col.EMPTY] > 0) & (columns[:, Col.RELATION] == RELATIONS["nsubj"])
    bare = np.flatnonzero(is_subject & ~columns[:, _AGREEMENT].any(axis=1))
    if not len(bare):
        return columns
    parents = np.arange(len(columns)) + columns[:, Col.PARENT]
    of_clause = columns[:, _AGREEMENT]
    auxiliaries = np.isin(columns[:, Col.RELATION], [RELATIONS["aux"], RELATIONS["cop"]])
    word, feature = np.nonzero(auxiliaries[:, None] & (of_clause > 0))
    of_clause[parents[word], feature] = of_clause[word, feature]
    columns = columns.copy()
    columns[bare[:, None], _AGREEMENT] = of_clause[parents[bare]]
    return columns


def child_relations(columns: Ints) -> np.ndarray:
    """[n_words, 1 + len(RELATIONS)]: whether the word has a dependent of each relation."""
    found = np.zeros((len(columns), 1 + len(RELATIONS)), dtype=bool)
    children = np.flatnonzero(columns[:, Col.PARENT])
    found[children + columns[children, Col.PARENT], columns[children, Col.RELATION]] = True
    return found

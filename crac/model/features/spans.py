"""Runs of words, as arrays."""

from dataclasses import dataclass

import numpy as np

from crac.model.features.columns import Ints

_LENGTH_EDGES = np.array([1, 2, 3, 4, 5, 7, 10, 15, 22, 32])
N_LENGTHS = len(_LENGTH_EDGES) + 1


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

    @classmethod
    def concatenate(cls, *parts: "Spans") -> "Spans":
        return cls(*np.concatenate([(s.start, s.end, s.head) for s in parts], axis=1))

    def document_order(self) -> Ints:
        """Their rows by start, and the outer of two with one start first."""
        return np.lexsort((-self.end, self.start))


def length_bucket(start: Ints, end: Ints) -> Ints:
    return np.digitize(end - start, _LENGTH_EDGES)

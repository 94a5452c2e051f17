"""Maximum-weight matching in a sparse bipartite graph, by shortest augmenting paths.

This is the algorithm of SciPy's `linear_sum_assignment`, which the tests compare it with, on edge
lists. A search stays near the row that starts it, whereas a matrix of a book's entities takes
gigabytes.
"""

import heapq
from collections import defaultdict
from collections.abc import Mapping, Sequence

Pair = tuple[int, int]

_MAX_MATRIX_CELLS = 4_000_000


def best_pairs(weights: Mapping[Pair, float]) -> list[Pair]:
    """The one-to-one (row, column) pairs of greatest total weight. Ties favour low numbers."""
    # Each row has a private column of cost 0, which stands for staying unpaired. They are
    # numbered backwards, so that a tie leaves the later row out.
    private = max((column for _, column in weights), default=0) + 1
    last_row = max((row for row, _ in weights), default=0)
    costs: dict[int, dict[int, float]] = defaultdict(dict)
    for (row, column), weight in weights.items():
        costs[row][column] = -weight
        costs[row][private + last_row - row] = 0.0
    matching = _Matching(costs)
    for row in sorted(costs):
        matching.add(row)
    return [(row, column) for row, column in matching.column_of.items() if column < private]


def best_pairs_as_matrix(
    weights: Mapping[Pair, float], rows: Sequence[int], columns: Sequence[int]
) -> list[Pair]:
    """`best_pairs`, with ties broken as SciPy breaks them on the whole matrix.

    That depends even on rows of zeros, and can move a score by a few hundredths. `rows` and
    `columns` are ascending.
    """
    pairs = best_pairs(weights)
    if _is_unrivalled(pairs, weights) or len(rows) * len(columns) > _MAX_MATRIX_CELLS:
        return pairs

    import numpy as np
    from scipy.optimize import linear_sum_assignment

    matrix = np.zeros((len(rows), len(columns)))
    edges = np.array(list(weights))
    cells = np.searchsorted(rows, edges[:, 0]), np.searchsorted(columns, edges[:, 1])
    matrix[cells] = list(weights.values())
    chosen = zip(*linear_sum_assignment(matrix, maximize=True), strict=True)
    return [(rows[r], columns[c]) for r, c in chosen if matrix[r, c] > 0]


def _is_unrivalled(pairs: list[Pair], weights: Mapping[Pair, float]) -> bool:
    """Whether every row, or every column, has its one best partner. Then nothing ties."""
    others = weights.keys() - pairs
    for side in (0, 1):
        held = {pair[side]: weights[pair] for pair in pairs}
        if all(weights[edge] < held.get(edge[side], 0) for edge in others):
            return True
    return False


class _Matching:
    """The cheapest assignment of the rows added so far."""

    def __init__(self, costs: Mapping[int, Mapping[int, float]]) -> None:
        self.costs = costs
        self.column_of: dict[int, int] = {}
        self.row_of: dict[int, int] = {}
        self.potential: dict[int, float] = defaultdict(float)
        """Per column. Less these, no row has a cheaper column than its own."""

    def add(self, row: int) -> None:
        reached, column = self._search(row)
        length = reached[column][0]
        for other, (distance, _) in reached.items():
            self.potential[other] += distance - length
        while True:
            moved = reached[column][1]
            vacated = self.column_of.get(moved)
            self.column_of[moved], self.row_of[column] = column, moved
            if vacated is None:
                return
            column = vacated

    def _search(self, row: int) -> tuple[dict[int, tuple[float, int]], int]:
        """Dijkstra's search for a free column; each column reached has its distance and row."""
        reached: dict[int, tuple[float, int]] = {}
        heap: list[tuple[float, bool, int, int]] = []
        offset = 0.0
        while True:
            for column, cost in self.costs[row].items():
                if column not in reached:
                    distance = offset + cost - self.potential[column]
                    heapq.heappush(heap, (distance, column in self.row_of, column, row))
            while heap[0][2] in reached:
                heapq.heappop(heap)
            distance, is_taken, column, row = heapq.heappop(heap)
            reached[column] = distance, row
            if not is_taken:
                return reached, column
            row = self.row_of[column]
            offset = distance - self.costs[row][column] + self.potential[column]

"""Maximum-weight matching in a sparse bipartite graph, one connected component at a time."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

Pair = tuple[int, int]


def best_pairs(weights: Mapping[Pair, float]) -> list[Pair]:
    """The one-to-one (row, column) pairs of greatest total weight. Weights are positive."""
    return [pair for edges in _components(weights) for pair in _solve(edges, weights)]


def _components(weights: Mapping[Pair, float]) -> Iterator[list[Pair]]:
    columns_of: dict[int, list[int]] = defaultdict(list)
    rows_of: dict[int, list[int]] = defaultdict(list)
    for row, column in weights:
        columns_of[row].append(column)
        rows_of[column].append(row)
    for first in list(columns_of):
        edges, waiting = [], [first]
        while waiting:
            row = waiting.pop()
            for column in columns_of.pop(row, ()):
                edges.append((row, column))
                waiting.extend(rows_of.pop(column, ()))
        if edges:
            yield edges


def _solve(edges: list[Pair], weights: Mapping[Pair, float]) -> list[Pair]:
    if len(edges) == 1:
        return edges
    # If no two rows (or no two columns) want the same partner, each getting its best is optimal.
    # That settles nearly every component, and spares small inputs the import of SciPy.
    ranked = sorted(edges, key=lambda edge: (-weights[edge], edge))
    for side in (0, 1):
        favourites = list({edge[side]: edge for edge in reversed(ranked)}.values())
        if len({edge[1 - side] for edge in favourites}) == len(favourites):
            return favourites

    import numpy as np
    from scipy.optimize import linear_sum_assignment

    rows, row_of = np.unique([row for row, _ in edges], return_inverse=True)
    columns, column_of = np.unique([column for _, column in edges], return_inverse=True)
    matrix = np.zeros((len(rows), len(columns)))
    matrix[row_of, column_of] = [weights[edge] for edge in edges]
    chosen = zip(*linear_sum_assignment(matrix, maximize=True), strict=True)
    return [(int(rows[r]), int(columns[c])) for r, c in chosen if matrix[r, c] > 0]

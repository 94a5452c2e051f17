import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from crac.scoring.assignment import best_pairs, best_pairs_as_matrix


@pytest.mark.parametrize("levels", [2, 7, 1000])
def test_agreement_with_scipy(levels):
    generator = np.random.default_rng(levels)
    for _ in range(200):
        shape = generator.integers(1, 15, 2)
        matrix = generator.integers(1, levels + 1, shape) / levels
        matrix *= generator.random(shape) < generator.random()
        weights = {(r, c): matrix[r, c] for r, c in np.argwhere(matrix).tolist()}
        pairs = best_pairs(weights)
        rows, columns = linear_sum_assignment(matrix, maximize=True)
        best = matrix[rows, columns].sum()
        same = best_pairs_as_matrix(weights, *map(range, shape))
        assert set(same) == weights.keys() & zip(rows, columns, strict=True)
        assert sum(weights[pair] for pair in pairs) == pytest.approx(best)
        assert len({r for r, _ in pairs}) == len({c for _, c in pairs}) == len(pairs)


def test_a_row_of_zeros_decides_a_tie_as_in_scipy():
    weights = {(7, 2): 1, (7, 5): 1}
    assert linear_sum_assignment([[0, 0], [1, 1]], maximize=True)[1].tolist() == [0, 1]
    assert best_pairs_as_matrix(weights, [3, 7], [2, 5]) == [(7, 5)]
    assert best_pairs_as_matrix(weights, [7], [2, 5]) == [(7, 2)]


def test_ties_go_to_the_first():
    assert best_pairs({(0, 2): 1, (0, 1): 1}) == [(0, 1)]
    assert best_pairs({(3, 0): 1, (2, 0): 1}) == [(2, 0)]

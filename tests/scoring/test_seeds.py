import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from crac.errors import CracError
from crac.scoring.bootstrap import Interval
from crac.scoring.scorer import Counts
from crac.scoring.seeds import estimate_difference, estimate_score, holm


def runs(scores, sizes=None):
    """From percentages by seed and document, for documents of so many links."""
    sizes = np.ones(len(scores[0])) if sizes is None else sizes
    return [
        {"x": [Counts((n * s / 100, n) * 10) for s, n in zip(seed, sizes, strict=True)]}
        for seed in scores
    ]


def test_the_mean_is_that_of_the_seeds_scores():
    result = estimate_score(runs([[20, 30], [30, 40]], sizes=[3, 7]))
    assert result.by_seed == pytest.approx((27, 37))
    assert (result.mean.value, result.standard_deviation) == pytest.approx((32, 50**0.5))
    assert (result.mean.low, result.mean.high) == (0, 100)


def test_where_only_seeds_or_only_documents_vary_it_is_students_paired_test():
    a, b = [50, 52, 49, 55], [53, 53, 54, 57]
    expected = stats.ttest_rel(b, a)
    for shape in (lambda scores: [[score] * 3 for score in scores], lambda scores: [scores]):
        result = estimate_difference(runs(shape(a)), runs(shape(b)))
        assert result.p_value == pytest.approx(expected.pvalue)
        assert (result.mean.low, result.mean.high) == pytest.approx(expected.confidence_interval())


def test_treebanks_weigh_the_same():
    (big,), (small,) = runs([[80, 90, 100]]), runs([[10]])
    assert estimate_score([{"big": big["x"], "small": small["x"]}]).mean.value == pytest.approx(50)


def test_one_document_gives_no_interval_whatever_the_seeds():
    a, b = runs([[50], [52], [54]]), runs([[60], [61], [65]])
    assert estimate_score(a).mean == Interval(pytest.approx(52))
    result = estimate_difference(a, b)
    assert (result.mean.low, result.mean.high, result.p_value) == (None, None, None)


def test_unpaired_runs_are_refused():
    for other in ([[1, 2, 3]], [[1, 2], [1, 2]]):
        with pytest.raises(CracError, match="same seeds and documents"):
            estimate_difference(runs([[1, 2]]), runs(other))


_SCORES = st.lists(st.lists(st.integers(0, 100), min_size=4, max_size=4), min_size=3, max_size=3)


@given(_SCORES, _SCORES)
def test_the_test_is_symmetric_and_agrees_with_its_interval(a, b):
    result, mirrored = estimate_difference(runs(a), runs(b)), estimate_difference(runs(b), runs(a))
    assert (result.p_value, result.mean.low) == pytest.approx(
        (mirrored.p_value, -mirrored.mean.high)
    )
    assert (result.p_value < 0.05) == (not result.mean.low - 1e-9 <= 0 <= result.mean.high + 1e-9)
    assert estimate_difference(runs(a), runs(a)).p_value == 1


def share_found(n_seeds, n_documents, of_seeds, of_documents, of_both, gain=0, trials=400):
    """How often p < 0.05, where each system's scores have these three standard deviations."""
    rng, found = np.random.default_rng(0), 0
    for _ in range(trials):
        sizes, difficulty = rng.lognormal(4, 0.5, n_documents), rng.normal(50, 8, n_documents)
        a, b = (
            difficulty
            + rng.normal(0, of_seeds, (n_seeds, 1))
            + rng.normal(0, of_documents, n_documents)
            + rng.normal(0, of_both, (n_seeds, n_documents))
            for _ in "ab"
        )
        found += estimate_difference(runs(a, sizes), runs(b + gain, sizes)).p_value < 0.05
    return found / trials


@pytest.mark.parametrize(
    "setting",
    [(2, 20, 3, 1, 2), (3, 20, 3, 1, 2), (3, 20, 0, 3, 1), (5, 3, 1, 3, 2), (1, 10, 0, 3, 2)],
)
def test_equal_systems_seldom_differ(setting):
    assert share_found(*setting) <= 0.075  # 5%, and two standard errors of the simulation


def test_a_real_gain_is_found():
    assert share_found(3, 20, 0.5, 2, 2, gain=5, trials=100) > 0.9


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])
    assert holm([0.6, 0.7]) == [1, 1] and holm([]) == []

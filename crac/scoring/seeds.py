"""Intervals and tests of CoNLL F1 that cover both the training seed and the choice of documents.

The score is the mean over seeds, and its variance has two parts:

    V_seeds      the variance of the S seeds' scores, over S, with S - 1 degrees of freedom
    V_documents  the jackknife variance of the mean score, leaving out one document at a time; the
                 treebanks' variances add up, with Satterthwaite's degrees of freedom

The standard error is sqrt(V_seeds + V_documents). The critical value is the mean of the two parts'
t quantiles, weighted by their variances (Cochran and Cox 1950, Experimental Designs). What varies
with seed and document together is in both parts, so the test errs towards finding nothing.

A bootstrap would not do: three seeds all lie on one side by chance one time in four.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import optimize, stats

from crac.errors import CracError
from crac.scoring.bootstrap import Floats, Interval, Treebanks, conll_f1

_ALPHA = 0.05
_TIE = 1e-9
_SMALLEST_P = 1e-12


@dataclass(frozen=True, slots=True)
class Estimate:
    mean: Interval
    """With 95% bounds, unless no treebank has two documents."""
    by_seed: tuple[float, ...]
    p_value: float | None = None
    """Of a difference that has bounds; two-sided."""

    @property
    def standard_deviation(self) -> float | None:
        return float(np.std(self.by_seed, ddof=1)) if len(self.by_seed) > 1 else None


def estimate_score(runs: Sequence[Treebanks]) -> Estimate:
    """The mean over treebanks of a system, given as one run for each seed."""
    by_seed, left_out = _jackknife(runs)
    mean = float(by_seed.mean())
    if not left_out:
        return Estimate(Interval(mean), tuple(by_seed.tolist()))
    margin = _margin(_variances(by_seed, left_out), _ALPHA)
    interval = Interval(mean, max(mean - margin, 0.0), min(mean + margin, 100.0))
    return Estimate(interval, tuple(by_seed.tolist()))


def estimate_difference(a: Sequence[Treebanks], b: Sequence[Treebanks]) -> Estimate:
    """B less A, paired by seed and by document. A system without a seed repeats its one run."""
    if list(map(_sizes, a)) != list(map(_sizes, b)):
        raise CracError("a paired test needs both systems' scores on the same seeds and documents")
    (scores_a, left_out_a), (scores_b, left_out_b) = _jackknife(a), _jackknife(b)
    by_seed = scores_b - scores_a
    mean = float(by_seed.mean())
    if not left_out_a:
        return Estimate(Interval(mean), tuple(by_seed.tolist()))
    left_out = [own_b - own_a for own_a, own_b in zip(left_out_a, left_out_b, strict=True)]
    variances = _variances(by_seed, left_out)
    margin = _margin(variances, _ALPHA)
    interval = Interval(mean, mean - margin, mean + margin)
    return Estimate(interval, tuple(by_seed.tolist()), _p_value(abs(mean), variances))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's adjustment, for reading several tests at once."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1.0).tolist()


def _sizes(run: Treebanks) -> dict[str, int]:
    return {name: len(counts) for name, counts in run.items()}


def _jackknife(runs: Sequence[Treebanks]) -> tuple[Floats, list[Floats]]:
    """Each seed's score, and for each treebank of several documents its share without each."""
    if not runs or not runs[0] or not all(runs[0].values()):
        raise CracError("an interval needs at least one document in every treebank")
    if any(_sizes(run) != _sizes(runs[0]) for run in runs):
        raise CracError("an interval needs every seed's scores on the same documents")
    by_seed, left_out = np.zeros(len(runs)), []
    for name in sorted(runs[0]):
        # (seed, document, value)
        values = np.array([[counts.values for counts in run[name]] for run in runs], dtype=float)
        total = values.sum(axis=1)
        by_seed += conll_f1(total) / len(runs[0])
        if values.shape[1] > 1:
            left_out.append(conll_f1(total[:, None] - values).mean(axis=0) / len(runs[0]))
    return by_seed, left_out


def _variances(by_seed: Floats, left_out: Sequence[Floats]) -> list[tuple[float, float]]:
    """The parts of the mean's variance that are not zero, each with its degrees of freedom."""
    parts = []
    if len(by_seed) > 1 and (of_seeds := by_seed.var(ddof=1) / len(by_seed)) > _TIE**2:
        parts.append((of_seeds, len(by_seed) - 1.0))
    freedom = np.array([len(scores) - 1 for scores in left_out])
    each = freedom * np.array([scores.var() for scores in left_out])
    if each.sum() > _TIE**2:
        parts.append((each.sum(), each.sum() ** 2 / (each**2 / freedom).sum()))
    return parts


def _margin(variances: Sequence[tuple[float, float]], alpha: float) -> float:
    """Half the width of the interval that misses with probability `alpha`."""
    if not variances:
        return 0.0
    sizes, freedom = np.array(variances).T
    return float(sizes @ stats.t.isf(alpha / 2, freedom) / np.sqrt(sizes.sum()))


def _p_value(distance: float, variances: Sequence[tuple[float, float]]) -> float:
    """The `alpha` whose interval just reaches zero."""
    if distance < _TIE:
        return 1.0
    if _margin(variances, _SMALLEST_P) <= distance:
        return _SMALLEST_P
    return optimize.brentq(lambda alpha: _margin(variances, alpha) - distance, _SMALLEST_P, 1.0)

"""Percentile bootstraps of CoNLL F1, which resample the documents within each treebank."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from crac.errors import CracError
from crac.scoring.scorer import CONLL_METRICS, Counts

SAMPLES = 10_000
_DRAWS_PER_BATCH = 1_000_000
_TIE = 1e-9

Floats = NDArray[np.float64]
Treebanks = Mapping[str, Sequence[Counts]]


@dataclass(frozen=True, slots=True)
class Interval:
    """Without bounds where no treebank has two documents, since there is nothing to resample."""

    value: float
    low: float | None = None
    high: float | None = None

    def bounds(self, spec: str = ".1f") -> str | None:
        """Such as `[52.1, 60.3]`, for a table's cell."""
        return None if self.low is None else f"[{self.low:{spec}}, {self.high:{spec}}]"


@dataclass(frozen=True, slots=True)
class Comparison:
    a: float
    b: float
    difference: Interval
    """Of B less A."""
    p_value: float | None
    """Two-sided: twice the share of resamples on the rarer side of no difference. None where the
    difference has no bounds."""


def interval(
    counts: Sequence[Counts], *, samples: int = SAMPLES, confidence: float = 0.95, seed: int = 0
) -> Interval:
    """CoNLL F1 with its confidence interval, from one Counts per document."""
    return mean_interval({"": counts}, samples=samples, confidence=confidence, seed=seed)


def mean_interval(
    counts: Treebanks, *, samples: int = SAMPLES, confidence: float = 0.95, seed: int = 0
) -> Interval:
    """The same for the mean over treebanks."""
    return _interval(_resample([counts], samples, seed)[0], confidence)


def paired(
    a: Sequence[Counts],
    b: Sequence[Counts],
    *,
    samples: int = SAMPLES,
    confidence: float = 0.95,
    seed: int = 0,
) -> Comparison:
    """Compare two systems on the same documents, drawing the same resamples for both."""
    return paired_mean({"": a}, {"": b}, samples=samples, confidence=confidence, seed=seed)


def paired_mean(
    a: Treebanks, b: Treebanks, *, samples: int = SAMPLES, confidence: float = 0.95, seed: int = 0
) -> Comparison:
    """The same for the mean over treebanks."""
    if {name: len(c) for name, c in a.items()} != {name: len(c) for name, c in b.items()}:
        raise CracError("a paired bootstrap needs both systems' scores on the same documents")
    scores_a, scores_b = _resample([a, b], samples, seed)
    difference = scores_b - scores_a
    rarer = min(np.sum(difference[1:] <= _TIE), np.sum(difference[1:] >= -_TIE))
    p_value = min(1.0, 2 * (int(rarer) + 1) / (samples + 1)) if len(difference) > 1 else None
    return Comparison(
        float(scores_a[0]), float(scores_b[0]), _interval(difference, confidence), p_value
    )


def _resample(systems: Sequence[Treebanks], samples: int, seed: int) -> Floats:
    """Mean CoNLL F1 as (system, 1 + samples): on the data as it is, then on each resample.

    There are no resamples unless some treebank has two documents.
    """
    if not systems[0] or not all(systems[0].values()):
        raise CracError("a bootstrap needs at least one document in every treebank")
    if all(len(counts) == 1 for counts in systems[0].values()):
        samples = 0
    generator = np.random.default_rng(seed)
    total = np.zeros((len(systems), 1 + samples))
    for name in sorted(systems[0]):
        # (system, document, value)
        values = np.array([[counts.values for counts in system[name]] for system in systems])
        n_documents = values.shape[1]
        sums = [values.sum(axis=1, keepdims=True)]
        batch = max(1, _DRAWS_PER_BATCH // n_documents)
        for done in range(0, samples, batch):
            probabilities = np.full(n_documents, 1 / n_documents)
            times_drawn = generator.multinomial(
                n_documents, probabilities, min(batch, samples - done)
            )
            sums.append(times_drawn.astype(float) @ values)
        total += conll_f1(np.concatenate(sums, axis=1))
    return total / len(systems[0])


def conll_f1(values: Floats) -> Floats:
    """`Counts.scores().conll` along the last axis."""
    values = values[..., : 4 * len(CONLL_METRICS)]
    recall = _ratio(values[..., 0::4], values[..., 1::4])
    precision = _ratio(values[..., 2::4], values[..., 3::4])
    return 100 * _ratio(2 * recall * precision, recall + precision).mean(axis=-1)


def _ratio(numerator: Floats, denominator: Floats) -> Floats:
    return np.divide(numerator, denominator, out=np.zeros_like(numerator), where=denominator > 0)


def _interval(scores: Floats, confidence: float) -> Interval:
    if len(scores) == 1:
        return Interval(float(scores[0]))
    low, high = np.quantile(scores[1:], [(1 - confidence) / 2, (1 + confidence) / 2])
    return Interval(float(scores[0]), float(low), float(high))

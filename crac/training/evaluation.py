"""Scoring a model on dev data, and fitting its thresholds there."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

import torch

from crac.inference.decoding.decoder import DocumentDecoder, ModelInputs
from crac.inference.decoding.proposals import Proposal
from crac.model.config import Thresholds
from crac.model.features.columns import Col
from crac.model.features.windows import Segment
from crac.model.model import Model
from crac.scoring.scorer import Counts, document_counts
from crac.training.data.corpus import Corpus
from crac.training.data.encodings import Encodings
from crac.training.engine.distributed import Distributed

_GRID: dict[str, tuple[float, ...]] = {
    "mention": (0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6),
    "link": (-1.5, -1.0, -0.5, 0.0, 0.5, 1.0),
}
_WORTH_DROPPING_SYNTAX = 1.0


@torch.no_grad()
def evaluate(
    model: Model,
    encodings: Encodings,
    corpus: Corpus,
    thresholds: Thresholds,
    distributed: Distributed,
    *,
    max_words: int | None = None,
    as_treebank: str | None = None,
    proposals: Mapping[Segment, Proposal] | None = None,
) -> list[Counts]:
    """Counts for each dev document, or for the first few; the processes share the work."""
    row = model.treebank_row(corpus.name if as_treebank is None else as_treebank)
    counts = []
    for key, features in corpus.first_of_dev(max_words).dev[distributed.rank :: distributed.size]:
        reading = DocumentDecoder(key, [ModelInputs(features, model.heads, row, thresholds)])
        for segment in features.segments:
            reading.read(segment, encodings([segment]), proposals[segment] if proposals else None)
        counts.append(document_counts(key, reading.finish(), match=corpus.match))
    return distributed.gather(counts)


def conll(counts: list[Counts]) -> float:
    return sum(counts, Counts()).scores().conll


def calibrate(
    model: Model,
    encodings: Encodings,
    corpus: Corpus,
    distributed: Distributed,
    proposals: Mapping[Segment, Proposal] | None,
    fit: Sequence[str],
    start: Thresholds,
) -> tuple[Thresholds, list[Counts]]:
    """`start`, with the thresholds in `fit` chosen on the dev set, and its counts with them."""

    @cache
    def counts(thresholds: Thresholds) -> list[Counts]:
        return evaluate(model, encodings, corpus, thresholds, distributed, proposals=proposals)

    # Whether syntax helps is decided anew, as the train set may have changed.
    best = start.model_copy(update={"syntax": model.config.thresholds.syntax})
    # A treebank trained without syntax may be misled by the syntax of other files.
    if not any(document.features.columns[:, Col.UPOS].any() for document in corpus.train):
        blind = best.model_copy(update={"syntax": False})
        if conll(counts(blind)) > conll(counts(best)) + _WORTH_DROPPING_SYNTAX:
            best = blind
    for key in fit:
        values, own = _GRID[key], getattr(best, key)
        if not values[0] <= own <= values[-1]:  # the starting value must be able to win
            values = tuple(sorted((*values, own)))
        options = [best.model_copy(update={key: value}) for value in values]
        best = smooth_peak(options, lambda option: conll(counts(option)), default=best)
    return best, counts(best)


def smooth_peak(options: Sequence[Any], score: Callable[[Any], float], *, default: Any) -> Any:
    """The option that is best with its neighbours: on a small dev set a lone peak is noise."""
    values = [score(option) for option in options]
    if min(values) == max(values):
        return default
    padded = [values[0], *values, values[-1]]
    smoothed = [padded[i] + 2 * padded[i + 1] + padded[i + 2] for i in range(len(values))]
    return options[smoothed.index(max(smoothed))]

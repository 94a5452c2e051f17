"""The `calibrate` stage: a treebank's thresholds and scores, on its dev set."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from crac.model.config import Thresholds
from crac.model.features.columns import Col
from crac.model.generator.generator import Generator
from crac.model.hardware import floating
from crac.model.storage import Specialisation
from crac.scoring.scorer import Counts
from crac.training import run
from crac.training.context import RunContext
from crac.training.evaluation import conll, evaluate
from crac.training.stages.generation import propose_dev, score_proposals
from crac.training.trials import Served, try_out

logger = logging.getLogger(__name__)

_GRID: dict[str, tuple[float, ...]] = {
    "mention": (0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6),
    "zero": (0.2, 0.3, 0.4, 0.5, 0.6, 0.7),
    "link": (-1.5, -1.0, -0.5, 0.0, 0.5, 1.0),
}
_WORTH_DROPPING_SYNTAX = 1.0


def calibrate_treebank(
    context: RunContext,
    name: str,
    shared: Path,
    start: Specialisation,
    generator_folder: Path,
    *,
    before: Served | None = None,
    fits: bool = True,
) -> Specialisation:
    """`before` is scored too, for comparison. Without `fits`, the dev set chooses nothing."""
    distributed, recipe = context.distributed, context.recipe
    model = context.load_model(shared)
    model.specialise(name, start)
    corpus = context.corpus(name, model).first_of_dev(recipe.data.calibration_words)
    if not corpus.dev:
        return start
    proposals = None
    more: dict[str, object] = {}
    if generator_folder.is_dir():
        generator = Generator.open(generator_folder).place(distributed.device, distributed.dtype)
        proposals = propose_dev(generator, corpus)
        more["generated"] = found = score_proposals(generator, corpus, proposals)
        logger.info("calibrate/%s: F1 of generated mentions %.2f", name, found["f1"])
    elif (corpus := context.for_scoring(corpus, model)).predicts_zeros:
        more["predicted_zeros"] = True
    # Prediction never chooses int8 by itself, so the thresholds are not fitted to it.
    encodings = context.encodings(model.encoder, dtype=floating(distributed.dtype))

    @cache
    def counts(thresholds: Thresholds) -> list[Counts]:
        return evaluate(model, encodings, corpus, thresholds, distributed, proposals=proposals)

    best = start.thresholds or model.config.thresholds
    if fits:
        # Whether syntax helps is decided anew, as the train set may have changed.
        best = fit_thresholds(
            best.model_copy(update={"syntax": model.config.thresholds.syntax}),
            lambda thresholds: conll(counts(thresholds)),
            recipe.calibrate.fit,
            trained_with_syntax=any(d.features.columns[:, Col.UPOS].any() for d in corpus.train),
        )
    after = counts(best)
    logger.info("calibrate/%s: dev CoNLL F1 %.2f with %s", name, conll(after), best)
    if before is not None and proposals is None:
        more["before"] = [own.values for own in try_out(context, shared, before, corpus)[0]]
    if distributed.is_main_process:
        more |= {"estimate": "dev", "dev_chose": fits}
        run.add_scores(context.folder, name, corpus.match, after, **more)
    return replace(start, thresholds=best)


def fit_thresholds(
    start: Thresholds,
    score: Callable[[Thresholds], float],
    fit: Sequence[str],
    *,
    trained_with_syntax: bool,
) -> Thresholds:
    """`start`, with the thresholds that `fit` names chosen by their score."""
    best = start
    if not trained_with_syntax:  # then the syntax of other files may mislead it
        without_syntax = best.model_copy(update={"syntax": False})
        if score(without_syntax) > score(best) + _WORTH_DROPPING_SYNTAX:
            best = without_syntax
    for key in fit:
        values, own = _GRID[key], getattr(best, key)
        if not values[0] <= own <= values[-1]:  # the starting value must be able to win
            values = tuple(sorted((*values, own)))
        options = [best.model_copy(update={key: value}) for value in values]
        best = smooth_peak(options, score, default=best)
    return best


def smooth_peak(options: Sequence[Any], score: Callable[[Any], float], *, default: Any) -> Any:
    """The option that is best with its neighbours: on a small dev set a lone peak is noise."""
    values = [score(option) for option in options]
    if min(values) == max(values):
        return default
    padded = [values[0], *values, values[-1]]
    smoothed = [padded[i] + 2 * padded[i + 1] + padded[i + 2] for i in range(len(values))]
    return options[smoothed.index(max(smoothed))]

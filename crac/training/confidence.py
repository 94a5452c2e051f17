"""Calibrating a model's confidences on dev data."""

import logging
from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize

from crac.model.config import Confidence, PlattScaling, logit
from crac.model.hardware import floating
from crac.model.model import Model
from crac.scoring.confidence import Decision, calibration_error, decisions
from crac.training.context import RunContext
from crac.training.data.corpus import Corpus
from crac.training.evaluation import predict_dev

logger = logging.getLogger(__name__)

_LEAST_SLOPE = 0.05


def fit_confidence(context: RunContext, model: Model, corpora: Sequence[Corpus]) -> Confidence:
    """One scaling for all treebanks, from the first `data.dev_words` of each dev set."""
    distributed = context.distributed
    encodings = context.encodings(model.encoder, dtype=floating(distributed.dtype))
    raw = model.config.thresholds.model_copy(update={"confidence": Confidence()})
    found: list[Decision] = []
    for corpus in corpora:
        first = corpus.first_of_dev(context.recipe.data.dev_words)
        for key, response in predict_dev(model, encodings, first, raw, distributed):
            found += decisions(key, response, match=corpus.match)
    found = distributed.gather(found)
    if found:
        error = calibration_error(found)
        logger.info("calibrating %d confidences, whose error is %.3f", len(found), error)
    return Confidence(
        join=fit_scaling([decision for decision in found if decision.joins]),
        start=fit_scaling([decision for decision in found if not decision.joins]),
    )


def fit_scaling(found: Sequence[Decision]) -> PlattScaling:
    """Logistic regression, with a prior that leaves the confidences alone where data is scarce."""
    logits = np.array([logit(decision.confidence) for decision in found])
    signs = np.array([1 if decision.is_right else -1 for decision in found])

    def loss(weights: np.ndarray) -> float:
        slope, bias = weights
        prior = ((slope - 1) ** 2 + bias**2) / 2
        return float(np.logaddexp(0, -signs * (slope * logits + bias)).sum() + prior)

    slope, bias = minimize(loss, [1.0, 0.0], bounds=[(_LEAST_SLOPE, None), (None, None)]).x
    return PlattScaling(slope=round(slope, 3), bias=round(bias, 3))

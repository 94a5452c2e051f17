"""Calibrated confidences, the threshold on them, and words that are never resolved."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from crac.corpus.formats.passages import parse_passage
from crac.inference.decoding.clustering import AntecedentScores, Clustering
from crac.inference.predictor import Predictor
from crac.model.config import Confidence, PlattScaling
from crac.model.link_losses.base import IMPOSSIBLE
from crac.model.link_losses.table import LINK_LOSSES
from crac.scoring.confidence import Decision, calibration_error, decisions
from crac.training.confidence import fit_scaling
from tests import tiny
from tests.inference.test_decoding import rows_of


def pair(logit, *settings):
    logits = torch.tensor([[IMPOSSIBLE], [logit]])
    clustering = Clustering(*settings)
    scores = AntecedentScores(np.zeros((2, 1), dtype=int), logits, LINK_LOSSES["softmax"])
    clustering.add(rows_of([0, 1], [0, 1]), [scores])
    return clustering


@given(st.floats(-5, 5), st.floats(0, 1))
def test_a_mention_joins_exactly_if_its_calibrated_confidence_reaches_the_threshold(logit, least):
    confidence = 1 / (1 + np.exp(1 - logit / 2))
    found = pair(logit, [Confidence(join=PlattScaling(slope=0.5, bias=-1))], least)
    if confidence > least + 1e-4:
        assert (found.entity_of, found.confidence[1]) == ([0, 0], pytest.approx(confidence, 1e-3))
    elif confidence < least - 1e-4:
        assert found.entity_of == [0, 1]


def test_calibration_alone_changes_no_link():
    found = pair(0.2, [Confidence(join=PlattScaling(bias=-3))])
    assert found.entity_of == [0, 0] and found.confidence[1] < 0.1


def test_fitting_recovers_the_scaling_and_removes_the_error():
    rng, true = np.random.default_rng(0), PlattScaling(slope=0.5, bias=-0.4)
    stated = (1 / (1 + np.exp(-rng.normal(2, 3, 8000)))).tolist()
    found = [Decision(True, p, rng.random() < true(p)) for p in stated]
    fitted = fit_scaling(found)
    assert (fitted.slope, fitted.bias) == pytest.approx((0.5, -0.4), abs=0.06)
    calibrated = [decision._replace(confidence=fitted(decision.confidence)) for decision in found]
    assert calibration_error(calibrated) < 0.02 < 0.1 < calibration_error(found)
    assert fit_scaling([]) == PlattScaling()


def test_which_decisions_are_right():
    key = parse_passage("[1 Ann] met [2 Bea] and [1 she] hugged [2 her] today", "en", "d")
    found = parse_passage("[1 Ann] met [2 Bea] and [1 she] hugged [1 her] [today]", "en", "d")
    entities = tuple(
        replace(e, mentions=tuple(replace(m, confidence=0.9) for m in e.mentions))
        for e in found.entities
    )
    judged = decisions(key, key.with_entities(entities))
    assert [(d.joins, d.is_right) for d in judged] == [
        *[(False, True), (False, True), (True, True)],
        *[(True, False), (False, False)],
    ]
    assert calibration_error(judged) == pytest.approx(0.3)


def test_a_verbatim_word_heads_no_mention(tiny_model):
    predictor, story = Predictor.load(tiny_model), tiny.story(99)
    names = {name for own in tiny.PEOPLE.values() for name in own}
    words = tuple(replace(word, is_verbatim=word.form in names) for word in story.words)
    plain, coded = predictor.predict(
        [story, replace(story, words=words)], predictor.route("en_gum")
    )
    heads = {m.head for m in plain.mentions}
    of_names = {head for head in heads if words[head].is_verbatim}
    assert of_names and {m.head for m in coded.mentions} == heads - of_names

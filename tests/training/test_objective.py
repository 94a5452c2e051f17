import math

import numpy as np
import pytest
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from crac.model.features.spans import Spans
from crac.model.link_losses.base import IMPOSSIBLE
from crac.model.link_losses.table import LINK_LOSSES
from crac.training.link_targets import mentions_to_link
from crac.training.mention_losses import head_loss
from crac.training.stages.calibration import smooth_peak


def test_the_link_loss_marginalises_over_true_antecedents():
    logits = torch.tensor([[1.0, 2.0, 0.5], [1.0, IMPOSSIBLE, IMPOSSIBLE]])
    coreferent = torch.tensor([[True, False, True], [False, False, False]])
    right = (math.e + math.e**0.5) / (1 + math.e + math.e**2 + math.e**0.5)
    expected = -math.log(right) - math.log(1 / (1 + math.e))
    assert LINK_LOSSES["softmax"].loss(logits, coreferent).sum().item() == pytest.approx(expected)


def test_the_binary_link_loss_is_torchs():
    logits, coreferent = torch.tensor([[30.0, -2.0, 0.5]]), torch.tensor([[False, False, True]])
    expected = binary_cross_entropy_with_logits(logits, coreferent.float(), reduction="sum")
    assert LINK_LOSSES["binary"].loss(logits, coreferent).item() == pytest.approx(expected.item())


@pytest.mark.parametrize("name", LINK_LOSSES)
def test_padding_costs_nothing_under_any_link_loss(name):
    logits = torch.full((2, 3), IMPOSSIBLE, requires_grad=True)
    loss = LINK_LOSSES[name].loss(logits, torch.zeros(2, 3, dtype=torch.bool)).sum()
    loss.backward()
    assert loss == 0 and not logits.grad.any()


def test_the_head_loss_is_a_softmax_within_the_span():
    logits = torch.tensor([[0.3, 1.0, -1.0, 9.0]])
    loss = head_loss(logits, np.array([0]), np.array([2]), np.array([1]))
    assert loss.item() == pytest.approx(-logits[0, :3].log_softmax(0)[1].item())


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        ("gold", [(0, 1, 7), (3, 5, 8), (9, 9, 7)]),
        ("predicted", [(0, 1, 7), (1, 1, -1), (3, 4, 8), (7, 7, -1)]),
        ("mixed", [(0, 1, 7), (1, 1, -1), (3, 4, 8), (7, 7, -1), (9, 9, 7)]),
    ],
)
def test_the_mentions_that_the_linker_trains_on(mode, expected):
    gold = Spans(*np.array([[0, 1, 1], [3, 5, 4], [9, 9, 9]]).T)
    predicted = Spans(*np.array([[0, 1, 1], [1, 1, 1], [3, 4, 4], [7, 7, 7]]).T)
    spans, entities = mentions_to_link(gold, np.array([7, 8, 7]), predicted, mode)
    assert list(zip(spans.start, spans.end, entities, strict=True)) == expected


def test_a_broad_peak_beats_a_lone_one_and_a_flat_curve_keeps_the_default():
    assert smooth_peak(range(6), [50, 66, 50, 63, 65, 63].__getitem__, default=None) == 4
    assert smooth_peak(range(6), lambda _: 0.0, default=2) == 2

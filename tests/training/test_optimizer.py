import pytest
import torch
from torch import nn

from crac.training.engine.optimizer import Optimizer, orthogonalise


@pytest.mark.parametrize("shape", [(8, 40), (40, 8)])
def test_orthogonalising_evens_the_singular_values_and_keeps_the_directions(shape):
    torch.manual_seed(0)
    left, _, right = torch.linalg.svd(torch.randn(shape), full_matrices=False)
    result = orthogonalise(left * torch.logspace(-4, -6, 8) @ right)
    core = left.T @ result @ right.T
    assert torch.allclose(core, core.diag().diag(), atol=1e-3)
    assert core.diag().min() > 0.65 and core.diag().max() < 1.25
    assert not orthogonalise(torch.zeros(shape)).any()


def test_muon_moves_only_its_matrices_and_the_rest_move_as_under_adamw():
    torch.manual_seed(0)
    ours, theirs = ([nn.Parameter(torch.zeros(4, 25)) for _ in "ab"] for _ in "ab")
    optimizer = Optimizer([(ours, 1.0)], muon=ours[:1], weight_decay=0.0)
    reference = torch.optim.AdamW(theirs, betas=(0.9, 0.98), weight_decay=0.0)
    gradient = torch.randn(4, 25)
    for weight in ours + theirs:
        weight.grad = gradient.clone()
    optimizer.step()
    reference.step()
    assert torch.allclose(ours[1], theirs[1])
    assert torch.allclose(ours[0], -1e-3 * orthogonalise(gradient), atol=1e-6)

import pytest
import torch
from torch import nn

from crac.training.engine.optimizer import Optimizer, orthogonalise


@pytest.mark.parametrize("shape", [(8, 40), (40, 8)])
def test_orthogonalising_evens_the_singular_values_and_keeps_the_directions(shape):
    torch.manual_seed(0)
    left, _, right = torch.linalg.svd(torch.randn(shape), full_matrices=False)
    result = orthogonalise(torch.stack([left * torch.logspace(-4, -6, 8) @ right, left @ right]))[0]
    core = left.T @ result @ right.T
    assert torch.allclose(core, core.diag().diag(), atol=1e-3)
    assert core.diag().min() > 0.65 and core.diag().max() < 1.25
    assert not orthogonalise(torch.zeros(1, *shape)).any()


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
    assert torch.allclose(ours[0], -1e-3 * orthogonalise(gradient[None])[0], atol=1e-6)


def test_matrices_that_step_together_move_as_each_would_alone():
    torch.manual_seed(0)
    starts = [torch.randn(shape) for shape in [(4, 9), (9, 4), (4, 9)]]
    together, alone = ([nn.Parameter(start.clone()) for start in starts] for _ in "ab")
    groups = [together, *([weight] for weight in alone)]
    optimizers = [Optimizer([(group, 1.0)], muon=group, weight_decay=0.1) for group in groups]
    for _ in range(3):
        for one, other in zip(together, alone, strict=True):
            one.grad = torch.randn_like(one)
            other.grad = one.grad.clone()
        for optimizer in optimizers:
            optimizer.step()
    for one, other, start in zip(together, alone, starts, strict=True):
        assert torch.allclose(one, other, atol=1e-6) and not torch.allclose(one, start, atol=1e-4)

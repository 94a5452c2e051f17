"""AdamW, with Muon (Jordan et al. 2024) for the matrices that a recipe gives to it."""

from collections import defaultdict
from collections.abc import Collection, Sequence

import torch
from torch import Tensor, nn

_MOMENTUM = 0.9
_NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)
_ITERATIONS = 5
_TYPICAL_ADAM_STEP = 0.2  # per weight, in units of the rate (Liu et al. 2025)


def orthogonalise(matrices: Tensor) -> Tensor:
    """Move all but the smallest singular values of each matrix of [n, rows, columns] close to 1."""
    if matrices.shape[1] > matrices.shape[2]:
        return orthogonalise(matrices.mT).mT
    linear, cubic, quintic = _NEWTON_SCHULZ
    matrices = matrices / matrices.norm(dim=(1, 2), keepdim=True).clamp_min(1e-12)
    for _ in range(_ITERATIONS):
        gram = matrices @ matrices.mT
        factor = torch.baddbmm(gram, gram, gram, beta=cubic, alpha=quintic)
        matrices = torch.baddbmm(matrices, factor, matrices, beta=linear)
    return matrices


class Optimizer(torch.optim.AdamW):
    """torch's own Muon computes in bf16, which many processors only emulate."""

    def __init__(
        self,
        groups: Sequence[tuple[Collection[nn.Parameter], float]],
        *,
        muon: Collection[nn.Parameter],
        weight_decay: float,
    ) -> None:
        """`groups` has parameters with their peak rate, which each group keeps under "peak"."""
        super().__init__(
            [{"params": list(parameters), "peak": rate} for parameters, rate in groups],
            betas=(0.9, 0.98),
            weight_decay=weight_decay,
            fused=True,
        )
        self._muon = set(muon)

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        """Muon needs gradients that are unscaled and finite, which the trainer sees to."""
        for group in self.param_groups:
            by_shape = defaultdict(list)
            for weight in group["params"]:
                if weight in self._muon and weight.grad is not None:
                    by_shape[weight.shape].append(weight)
            for weights in by_shape.values():
                self._muon_step(weights, group["lr"], group["weight_decay"])
        super().step()

    def _muon_step(self, weights: list[Tensor], rate: float, decay: float) -> None:
        """Update all the matrices of one shape at once."""
        for weight in weights:
            if "momentum" not in self.state[weight]:
                self.state[weight]["momentum"] = torch.zeros_like(weight)
        gradients = torch.stack([weight.grad for weight in weights])  # type: ignore[misc]
        momenta = torch.stack([self.state[weight]["momentum"] for weight in weights])
        momenta.lerp_(gradients, 1 - _MOMENTUM)
        directions = orthogonalise(gradients.lerp_(momenta, _MOMENTUM))
        size = rate * _TYPICAL_ADAM_STEP * max(weights[0].shape) ** 0.5
        updated = torch.stack(weights).mul_(1 - rate * decay).sub_(directions, alpha=size)
        for weight, value, momentum in zip(weights, updated, momenta, strict=True):
            weight.copy_(value)
            self.state[weight]["momentum"] = momentum
            weight.grad = None  # so that AdamW passes it over

"""AdamW, with Muon (Jordan et al. 2024) for the matrices that a recipe gives to it."""

from collections.abc import Collection, Sequence

import torch
from torch import Tensor, nn

_MOMENTUM = 0.9
_NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)
_ITERATIONS = 5
_TYPICAL_ADAM_STEP = 0.2  # per weight, in units of the rate (Liu et al. 2025)


def orthogonalise(matrix: Tensor) -> Tensor:
    """The matrix with all but its smallest singular values moved close to 1."""
    if len(matrix) > matrix.shape[1]:
        return orthogonalise(matrix.T).T
    linear, cubic, quintic = _NEWTON_SCHULZ
    matrix = matrix / matrix.norm().clamp_min(1e-12)
    for _ in range(_ITERATIONS):
        gram = matrix @ matrix.T
        factor = torch.addmm(gram, gram, gram, beta=cubic, alpha=quintic)
        matrix = torch.addmm(matrix, factor, matrix, beta=linear)
    return matrix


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
            fused=not muon,  # under fp16, a fused optimiser is handed overflowed gradients too
        )
        self._muon = set(muon)

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weight in group["params"]:
                if weight in self._muon and weight.grad is not None:
                    self._muon_step(weight, weight.grad, group["lr"], group["weight_decay"])
                    weight.grad = None  # so AdamW passes it over
        super().step()

    def _muon_step(self, weight: Tensor, gradient: Tensor, rate: float, decay: float) -> None:
        momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
        momentum.lerp_(gradient, 1 - _MOMENTUM)
        direction = orthogonalise(gradient.lerp(momentum, _MOMENTUM))
        weight.mul_(1 - rate * decay)
        weight.sub_(direction, alpha=rate * _TYPICAL_ADAM_STEP * max(weight.shape) ** 0.5)

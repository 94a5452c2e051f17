"""Which units to remove, by Optimal Brain Surgeon (Hassibi and Stork 1993) on whole columns."""

import heapq
from collections.abc import Iterator, Sequence

import torch
from torch import Tensor

from crac.training.pruning.curvature import Curvature, damped

Removal = tuple[float, list[int]]
"""The growth of the loss, and the positions of the units that go."""

_NEURONS_AT_ONCE = 32  # a processor multiplies such widths fastest


def removals(weight: Tensor, curvature: Curvature, width: int) -> Iterator[Removal]:
    """One sublayer's units, the least missed first, until only a last few are left.

    `weight` is its output matrix, with `width` columns for each unit. After each removal, the other
    columns make up for it as far as they can, so of two units that do the same only one is cheap.
    """
    root = torch.linalg.cholesky(damped(curvature.gradients.covariance()))
    weight = root.T @ weight.double()
    inverse = torch.linalg.cholesky(damped(curvature.activations.covariance())).cholesky_inverse()
    left = torch.arange(weight.shape[1] // width)
    step = _NEURONS_AT_ONCE if width == 1 else 1
    while len(left) > step:
        columns = left[:, None] * width + torch.arange(width)
        blocks = inverse[columns[:, :, None], columns[:, None]]
        own = weight.T[columns]  # [n_units, width, n_outputs]
        order = (own * torch.linalg.solve(blocks, own)).sum(dim=(1, 2)).argsort()
        gone = columns[order[:step]].flatten()
        block, lost = inverse[gone][:, gone], weight.T[gone]
        shift = torch.linalg.solve(block, inverse[gone])
        loss = (lost * torch.linalg.solve(block, lost)).sum()
        yield float(loss), left[order[:step]].tolist()
        weight.addmm_(weight[:, gone], shift, alpha=-1)
        inverse.addmm_(inverse[:, gone], shift, alpha=-1)
        left = left[order[step:]]


def choose(
    candidates: Sequence[Iterator[Removal]], costs: Sequence[float], to_save: float
) -> list[set[int]]:
    """The units to remove from each sublayer, where one unit takes `costs` of computing."""
    removed: list[set[int]] = [set() for _ in candidates]
    queue: list[tuple[float, int, list[int]]] = []

    def offer(number: int) -> None:
        if removal := next(candidates[number], None):
            loss, units = removal
            heapq.heappush(queue, (loss / (costs[number] * len(units)), number, units))

    for number in range(len(candidates)):
        offer(number)
    while queue and to_save > 0:
        _, number, units = heapq.heappop(queue)
        removed[number].update(units)
        to_save -= costs[number] * len(units)
        offer(number)
    return removed

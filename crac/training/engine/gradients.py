"""A step's gradients: over all processes, with fp16's loss scaling, in parts if memory is short."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel

from crac.model.hardware import to_host
from crac.model.memory import BatchLimit
from crac.training.engine.checkpoint import TrainerState
from crac.training.engine.distributed import Distributed
from crac.training.engine.history import ExampleStats

_MAX_NORM = 1.0


@dataclass(frozen=True)
class Outcome:
    """It is the same in every process."""

    stats: list[ExampleStats]
    norm: float
    """Of the gradient, before it was clipped."""
    must_stop: bool


class _Objective(nn.Module):
    """Holds only what trains, so that DDP never copies the frozen encoder."""

    def __init__(self, loss: Callable, parameters: list[nn.Parameter]) -> None:
        super().__init__()
        self.trained = nn.ParameterList(parameters)
        self._loss = loss

    def forward(self, examples: dict[int, Any]) -> tuple[Tensor, Tensor]:
        return self._loss(examples)


class Gradients:
    def __init__(self, loss: Callable, state: TrainerState, distributed: Distributed) -> None:
        self._state, self._distributed = state, distributed
        self._parameters = list(state.parameters.values())
        self._limit = BatchLimit("each step's examples")
        self._objective: nn.Module = _Objective(loss, self._parameters)
        if distributed.size > 1:
            # An example without mentions leaves the linker without a gradient.
            self._objective = DistributedDataParallel(self._objective, find_unused_parameters=True)

    def compute(
        self, examples: Sequence[Any], position: int, wants_to_stop: Callable[[], bool]
    ) -> Outcome:
        """Leave the clipped gradients in the parameters. The outcome takes one synchronisation.

        `position` is the first example's in the stage.
        """
        distributed, state = self._distributed, self._state
        backward = partial(self._backward, examples, position)
        if distributed.size == 1:
            own = self._limit.attempt(backward, len(examples))
        else:  # A pass that fails has exchanged some of its gradients, and cannot be repeated.
            own = backward(len(examples))
        stats = own.new_zeros(len(examples), own.shape[1])
        mine = stats[distributed.rank :: distributed.size]
        mine.copy_(own[: len(mine)])
        state.scaler.unscale_(state.optimizer)
        norm = nn.utils.clip_grad_norm_(self._parameters, _MAX_NORM)
        shared = torch.cat([stats.flatten(), stats.new_full([1], wants_to_stop())])
        values = to_host(torch.cat([distributed.sum(shared), norm.view(1)]))
        rows = values[:-2].reshape(stats.shape).tolist()
        results = [ExampleStats(loss, int(words), h, int(n)) for loss, words, h, n in rows]
        return Outcome(results, norm=float(values[-1]), must_stop=bool(values[-2]))

    def _backward(self, examples: Sequence[Any], position: int, most: int) -> Tensor:
        """Add up the gradients of this process's examples, `most` at a time; return their stats."""
        size = self._distributed.size
        mine = range(self._distributed.rank, len(examples), size)
        weight = size / len(examples) if mine else 0
        mine = mine or range(1)  # A process without an example must still join the exchange.
        self._state.optimizer.zero_grad()  # An attempt that failed may have left some.
        stats = []
        for first in range(0, len(mine), most):
            loss, own = self._objective({position + i: examples[i] for i in mine[first:][:most]})
            self._state.scaler.scale(loss * weight).backward()
            stats.append(own.detach())
        return torch.cat(stats)

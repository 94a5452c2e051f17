"""What the trainer is given: parameters, a loss, and examples of any type in some order."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from torch import Tensor, nn

from crac.training.engine.history import LossHistory
from crac.training.engine.settings import TrainerSettings

E = TypeVar("E")


@dataclass(frozen=True)
class Pass(Generic[E]):
    """Examples to train on in order, such as an epoch."""

    examples: Sequence[E]
    planned_length: float
    """For the learning rate's schedule, which is fixed before the real length is known."""
    epoch: int | None = None
    """The epoch that the losses are recorded under, if they are."""
    documents: Sequence[int | None] = ()
    """With `epoch`: for each example, the document that its loss is recorded under, if any."""
    log_message: str | None = None


class Sampler(Protocol[E]):
    planned_length: float
    """Of all its passes."""

    def passes(self, history: LossHistory) -> Iterator[Pass[E]]:
        """A pass is made only once the history holds the losses of those before it."""


@dataclass(frozen=True, kw_only=True)
class Job(Generic[E]):
    """One stage, for one treebank or for all."""

    name: str
    model: nn.Module
    stage: TrainerSettings
    groups: Sequence[tuple[dict[str, nn.Parameter], float]]
    """The parameters that train, with their peak learning rates."""
    for_muon: Sequence[nn.Parameter] = ()
    with_dropout: Sequence[nn.Module]
    loss: Callable[[Mapping[int, E]], tuple[Tensor, Tensor]]
    """Takes examples under their positions in the stage. It returns the sum of their losses, and
    the fields of their ExampleStats as [n_examples, 4], both still on the device."""
    sampler: Sampler[E]
    evaluate: Callable[[], float] | None
    metric: str = "CoNLL"
    keeps_start: bool = False
    """Whether the weights that it starts from may win early stopping."""

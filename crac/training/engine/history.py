"""Each document's loss in each epoch."""

from dataclasses import astuple, dataclass
from typing import Any


@dataclass(frozen=True)
class ExampleStats:
    """Sums over one example."""

    loss: float
    words: int
    entropy: float
    """Of the model's decisions."""
    decisions: int


class LossHistory:
    def __init__(self, rows: list[list[Any]] | None = None) -> None:
        self._totals = {(epoch, number): sums for epoch, number, *sums in rows or []}

    def rows(self) -> list[list[Any]]:
        """Epoch, document number, and the sums of its ExampleStats; what the constructor takes."""
        return [[*key, *sums] for key, sums in sorted(self._totals.items())]

    def record(self, epoch: int, number: int, stats: ExampleStats) -> None:
        sums = self._totals.get((epoch, number), [0, 0, 0, 0])
        self._totals[epoch, number] = [a + b for a, b in zip(sums, astuple(stats), strict=True)]

    def of_epoch(self, epoch: int) -> dict[int, ExampleStats]:
        """The sums of each document, by its number."""
        totals = self._totals.items()
        return {number: ExampleStats(*sums) for (when, number), sums in totals if when == epoch}

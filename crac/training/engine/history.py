"""Each document's loss in each epoch, and the hardest documents (Anikina et al. 2023, 4.6)."""

import math
from dataclasses import dataclass
from typing import Any

from crac.training.recipe import Ranking


@dataclass(frozen=True)
class ExampleStats:
    """Sums over one example."""

    loss: float
    words: int
    entropy: float
    """Of the linker's choice of antecedent."""
    mentions: int


class LossHistory:
    def __init__(self, rows: list[list[Any]] | None = None) -> None:
        self._totals = {(epoch, number): sums for epoch, number, *sums in rows or []}

    def rows(self) -> list[list[Any]]:
        """Epoch, document number, and the sums of an ExampleStats; what the constructor takes."""
        return [[*key, *sums] for key, sums in sorted(self._totals.items())]

    def record(self, epoch: int, number: int, outcome: ExampleStats) -> None:
        sums = self._totals.get((epoch, number), [0, 0, 0, 0])
        news = (outcome.loss, outcome.words, outcome.entropy, outcome.mentions)
        self._totals[epoch, number] = [old + new for old, new in zip(sums, news, strict=True)]

    def hardest(self, epoch: int, share: float, ranking: Ranking) -> list[int]:
        """The numbers of that share of the epoch's documents, hardest first."""
        hardness = {
            number: {
                "loss": loss,
                "loss_per_word": loss / words,
                "entropy": entropy / max(mentions, 1),
            }[ranking]
            for (when, number), (loss, words, entropy, mentions) in self._totals.items()
            if when == epoch
        }
        ranked = sorted(hardness, key=lambda number: (-hardness[number], number))
        return ranked[: math.ceil(round(share * len(ranked), 9))]

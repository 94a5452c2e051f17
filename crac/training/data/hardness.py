"""The documents that a model finds hardest (Anikina et al. 2023, section 4.6)."""

import math
from collections.abc import Mapping

from crac.training.engine.history import ExampleStats
from crac.training.recipe import Ranking


def hardest_documents(
    documents: Mapping[int, ExampleStats], share: float, ranking: Ranking
) -> list[int]:
    """The numbers of that share of the documents, hardest first."""

    def hardness(stats: ExampleStats) -> float:
        return {
            "loss": stats.loss,
            "loss_per_word": stats.loss / stats.words,
            "entropy": stats.entropy / max(stats.decisions, 1),
        }[ranking]

    ranked = sorted(documents, key=lambda number: (-hardness(documents[number]), number))
    return ranked[: math.ceil(round(share * len(ranked), 9))]

"""Binary cross-entropy of every pair, as in Maverick (Petersen-Frey et al. 2025).

The pairs' probabilities are independent of each other, so the best candidate alone decides.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from torch import Tensor


class BinaryLoss:
    def loss(self, logits: "Tensor", coreferent: "Tensor") -> "Tensor":
        return (logits.logaddexp(logits.new_zeros(())) - logits * coreferent).sum(dim=-1)

    def probabilities(self, logits: "Tensor") -> tuple["Tensor", "Tensor"]:
        probabilities = logits.sigmoid()
        return 1 - probabilities.amax(dim=-1), probabilities

    def pool(self, first: float, second: float) -> float:
        return max(first, second)

    def probability_to_beat(self, p_none: float) -> float:
        return 0.5

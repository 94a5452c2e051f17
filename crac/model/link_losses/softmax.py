"""The marginal likelihood of the true antecedents (Lee et al. 2017).

    loss(i) = -log sum over true antecedents j of softmax(0, s(i, 1), ..., s(i, i - 1))_j

The 0 stands for having no antecedent, which is the true one of an entity's first mention.
"""

from typing import TYPE_CHECKING

from crac.model.link_losses.base import IMPOSSIBLE

if TYPE_CHECKING:
    from torch import Tensor


class SoftmaxLoss:
    def loss(self, logits: "Tensor", coreferent: "Tensor") -> "Tensor":
        true = logits.masked_fill(~coreferent, IMPOSSIBLE).logsumexp(dim=-1)
        return _log_partition(logits) - true.masked_fill(~coreferent.any(dim=-1), 0)

    def probabilities(self, logits: "Tensor") -> tuple["Tensor", "Tensor"]:
        total = _log_partition(logits)
        return (-total).exp(), (logits - total[..., None]).exp()

    def pool(self, first: float, second: float) -> float:
        return first + second

    def probability_to_beat(self, p_none: float) -> float:
        return p_none


def _log_partition(logits: "Tensor") -> "Tensor":
    return logits.logsumexp(dim=-1).logaddexp(logits.new_zeros(()))

"""What a link loss must provide."""

from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from torch import Tensor

IMPOSSIBLE = -1e4
"""The logit of a candidate that cannot be the antecedent, such as a later mention or padding."""


class LinkLoss(Protocol):
    """Logits are [..., n_candidates], and the logit of having no antecedent is 0."""

    def loss(self, logits: "Tensor", coreferent: "Tensor") -> "Tensor":
        """[...]: the loss of each anaphor. It is 0 where every candidate is IMPOSSIBLE."""

    def probabilities(self, logits: "Tensor") -> tuple["Tensor", "Tensor"]:
        """Of having no antecedent, [...], and of each candidate, [..., n_candidates]."""

    def pool(self, first: float, second: float) -> float:
        """The probability of an entity, from those of two candidates in it."""

    def probability_to_beat(self, p_none: float) -> float:
        """What an entity's probability must exceed for the anaphor to join it."""

"""The losses, each summed over an example."""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, pad

from crac.model.features.columns import Ints
from crac.model.heads.linker import IMPOSSIBLE


def binary_loss(logits: Tensor, truth: np.ndarray | Tensor) -> Tensor:
    targets = torch.as_tensor(truth).to(logits)
    return binary_cross_entropy_with_logits(logits, targets, reduction="sum")


def head_loss(head_logits: Tensor, row: Ints, last: Ints, head: Ints) -> Tensor:
    """Cross-entropy of each span's head among its words; `last` and `head` count from its start."""
    return (head_logits.logcumsumexp(dim=1)[row, last] - head_logits[row, head]).sum()


def softmax_link_loss(logits: Tensor, coreferent: Tensor) -> Tensor:
    """-log of the probability of all true antecedents, or of none if there is none.

    Both are [n_anaphors, n_candidates].
    """
    logits = pad(logits, (1, 0))
    right = torch.cat([~coreferent.any(dim=1, keepdim=True), coreferent], dim=1)
    return (logits.logsumexp(dim=1) - logits.masked_fill(~right, IMPOSSIBLE).logsumexp(dim=1)).sum()


def link_entropy(logits: Tensor) -> float:
    return float(torch.special.entr(pad(logits.detach(), (1, 0)).softmax(dim=1)).sum())

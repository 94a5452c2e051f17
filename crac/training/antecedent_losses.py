"""The linker's losses, for each example of a batch."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from crac.model.features.columns import Ints
from crac.model.features.pairs import describe_mentions
from crac.model.features.spans import Spans
from crac.model.features.zeros import Zeros
from crac.model.hardware import to_device
from crac.model.heads.heads import Heads
from crac.model.heads.linker import LinkScores
from crac.model.heads.mention_scores import MentionScores

_FIRST_PASS_WEIGHT = 0.5


def score_links(
    heads: Heads, scores: MentionScores, mentions: Sequence[Spans], zeros: Sequence[Zeros]
) -> LinkScores:
    """Each example's mentions against each other."""
    vectors, tables = heads.embed_mentions(scores, mentions, zeros)
    rows = [
        describe_mentions(spans, columns, first_word=0, first_index=0)
        for spans, columns in zip(mentions, tables, strict=True)
    ]
    return heads.score_antecedents(vectors, rows)


def antecedent_losses(
    heads: Heads, links: LinkScores, clusterings: Sequence[Ints]
) -> tuple[Tensor, Tensor]:
    """Each example's loss, and the entropy of its mentions' choices of antecedent.

    An example has [n_clusterings, n_mentions] of entities, and its loss is their mean.
    """
    n_examples, n_mentions = links.logits.shape[:2]
    is_coreferent = np.zeros((n_examples, len(clusterings[0]), n_mentions, n_mentions), dtype=bool)
    for tables, entities in zip(is_coreferent, clusterings, strict=True):
        own, size = entities[:, None], entities.shape[1]
        tables[:, :size, :size] = np.tril((entities[:, :, None] == own) & (own >= 0), k=-1)
    coreferent = to_device(is_coreferent, links.logits.device)
    losses = heads.link_loss.loss(links.logits[:, None], coreferent)
    if heads.config.pair_features:
        shortlisted = coreferent.take_along_dim(links.shortlist[:, None], dim=3)
        rescored = heads.link_loss.loss(links.final[:, None], shortlisted)
        losses = _FIRST_PASS_WEIGHT * losses + rescored
    entropy = torch.special.entr(pad(links.final.detach(), (1, 0)).softmax(dim=2))
    return losses.mean(dim=1).sum(dim=1), entropy.sum(dim=(1, 2))

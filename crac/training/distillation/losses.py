"""The cross-entropy of a student's heads with a teacher's, on the same words and mentions."""

import math
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, normalize

from crac.inference.decoding.mentions import select_mentions, select_zeros, start_floor
from crac.model.features.columns import Ints
from crac.model.features.spans import Spans
from crac.model.features.zeros import Zeros
from crac.model.hardware import to_device, to_host
from crac.model.heads.batch import Batch
from crac.model.heads.heads import Heads
from crac.model.heads.linker import LinkScores
from crac.model.heads.mention_scores import MentionScores, StartFilter
from crac.training.antecedent_losses import antecedent_losses, score_links
from crac.training.link_targets import THRESHOLD
from crac.training.mention_losses import head_loss

_N_CLUSTERINGS = 8


def distillation_loss(
    student: tuple[Heads, Batch],
    teacher: tuple[Heads, Batch],
    finds_zeros: Sequence[bool],
    mention_cap: float,
) -> Tensor:
    """[batch, 4], as `heads_loss`. The teacher chooses the starts and the mentions for both."""
    (heads, batch), (teacher_heads, teacher_batch) = student, teacher
    has_zeros = np.array(finds_zeros) & heads.config.zeros & teacher_heads.config.zeros
    starts = StartFilter(floor=start_floor(THRESHOLD), most_per_word=mention_cap)
    with torch.no_grad():
        targets = teacher_heads.score_mentions(teacher_batch, starts, zeros=has_zeros.any())
    same_starts = StartFilter(forced=starts.choose(targets.p_start, batch.mask))
    scores = heads.score_mentions(batch, same_starts, zeros=has_zeros.any())

    n_words = batch.mask.sum(axis=1)
    chosen = [
        select_mentions(*targets.candidates(number), THRESHOLD, math.ceil(mention_cap * size))
        for number, size in enumerate(n_words)
    ]
    losses = _span_losses(scores, targets) + _head_losses(scores, chosen)
    if scores.zeros is not None:
        mask = batch.mask & has_zeros[:, None]
        losses = losses + _zero_losses(scores.zeros.logits, targets.p_zeros, mask)

    zeros = [
        select_zeros(p_zeros[mask], THRESHOLD)[0] if wanted else Zeros.none()
        for p_zeros, mask, wanted in zip(targets.p_zeros, batch.mask, has_zeros, strict=True)
    ]
    mentions = [own.among(spans)[0] for own, (spans, _) in zip(zeros, chosen, strict=True)]
    entropy = torch.zeros_like(losses)
    if any(map(len, mentions)):
        with torch.no_grad():
            of_teacher = score_links(teacher_heads, targets, mentions, zeros)
        drawn = draw_clusterings(teacher_heads, of_teacher, _N_CLUSTERINGS)
        clusterings = [own[:, : len(spans)] for own, spans in zip(drawn, mentions, strict=True)]
        links = score_links(heads, scores, mentions, zeros)
        of_links, entropy = antecedent_losses(heads, links, clusterings)
        losses = losses + of_links
    sizes = to_device(np.array([n_words, [*map(len, mentions)]], dtype=np.float32), losses.device)
    return torch.stack([losses, sizes[0], entropy, sizes[1]], dim=1)


def draw_clusterings(heads: Heads, links: LinkScores, count: int) -> Ints:
    """[batch, count, n_mentions] of entities, from an antecedent drawn for each mention.

    Which mention of an entity a model links to is arbitrary, so only the entity is a target.
    """
    p_none, p_antecedents = heads.link_loss.probabilities(links.final)
    # Under the binary loss, the antecedents' probabilities are independent, and add up to more.
    p_antecedents = (1 - p_none[..., None]) * normalize(p_antecedents, p=1, dim=2)
    choices = torch.cat([p_none[..., None], p_antecedents], dim=2)
    drawn = choices.flatten(0, 1).multinomial(count, replacement=True).view(*p_none.shape, count)
    itself = torch.arange(p_none.shape[1], device=drawn.device).expand_as(p_none)
    entities = to_host(torch.cat([itself[..., None], links.shortlist], dim=2).gather(2, drawn).mT)
    for _ in range(p_none.shape[1].bit_length()):  # each round doubles the links followed
        entities = np.take_along_axis(entities, entities, axis=2)
    return entities


def _span_losses(scores: MentionScores, targets: MentionScores) -> Tensor:
    """p_end is conditional on a start, so a span counts by the probability of its start."""
    device, start = scores.words.device, scores.spans.start
    of_starts = _soft_binary_loss(scores.start_logits, targets.start_logits)
    of_ends = _soft_binary_loss(scores.span_logits, targets.span_logits)
    of_ends = of_ends * to_device(targets.p_start.ravel()[start], device)
    losses = (of_starts * to_device(scores.batch.mask, device)).sum(dim=1)
    return losses.index_add(0, to_device(start // scores.n_words, device), of_ends)


def _head_losses(scores: MentionScores, chosen: Sequence[tuple[Spans, np.ndarray]]) -> Tensor:
    losses = []
    for number, (spans, probabilities) in enumerate(chosen):
        rows = np.searchsorted(scores.starts, number * scores.n_words + spans.start)
        own = head_loss(scores.head_logits, rows, spans.end - spans.start, spans.head - spans.start)
        losses.append((own * to_device(probabilities.astype(np.float32), own.device)).sum())
    return torch.stack(losses)


def _zero_losses(logits: Tensor, p_zeros: np.ndarray, mask: np.ndarray) -> Tensor:
    """The second slot counts by the probability that the first holds a zero."""
    targets = p_zeros * mask[:, :, None, None]
    targets[:, :, 1] *= 1 - p_zeros[:, :, 0, :1]
    return -(logits.log_softmax(dim=3) * to_device(targets, logits.device)).sum(dim=(1, 2, 3))


def _soft_binary_loss(logits: Tensor, targets: Tensor) -> Tensor:
    return binary_cross_entropy_with_logits(logits, targets.sigmoid(), reduction="none")

"""The losses of the extractor's three scorers and of the zero head, for each example of a batch."""

from collections.abc import Sequence

import numpy as np
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from crac.model.features.columns import Ints
from crac.model.features.spans import Spans
from crac.model.hardware import take, to_device
from crac.model.heads.mention_scores import MentionScores
from crac.training.data.gold import GoldZeros

_NO_TARGET = -1


def mention_losses(
    scores: MentionScores, is_start: np.ndarray, gold: Sequence[Spans], has_heads: Sequence[bool]
) -> Tensor:
    """[batch]. `is_start` marks the gold starts, all of which must have passed the start filter."""
    spans, n_words = scores.spans, scores.n_words
    is_mention = np.zeros(len(spans), dtype=bool)
    gold_head = np.full(len(spans), -1)
    for example, mentions in enumerate(gold):
        rows = scores.find(example, mentions.start, mentions.end)
        found = spans.end[rows] == example * n_words + mentions.end  # others exceed max_span
        is_mention[rows[found]] = True
        if has_heads[example]:
            gold_head[rows[found]] = example * n_words + mentions.head[found]

    mask = to_device(scores.batch.mask, scores.words.device)
    losses = (_binary_loss(scores.start_logits, is_start) * mask).sum(dim=1)
    # p_end is conditional on a true start, so only the spans from those have a target.
    rows = np.flatnonzero(is_start.ravel()[spans.start])
    of_ends = _binary_loss(take(scores.span_logits, rows), is_mention[rows])
    losses = losses.index_add(0, to_device(spans.start[rows] // n_words, mask.device), of_ends)

    rows = np.flatnonzero(gold_head >= 0)
    start = spans.start[rows]
    of_heads = head_loss(
        scores.head_logits,
        np.searchsorted(scores.starts, start),
        spans.end[rows] - start,
        gold_head[rows] - start,
    )
    return losses.index_add(0, to_device(start // n_words, mask.device), of_heads)


def zero_losses(logits: Tensor, mask: np.ndarray, gold: Sequence[GoldZeros | None]) -> Tensor:
    """[batch], from [batch, n_words, n_slots, n_classes]. Slots after an empty one have no loss."""
    targets = np.full(logits.shape[:3], _NO_TARGET)
    for table, is_word, own in zip(targets, mask, gold, strict=True):
        if own is not None:
            table[is_word, 0] = table[own.zeros.parent, 1] = 0
            table[own.zeros.parent, own.zeros.slot] = 1 + own.zeros.relation
            table[own.unknown] = _NO_TARGET
    flat = to_device(targets.ravel(), logits.device)
    losses = cross_entropy(logits.flatten(0, 2), flat, ignore_index=_NO_TARGET, reduction="none")
    return losses.view(len(targets), -1).sum(dim=1)


def head_loss(head_logits: Tensor, row: Ints, last: Ints, head: Ints) -> Tensor:
    """Cross-entropy of each span's head among its words; `last` and `head` count from its start."""
    logits = take(head_logits, row)
    outside = to_device(np.arange(logits.shape[1]) > last[:, None], logits.device)
    log_probabilities = logits.masked_fill(outside, -np.inf).log_softmax(dim=1)
    return -log_probabilities.gather(1, to_device(head[:, None], logits.device))[:, 0]


def _binary_loss(logits: Tensor, truth: np.ndarray) -> Tensor:
    targets = to_device(truth, logits.device).to(logits.dtype)
    return binary_cross_entropy_with_logits(logits, targets, reduction="none")

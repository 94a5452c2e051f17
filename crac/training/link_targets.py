"""The mentions that the linker trains on, and their entities: negative for a false mention."""

import math

import numpy as np

from crac.inference.decoding.mentions import select_mentions, select_zeros
from crac.model.features.columns import Col, Ints
from crac.model.features.spans import Spans
from crac.model.features.zeros import N_SLOTS, Zeros
from crac.model.heads.mention_scores import MentionScores
from crac.training.data.gold import GoldZeros
from crac.training.recipe import ObjectiveSettings

THRESHOLD = 0.2  # low, so that the linker meets false mentions and learns to leave them alone


def choose_mentions(
    scores: MentionScores,
    example: int,
    gold: Spans,
    entities: Ints,
    has_heads: bool,
    settings: ObjectiveSettings,
) -> tuple[Spans, Ints]:
    """A gold mention's head is the tree's, or else the annotated one, or else the scorer's."""
    head = scores.heads_of(example, gold.start, gold.end)
    if has_heads:
        head = np.where(scores.batch.columns[example, gold.head, Col.DEPTH] > 0, head, gold.head)
    cap = math.ceil(settings.mention_cap * scores.batch.mask[example].sum())
    predicted, _ = select_mentions(*scores.candidates(example), THRESHOLD, cap)
    gold = Spans(gold.start, gold.end, head)
    return mentions_to_link(gold, entities, predicted, settings.mentions)


def choose_zeros(
    scores: MentionScores, example: int, gold: GoldZeros | None, mode: str
) -> tuple[Zeros, Ints]:
    """As `mentions_to_link`. A predicted zero stands for the gold one of its parent and slot."""
    if gold is None:
        return Zeros.none(), np.zeros(0, dtype=np.int64)
    mask = scores.batch.mask[example]
    relations, entities = np.full((2, mask.sum(), N_SLOTS), -1)
    if mode != "gold":
        predicted, _ = select_zeros(scores.p_zeros[example, mask], THRESHOLD)
        relations[predicted.parent, predicted.slot] = predicted.relation
        relations[gold.unknown] = -1
    cells = gold.zeros.parent, gold.zeros.slot
    entities[cells] = gold.entities
    if mode != "predicted":
        relations[cells] = gold.zeros.relation
    parent, slot = np.nonzero(relations >= 0)
    return Zeros(parent, relations[parent, slot]), entities[parent, slot]


def mentions_to_link(
    gold: Spans, entities: Ints, predicted: Spans, mode: str
) -> tuple[Spans, Ints]:
    """The linker's mentions in document order, and their entities, negative for a false one.

    A predicted span stands for the gold one with its edges, or else for one with its head.
    """
    if mode == "gold":
        predicted = predicted[:0]
    missed = {span: row for row, span in enumerate(zip(gold.start, gold.end, strict=True))}
    matches = [missed.pop(span, -1) for span in zip(predicted.start, predicted.end, strict=True)]
    by_head = {gold.head[row]: row for row in missed.values()}
    matches = [
        by_head.pop(head, -1) if row < 0 else row
        for row, head in zip(matches, predicted.head, strict=True)
    ]
    added = np.setdiff1d(np.arange(0 if mode == "predicted" else len(gold)), matches)
    labels = np.append(entities, -1)[np.concatenate([np.array(matches, dtype=np.int64), added])]
    spans = Spans.concatenate(predicted, gold[added])
    order = spans.document_order()
    return spans[order], labels[order]

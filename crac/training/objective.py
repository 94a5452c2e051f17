"""The loss of a batch: score mentions, choose those to link, and score their antecedents."""

import math
import random
from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from crac.inference.decoding.mentions import select_mentions, start_floor
from crac.model.features.columns import SYNTAX, Col, Ints, without_syntax
from crac.model.features.pairs import describe_mentions
from crac.model.features.spans import Spans
from crac.model.hardware import to_device
from crac.model.heads.batch import Batch, Passage
from crac.model.heads.heads import Heads
from crac.model.heads.mention_scores import MentionScores, StartFilter
from crac.model.model import Model
from crac.training.data.encodings import Encodings
from crac.training.data.examples import Example, seed_of
from crac.training.mention_losses import mention_losses
from crac.training.recipe import ObjectiveSettings, Recipe

_THRESHOLD = 0.2  # low, so that the linker meets false mentions and learns to leave them alone
_FIRST_PASS_WEIGHT = 0.5
_WORDS_PER_UNIT_LOSS = 300


def batch_loss(
    model: Model, encodings: Encodings, recipe: Recipe, job: str, examples: Mapping[int, Example]
) -> tuple[Tensor, Tensor]:
    """A `Job.loss`. Random choices follow from the examples' positions, so no state is saved."""
    torch.manual_seed(seed_of(recipe.seed, job, "encoder", min(examples)))
    encoded = iter(encodings([s for example in examples.values() for s in example.segments]))
    passages = [
        _passage(
            model,
            example,
            torch.cat([next(encoded) for _ in example.segments]),
            recipe.objective,
            random.Random(seed_of(recipe.seed, job, position)),
        )
        for position, example in examples.items()
    ]
    with torch.autocast(model.encoder.device.type, enabled=False):
        stats = heads_loss(model.heads, Batch.of(passages), [*examples.values()], recipe.objective)
    return stats[:, 0].sum() / _WORDS_PER_UNIT_LOSS, stats


def _passage(
    model: Model, example: Example, encoded: Tensor, settings: ObjectiveSettings, rng: random.Random
) -> Passage:
    """The example, with its syntax and its treebank dropped at random."""
    features = example.document.features
    dropped = list(SYNTAX)
    if model.config.heads.syntax and rng.random() >= settings.syntax_dropout:
        dropped = [part for part in SYNTAX if rng.random() < settings.column_dropout]
    treebank = None if rng.random() < settings.treebank_dropout else example.document.treebank
    words = slice(example.start, example.end)
    columns = without_syntax(features.columns[words], dropped)
    return Passage(encoded, columns, features.forms[words], model.treebank_row(treebank))


def heads_loss(
    heads: Heads, batch: Batch, examples: Sequence[Example], settings: ObjectiveSettings
) -> Tensor:
    """[batch, 4]: each example's loss, words, entropy of its links, and mentions."""
    gold, entities = zip(*(e.document.gold(e.start, e.end) for e in examples), strict=True)
    has_heads = [example.document.has_heads for example in examples]
    is_start = np.stack([np.isin(np.arange(batch.mask.shape[1]), spans.start) for spans in gold])
    floor = np.inf if settings.mentions == "gold" else start_floor(_THRESHOLD)
    scores = heads.score_mentions(
        batch, StartFilter(floor=floor, most_per_word=settings.mention_cap, forced=is_start)
    )
    losses = mention_losses(scores, is_start, gold, has_heads)

    chosen = [
        _choose_mentions(scores, number, gold[number], entities[number], known, settings)
        for number, known in enumerate(has_heads)
    ]
    mentions, labels = zip(*chosen, strict=True)
    entropy = torch.zeros_like(losses)
    if any(map(len, mentions)):
        link_losses, entropy = _link_losses(heads, scores, mentions, labels)
        losses = losses + link_losses
    sizes = np.array([batch.mask.sum(axis=1), [*map(len, mentions)]], dtype=np.float32)
    n_words, n_mentions = to_device(sizes, losses.device)
    return torch.stack([losses, n_words, entropy, n_mentions], dim=1)


def _choose_mentions(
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
    predicted, _ = select_mentions(*scores.candidates(example), _THRESHOLD, cap)
    gold = Spans(gold.start, gold.end, head)
    return mentions_to_link(gold, entities, predicted, settings.mentions)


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


def _link_losses(
    heads: Heads, scores: MentionScores, mentions: Sequence[Spans], entities: Sequence[Ints]
) -> tuple[Tensor, Tensor]:
    """Each example's loss, and the entropy of its mentions' choices of antecedent."""
    rows = [
        describe_mentions(spans, columns, first_word=0, first_index=0)
        for spans, columns in zip(mentions, scores.batch.columns, strict=True)
    ]
    links = heads.score_antecedents(heads.embed_mentions(scores, mentions), rows)
    is_coreferent = np.zeros(links.logits.shape, dtype=bool)
    for table, own in zip(is_coreferent, entities, strict=True):
        table[: len(own), : len(own)] = np.tril((own[:, None] == own) & (own >= 0), k=-1)
    coreferent = to_device(is_coreferent, links.logits.device)
    losses = heads.link_loss.loss(links.logits, coreferent)
    if heads.config.pair_features:
        rescored = heads.link_loss.loss(links.final, coreferent.gather(2, links.shortlist))
        losses = _FIRST_PASS_WEIGHT * losses + rescored
    entropy = torch.special.entr(pad(links.final.detach(), (1, 0)).softmax(dim=2))
    return losses.sum(dim=1), entropy.sum(dim=(1, 2))

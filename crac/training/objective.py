"""The loss of a batch: score mentions, choose those to link, and score their antecedents."""

import random
from collections.abc import Mapping, Sequence
from itertools import compress

import numpy as np
import torch
from torch import Tensor

from crac.inference.decoding.mentions import start_floor
from crac.model.features.columns import SYNTAX, without_syntax
from crac.model.hardware import to_device
from crac.model.heads.batch import Batch, Passage
from crac.model.heads.heads import Heads
from crac.model.heads.mention_scores import StartFilter
from crac.model.model import Model
from crac.training.antecedent_losses import antecedent_losses, score_links
from crac.training.data.encodings import EncodesSegments
from crac.training.data.examples import Example, in_view, seed_of
from crac.training.data.passages import Bundle
from crac.training.data.zero_views import BARE, DROPPED, HIDDEN
from crac.training.distillation.teacher import Teacher
from crac.training.link_targets import THRESHOLD, choose_mentions, choose_zeros
from crac.training.mention_losses import mention_losses, zero_losses
from crac.training.recipe import ObjectiveSettings, Recipe

_WORDS_PER_UNIT_LOSS = 300


def batch_loss(
    model: Model,
    encodings: EncodesSegments,
    recipe: Recipe,
    job: str,
    batch: Mapping[int, Example | Bundle],
    teacher: Teacher | None = None,
) -> tuple[Tensor, Tensor]:
    """A `Job.loss`. Random choices follow from the examples' positions, so no state is saved."""
    torch.manual_seed(seed_of(recipe.seed, job, "encoder", min(batch)))
    texts: list[tuple[int, Example, random.Random]] = []  # each with its row in the batch
    taught_rows = set()
    for row, (position, item) in enumerate(batch.items()):
        rng = random.Random(seed_of(recipe.seed, job, position))
        if isinstance(item, Bundle):
            texts += [(row, example, rng) for example in item.examples]
        else:
            seed = f"{recipe.seed}/{job}/{position}"
            texts.append((row, _with_zeros_shown(model, item, recipe, seed), rng))
            if teacher and _is_for_teacher(item, teacher, recipe, seed):
                taught_rows.add(row)
    examples = [example for _, example, _ in texts]
    encode = encodings.together if len(texts) > len(batch) else encodings
    encoded = iter(encode([segment for example in examples for segment in example.segments]))
    passages = [
        _passage(model, e, torch.cat([next(encoded) for _ in e.segments]), recipe.objective, rng)
        for _, e, rng in texts
    ]
    rows = np.array([row for row, _, _ in texts])
    is_taught = np.isin(rows, list(taught_rows))
    parts = []
    with torch.autocast(model.encoder.device.type, enabled=False):
        if not is_taught.all():
            own, gold = [*compress(passages, ~is_taught)], [*compress(examples, ~is_taught)]
            parts.append(heads_loss(model.heads, Batch.of(own), gold, recipe.objective))
        if teacher and is_taught.any():
            own, taught = [*compress(passages, is_taught)], [*compress(examples, is_taught)]
            parts.append(teacher.loss(own, taught, recipe.objective.mention_cap))
    stats = torch.cat(parts)
    order = to_device(np.concatenate([rows[~is_taught], rows[is_taught]]), stats.device)
    stats = stats.new_zeros(len(batch), stats.shape[1]).index_add(0, order, stats)
    return stats[:, 0].sum() / _WORDS_PER_UNIT_LOSS, stats


def _is_for_teacher(example: Example, teacher: Teacher, recipe: Recipe, seed: str) -> bool:
    is_drawn = random.Random(f"{seed}/teacher").random() < recipe.distillation.gold_share
    return example.document.is_raw or (is_drawn and teacher.knows(example.document.treebank))


def _with_zeros_shown(model: Model, example: Example, recipe: Recipe, seed: str) -> Example:
    """The example as it is, or in one of its views."""
    rng, settings, has_head = random.Random(seed), recipe.objective, model.config.heads.zeros
    shares = {
        HIDDEN: settings.hidden_zeros * has_head,
        DROPPED: settings.dropped_pronouns * has_head,
        BARE: settings.bare_zeros,
    }
    for name, share in shares.items():
        if name in example.document.views and rng.random() < share:
            return in_view(example, name)
    return example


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
    floor = np.inf if settings.mentions == "gold" else start_floor(THRESHOLD)
    starts = StartFilter(floor=floor, most_per_word=settings.mention_cap, forced=is_start)
    gold_zeros = [e.document.gold_zeros(e.start, e.end) for e in examples]
    scores = heads.score_mentions(batch, starts, zeros=any(gold_zeros))
    losses = mention_losses(scores, is_start, gold, has_heads)
    if scores.zeros is not None:
        losses = losses + zero_losses(scores.zeros.logits, batch.mask, gold_zeros)

    mentions, labels, zeros = [], [], []
    for number, known in enumerate(has_heads):
        spans, own = choose_mentions(
            scores, number, gold[number], entities[number], known, settings
        )
        chosen, of_zeros = choose_zeros(scores, number, gold_zeros[number], settings.mentions)
        spans, order = chosen.among(spans)
        mentions.append(spans)
        labels.append(np.concatenate([own, of_zeros])[order])
        zeros.append(chosen)
    entropy = torch.zeros_like(losses)
    if any(map(len, mentions)):
        links = score_links(heads, scores, mentions, zeros)
        link_losses, entropy = antecedent_losses(heads, links, [own[None] for own in labels])
        losses = losses + link_losses
    sizes = np.array([batch.mask.sum(axis=1), [*map(len, mentions)]], dtype=np.float32)
    n_words, n_mentions = to_device(sizes, losses.device)
    return torch.stack([losses, n_words, entropy, n_mentions], dim=1)

"""The loss of a batch: score mentions, choose those to link, and score their antecedents."""

import random
from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from crac.inference.decoding.mentions import start_floor
from crac.model.features.columns import SYNTAX, Ints, without_syntax
from crac.model.features.pairs import describe_mentions
from crac.model.features.spans import Spans
from crac.model.features.zeros import Zeros
from crac.model.hardware import to_device
from crac.model.heads.batch import Batch, Passage
from crac.model.heads.heads import Heads
from crac.model.heads.mention_scores import MentionScores, StartFilter
from crac.model.model import Model
from crac.training.data.encodings import Encodings
from crac.training.data.examples import Example, in_view, seed_of
from crac.training.data.passages import Bundle
from crac.training.data.zero_views import BARE, DROPPED, HIDDEN
from crac.training.link_targets import THRESHOLD, choose_mentions, choose_zeros
from crac.training.mention_losses import mention_losses, zero_losses
from crac.training.recipe import ObjectiveSettings, Recipe

_FIRST_PASS_WEIGHT = 0.5
_WORDS_PER_UNIT_LOSS = 300


def batch_loss(
    model: Model,
    encodings: Encodings,
    recipe: Recipe,
    job: str,
    batch: Mapping[int, Example | Bundle],
) -> tuple[Tensor, Tensor]:
    """A `Job.loss`. Random choices follow from the examples' positions, so no state is saved."""
    torch.manual_seed(seed_of(recipe.seed, job, "encoder", min(batch)))
    texts: list[tuple[int, Example, random.Random]] = []  # each with its row in the batch
    for row, (position, item) in enumerate(batch.items()):
        rng = random.Random(seed_of(recipe.seed, job, position))
        if isinstance(item, Bundle):
            texts += [(row, example, rng) for example in item.examples]
        else:
            seed = f"{recipe.seed}/{job}/{position}"
            texts.append((row, _with_zeros_shown(model, item, recipe, seed), rng))
    examples = [example for _, example, _ in texts]
    encode = encodings.together if len(texts) > len(batch) else encodings
    encoded = iter(encode([segment for example in examples for segment in example.segments]))
    passages = [
        _passage(model, e, torch.cat([next(encoded) for _ in e.segments]), recipe.objective, rng)
        for _, e, rng in texts
    ]
    with torch.autocast(model.encoder.device.type, enabled=False):
        stats = heads_loss(model.heads, Batch.of(passages), examples, recipe.objective)
    rows = to_device(np.array([row for row, _, _ in texts]), stats.device)
    stats = stats.new_zeros(len(batch), stats.shape[1]).index_add(0, rows, stats)
    return stats[:, 0].sum() / _WORDS_PER_UNIT_LOSS, stats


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
        link_losses, entropy = _link_losses(heads, scores, mentions, zeros, labels)
        losses = losses + link_losses
    sizes = np.array([batch.mask.sum(axis=1), [*map(len, mentions)]], dtype=np.float32)
    n_words, n_mentions = to_device(sizes, losses.device)
    return torch.stack([losses, n_words, entropy, n_mentions], dim=1)


def _link_losses(
    heads: Heads,
    scores: MentionScores,
    mentions: Sequence[Spans],
    zeros: Sequence[Zeros],
    entities: Sequence[Ints],
) -> tuple[Tensor, Tensor]:
    """Each example's loss, and the entropy of its mentions' choices of antecedent."""
    vectors, tables = heads.embed_mentions(scores, mentions, zeros)
    rows = [
        describe_mentions(spans, columns, first_word=0, first_index=0)
        for spans, columns in zip(mentions, tables, strict=True)
    ]
    links = heads.score_antecedents(vectors, rows)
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

"""The loss of the heads."""

import math
import random
from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor

from crac.inference.decoding.mentions import document_order, select_mentions, start_floor
from crac.model.features.columns import SYNTAX, Col, Ints, without_syntax
from crac.model.features.pairs import describe_mentions
from crac.model.heads.extractor import Spans, take
from crac.model.model import Model
from crac.training.data.encodings import Encodings
from crac.training.data.examples import Example, seed_of
from crac.training.engine.history import ExampleStats
from crac.training.losses import binary_loss, head_loss, link_entropy, softmax_link_loss
from crac.training.recipe import ObjectiveSettings, Recipe

_THRESHOLD = 0.2  # below any that decoding is likely to use, so the linker learns to reject
_FIRST_PASS_WEIGHT = 0.5
_WORDS_PER_UNIT_LOSS = 300


def batch_loss(
    model: Model, encodings: Encodings, recipe: Recipe, job: str, examples: Mapping[int, Example]
) -> tuple[Tensor, list[ExampleStats]]:
    """Random choices follow from an example's position, so there is no generator to save."""
    torch.manual_seed(seed_of(recipe.seed, job, "encoder", min(examples)))
    encoded = iter(encodings([s for example in examples.values() for s in example.segments]))
    losses, outcomes = [], []
    with torch.autocast(model.encoder.device.type, enabled=False):
        for position, example in examples.items():
            seed = seed_of(recipe.seed, job, position)
            torch.manual_seed(seed)
            words = torch.cat([next(encoded) for _ in example.segments])
            loss, outcome = example_loss(
                model, example, words, recipe.objective, random.Random(seed)
            )
            losses.append(loss / _WORDS_PER_UNIT_LOSS)
            outcomes.append(outcome)
    return torch.stack(losses).sum(), outcomes


def example_loss(
    model: Model, example: Example, encoded: Tensor, settings: ObjectiveSettings, rng: random.Random
) -> tuple[Tensor, ExampleStats]:
    heads, document = model.heads, example.document
    columns = document.features.columns[example.start : example.end]
    if not heads.config.syntax or rng.random() < settings.syntax_dropout:
        columns = without_syntax(columns)
    else:
        columns = without_syntax(
            columns, [p for p in SYNTAX if rng.random() < settings.column_dropout]
        )
    treebank = None if rng.random() < settings.treebank_dropout else document.treebank
    forms = document.features.forms[example.start : example.end]
    words = heads.words(encoded, columns, forms, model.treebank_row(treebank))

    gold, entities = document.gold(example.start, example.end)
    loss, gold, predicted = _mention_loss(model, words, columns, gold, document.has_heads, settings)
    spans, entities = mentions_to_link(gold, entities, predicted, settings.mentions)
    entropy = 0.0
    if len(spans):
        link_loss, entropy = _link_loss(model, words, columns, spans, entities)
        loss = loss + link_loss
    return loss, ExampleStats(loss.item(), len(columns), entropy, len(spans))


def _mention_loss(
    model: Model,
    words: Tensor,
    columns: Ints,
    gold: Spans,
    has_heads: bool,
    settings: ObjectiveSettings,
) -> tuple[Tensor, Spans, Spans]:
    """The loss, the gold spans with the heads that the linker will see, and predicted spans."""
    extractor, n_words = model.heads.extractor, len(columns)
    cap = math.ceil(settings.mention_cap * n_words)
    start_logits = extractor.score_starts(words)
    is_start = np.isin(np.arange(n_words), gold.start)
    p_start = start_logits.detach().sigmoid().cpu().numpy()
    tried = is_start.copy()
    if settings.mentions != "gold":
        likeliest = np.argsort(-p_start, kind="stable")[:cap]
        tried[likeliest] |= p_start[likeliest] > start_floor(_THRESHOLD)
    starts = np.flatnonzero(tried)
    candidates = extractor.score_spans(words, columns, starts)
    spans = candidates.spans

    keys, gold_keys = spans.start * n_words + spans.end, gold.start * n_words + gold.end
    # p_end is conditional on a true start, so only spans from those are judged.
    judged = np.flatnonzero(is_start[spans.start])
    loss = binary_loss(start_logits, is_start)
    loss = loss + binary_loss(take(candidates.logits, judged), np.isin(keys[judged], gold_keys))

    nearest = np.searchsorted(keys, gold_keys, side="right") - 1  # shorter only past max_span
    head = spans.head[nearest]
    if has_heads:
        known = gold[np.flatnonzero(keys[nearest] == gold_keys)]
        row = np.searchsorted(starts, known.start)
        loss = loss + head_loss(
            candidates.head_logits, row, known.end - known.start, known.head - known.start
        )
        head = np.where(columns[gold.head, Col.DEPTH] > 0, head, gold.head)

    probability = p_start[spans.start] * candidates.logits.detach().sigmoid().cpu().numpy()
    predicted, _ = select_mentions(spans, probability, _THRESHOLD, cap)
    return loss, Spans(gold.start, gold.end, head), predicted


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
    spans = Spans(
        np.concatenate([predicted.start, gold.start[added]]),
        np.concatenate([predicted.end, gold.end[added]]),
        np.concatenate([predicted.head, gold.head[added]]),
    )
    order = document_order(spans)
    return spans[order], labels[order]


def _link_loss(
    model: Model, words: Tensor, columns: Ints, spans: Spans, entities: Ints
) -> tuple[Tensor, float]:
    linker = model.heads.linker
    rows = describe_mentions(spans, columns, first_word=0, first_index=0)
    links = linker.score(linker.represent(words, columns, spans), rows, len(spans))
    same = (entities[:, None] == entities) & (entities >= 0)
    coreferent = torch.as_tensor(np.tril(same, k=-1), device=words.device)
    judge = softmax_link_loss if model.heads.config.link_loss == "softmax" else binary_loss
    loss = judge(links.logits, coreferent)
    if linker.rescorer is not None:
        loss = _FIRST_PASS_WEIGHT * loss + judge(links.final, coreferent.gather(1, links.shortlist))
    return loss, link_entropy(links.final)

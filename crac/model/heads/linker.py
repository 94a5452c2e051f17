"""Maverick's antecedent scorers (Petersen-Frey et al. 2025, section 3.2), in low-rank form.

    m       = [F_s(x_start), F_e(x_end)]
    s(i, j) = m_i W_shared m_j + m_i W_category(i, j) m_j        W = U V^T

The four blocks of each W are the paper's W_ss, W_se, W_es and W_ee. With syntax on, m also holds
the head word and its governor. With pair features on, s gains a bias by distance and head match,
and a small network rescores each mention's best antecedents from all the features of the pair.
"""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from crac.model.config import HeadsConfig
from crac.model.features.columns import Col, Ints
from crac.model.features.pairs import SENTENCE_EDGES, Category, Pairs
from crac.model.features.spans import N_LENGTHS, Spans, length_bucket
from crac.model.hardware import take, to_device
from crac.model.heads.extractor import projection
from crac.model.heads.pair_features import (
    N_MODIFIER_FEATURES,
    N_PAIR_FEATURES,
    modifier_features,
    pair_features,
)
from crac.model.kernels import Linear
from crac.model.link_losses.base import IMPOSSIBLE

_GOVERNOR_WIDTH = 64
_LENGTH_WIDTH = 16
# Each of these scales a few weights' inputs or values, which multiplies their learning rate.
_BIAS_MULTIPLIER, _FEATURE_MULTIPLIER, _COSINE_MULTIPLIER = 8, 4, 8
_MODIFIER_MULTIPLIER = 32  # few pairs have these features


@dataclass(frozen=True)
class LinkScores:
    """Logits of antecedents, against 0 for having none. Later mentions have IMPOSSIBLE."""

    logits: Tensor  # [batch, n_anaphors, n_mentions]
    shortlist: Tensor  # [batch, n_anaphors, n_shortlisted]: the mentions with the best logits
    final: Tensor  # [batch, n_anaphors, n_shortlisted]: what decoding uses


class Linker(nn.Module):
    def __init__(self, config: HeadsConfig, *, word_width: int, encoder_width: int) -> None:
        super().__init__()
        width, dropout = config.link_width, config.dropout
        self.start = projection(word_width, width, dropout)
        self.end = projection(word_width, width, dropout)
        mention_width = 2 * width
        self.head_word = HeadWord(word_width, width, dropout) if config.syntax else None
        if self.head_word is not None:
            mention_width += width + _GOVERNOR_WIDTH + _LENGTH_WIDTH
        self.attention = (
            SpanAttention(word_width, width, dropout) if config.span_attention else None
        )
        if self.attention is not None:
            mention_width += width
        self._shape = (2, 1 + len(Category) * config.experts, config.link_rank)
        self.factors = Linear(mention_width, int(np.prod(self._shape)))
        self.rescorer = None
        if config.pair_features:
            self.rescorer = Rescorer(
                mention_width,
                width // 2 or 1,
                config.link_rank,
                encoder_width,
                modifiers=config.modifier_features,
            )
        self.dropout = nn.Dropout(dropout)
        self._shortlist = config.shortlist

    def embed(self, words: Tensor, columns: Ints, spans: Spans) -> Tensor:
        """[batch, n_mentions, _], from words of [batch, n_words, _] and padded spans."""
        starts, ends, heads = (_at(words, at) for at in (spans.start, spans.end, spans.head))
        parts = [self.start(starts), self.end(ends)]
        if self.head_word is not None:
            parts.append(self.head_word(words, heads, columns, spans))
        if self.attention is not None:
            parts.append(self.attention(words, spans))
        mentions = self.dropout(torch.cat(parts, dim=2))
        if self.rescorer is None:
            return self.factors(mentions)
        return torch.cat([self.factors(mentions), self.rescorer.embed(mentions, heads)], dim=2)

    def score(self, vectors: Tensor, pairs: Pairs) -> LinkScores:
        device, n_factors = vectors.device, self.factors.out_features
        factors, rest = vectors.split([n_factors, vectors.shape[2] - n_factors], dim=2)
        # Each is [batch, n_scorers, n_mentions, rank].
        queries, keys = factors.unflatten(2, self._shape).permute(2, 0, 3, 1, 4)
        queries = queries[:, :, pairs.first_anaphor :] / self._shape[2] ** 0.5
        by_scorer = queries @ keys.mT  # [batch, n_scorers, n_anaphors, n_mentions]
        logits = by_scorer[:, 0]
        if by_scorer.shape[1] > 1:
            expert = to_device(pairs.category, device).long() + 1
            logits = logits + by_scorer.gather(1, expert[:, None])[:, 0]
        if self.rescorer is not None:
            logits = logits + self.rescorer.bias(pairs)
        logits = logits.masked_fill(to_device(~pairs.is_earlier, device), IMPOSSIBLE)
        final, shortlist = logits.topk(min(self._shortlist, vectors.shape[1]), dim=2)
        if self.rescorer is not None:
            final = final + self.rescorer(rest, pairs, shortlist)
        return LinkScores(logits, shortlist, final)


def _at(words: Tensor, positions: Ints) -> Tensor:
    """[batch, n, width]: each example's words at its own `positions`, [batch, n]."""
    return take(words.flatten(0, 1), positions + words.shape[1] * np.arange(len(words))[:, None])


class HeadWord(nn.Module):
    """The head, the word that it depends on (a zero's verb tells its person), and the length."""

    def __init__(self, word_width: int, width: int, dropout: float) -> None:
        super().__init__()
        self.head = projection(word_width, width, dropout)
        self.governor = projection(word_width, _GOVERNOR_WIDTH, dropout)
        self.length = nn.Embedding(N_LENGTHS, _LENGTH_WIDTH)

    def forward(self, words: Tensor, heads: Tensor, columns: Ints, spans: Spans) -> Tensor:
        offset = np.take_along_axis(columns[:, :, Col.PARENT], spans.head, axis=1)
        governed = to_device(offset != 0, words.device)[..., None]
        governor = self.governor(_at(words, spans.head + offset)) * governed
        length = take(self.length.weight, length_bucket(spans.start, spans.end))
        return torch.cat([self.head(heads), governor, length], dim=2)


class SpanAttention(nn.Module):
    """The attention-weighted mean of a span's words (section 4.1)."""

    def __init__(self, word_width: int, width: int, dropout: float) -> None:
        super().__init__()
        self.scorer = nn.Linear(word_width, 1, bias=False)
        self.projection = projection(word_width, width, dropout)

    def forward(self, words: Tensor, spans: Spans) -> Tensor:
        positions = np.arange(words.shape[1])
        outside = (positions < spans.start[..., None]) | (positions > spans.end[..., None])
        scores = self.scorer(words).mT.expand(outside.shape)  # [batch, n_mentions, n_words]
        scores = scores.masked_fill(to_device(outside, words.device), IMPOSSIBLE)
        return self.projection(scores.softmax(dim=2) @ words)


class Rescorer(nn.Module):
    """All that pair features add: a bias for every pair, and a network for the shortlist."""

    def __init__(
        self, mention_width: int, width: int, rank: int, encoder_width: int, *, modifiers: bool
    ) -> None:
        super().__init__()
        self._sizes = [width, width, rank, encoder_width]
        self.parts = Linear(mention_width, 2 * width + rank)
        # `facts` embeds the pairs' features. Stored weights have this name.
        self.facts = Linear(N_PAIR_FEATURES + 1 + rank, width)
        self.scorer = nn.Sequential(nn.GELU(), nn.LayerNorm(width), nn.Linear(width, 1))
        self.bias_steps = nn.Parameter(torch.zeros(len(Category), 2, len(SENTENCE_EDGES) + 1))
        # It starts at zero, so a trained model can be given it without losing anything.
        self.modifiers = (
            nn.Parameter(torch.zeros(N_MODIFIER_FEATURES, width)) if modifiers else None
        )

    def embed(self, mentions: Tensor, heads: Tensor) -> Tensor:
        unit_heads = normalize(heads[..., : self._sizes[-1]], dim=2)
        return torch.cat([self.parts(mentions), unit_heads], dim=2)

    def bias(self, pairs: Pairs) -> Tensor:
        table = _BIAS_MULTIPLIER * self.bias_steps.cumsum(dim=2)
        cell = (pairs.category * 2 + pairs.same_head()) * table.shape[2] + pairs.sentence_bucket()
        return take(table.flatten(), cell)

    def forward(self, vectors: Tensor, pairs: Pairs, shortlist: Tensor) -> Tensor:
        anaphors = slice(pairs.first_anaphor, None)
        as_anaphor, as_antecedent, similarity, unit_heads = vectors.split(self._sizes, dim=2)
        first_rows = vectors.shape[1] * torch.arange(len(vectors), device=vectors.device)
        rows = (shortlist + first_rows[:, None, None]).flatten()

        def shortlisted(tensor: Tensor) -> Tensor:  # [batch, n_anaphors, n_shortlisted, _]
            return tensor.flatten(0, 1).index_select(0, rows).unflatten(0, shortlist.shape)

        cosine = (unit_heads[:, anaphors] @ unit_heads.mT).gather(2, shortlist)
        inputs = [
            _FEATURE_MULTIPLIER * pair_features(pairs, shortlist).contiguous().to(vectors.dtype),
            _COSINE_MULTIPLIER * cosine[..., None],
            similarity[:, anaphors, None] * shortlisted(similarity),
        ]
        hidden = shortlisted(as_antecedent) + self.facts(torch.cat(inputs, dim=3))
        if self.modifiers is not None:
            features = modifier_features(pairs, shortlist).to(vectors.dtype)
            hidden = hidden + features @ (_MODIFIER_MULTIPLIER * self.modifiers)
        return self.scorer(hidden.add_(as_anaphor[:, anaphors, None])).squeeze(3)

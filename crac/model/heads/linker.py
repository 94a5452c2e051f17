"""Maverick's antecedent scorers (Petersen-Frey et al. 2025, section 3.2), in low-rank form.

    m       = [F_s(x_start), F_e(x_end)]
    s(i, j) = m_i W_shared m_j + m_i W_category(i, j) m_j        W = U V^T

The four blocks of each W are the paper's W_ss, W_se, W_es and W_ee. With syntax on, m also holds
the head word and its governor. With pair features on, s gains a bias by distance and head match,
and a small network rescores each mention's best antecedents from all the facts of the pair.
"""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from crac.model.config import HeadsConfig
from crac.model.features.columns import Col, Ints
from crac.model.features.pairs import N_PAIR_FACTS, SENTENCE_EDGES, Category, Pairs
from crac.model.heads.extractor import N_LENGTHS, Spans, length_bucket, projection, take

IMPOSSIBLE = -1e4
_GOVERNOR_WIDTH = 64
_LENGTH_WIDTH = 16


@dataclass(frozen=True)
class Links:
    """Logits of antecedents, against 0 for having none. Later mentions have IMPOSSIBLE."""

    logits: Tensor  # [n_anaphors, n_mentions]
    shortlist: Tensor  # [n_anaphors, n_shortlisted]: the mentions with the best logits
    final: Tensor  # [n_anaphors, n_shortlisted]: what decoding uses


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
        self.factors = nn.Linear(mention_width, int(np.prod(self._shape)))
        self.rescorer = None
        if config.pair_features:
            self.rescorer = Rescorer(
                mention_width, width // 2 or 1, config.link_rank, encoder_width
            )
        self.dropout = nn.Dropout(dropout)
        self._shortlist = config.shortlist

    def represent(self, words: Tensor, columns: Ints, spans: Spans) -> Tensor:
        """[n_mentions, _]: all that `score` needs of each mention, so the words can be let go."""
        parts = [self.start(take(words, spans.start)), self.end(take(words, spans.end))]
        if self.head_word is not None:
            parts.append(self.head_word(words, columns, spans))
        if self.attention is not None:
            parts.append(self.attention(words, spans))
        mentions = self.dropout(torch.cat(parts, dim=1))
        if self.rescorer is None:
            return self.factors(mentions)
        extra = self.rescorer.represent(mentions, take(words, spans.head))
        return torch.cat([self.factors(mentions), extra], dim=1)

    def score(self, vectors: Tensor, mentions: np.ndarray, n_anaphors: int) -> Links:
        """Score the last `n_anaphors` of the mentions against all that come before each."""
        pairs = Pairs(mentions, n_anaphors)
        device, n_factors = vectors.device, self.factors.out_features
        factors = vectors[:, :n_factors].unflatten(1, self._shape).permute(1, 2, 0, 3)
        queries = factors[0, :, len(vectors) - n_anaphors :] / self._shape[2] ** 0.5
        by_scorer = queries @ factors[1].mT  # [n_scorers, n_anaphors, n_mentions]
        logits = by_scorer[0]
        if len(by_scorer) > 1:
            expert = torch.as_tensor(pairs.category, device=device).long() + 1
            logits = logits + by_scorer.gather(0, expert[None])[0]
        if self.rescorer is not None:
            logits = logits + self.rescorer.bias(pairs)
        logits = logits.masked_fill(~torch.as_tensor(pairs.is_earlier, device=device), IMPOSSIBLE)
        final, shortlist = logits.topk(min(self._shortlist, len(vectors)), dim=1)
        if self.rescorer is not None:
            final = final + self.rescorer(vectors[:, n_factors:], pairs, shortlist)
        return Links(logits, shortlist, final)


class HeadWord(nn.Module):
    """The head, the word that it depends on (a zero's verb tells its person), and the length."""

    def __init__(self, word_width: int, width: int, dropout: float) -> None:
        super().__init__()
        self.head = projection(word_width, width, dropout)
        self.governor = projection(word_width, _GOVERNOR_WIDTH, dropout)
        self.length = nn.Embedding(N_LENGTHS, _LENGTH_WIDTH)

    def forward(self, words: Tensor, columns: Ints, spans: Spans) -> Tensor:
        offset = columns[spans.head, Col.PARENT]
        governed = torch.as_tensor(offset != 0, device=words.device)[:, None]
        governor = self.governor(take(words, spans.head + offset)) * governed
        length = take(self.length.weight, length_bucket(spans.start, spans.end))
        return torch.cat([self.head(take(words, spans.head)), governor, length], dim=1)


class SpanAttention(nn.Module):
    """The attention-weighted mean of a span's words (section 4.1)."""

    def __init__(self, word_width: int, width: int, dropout: float) -> None:
        super().__init__()
        self.scorer = nn.Linear(word_width, 1, bias=False)
        self.projection = projection(word_width, width, dropout)

    def forward(self, words: Tensor, spans: Spans) -> Tensor:
        places = np.arange(len(words))
        outside = (places < spans.start[:, None]) | (places > spans.end[:, None])
        scores = self.scorer(words).T.expand(len(spans), -1)
        scores = scores.masked_fill(torch.as_tensor(outside, device=words.device), IMPOSSIBLE)
        return self.projection(scores.softmax(dim=1) @ words)


class Rescorer(nn.Module):
    """All that pair features add: a bias for every pair, and a network for the shortlist."""

    def __init__(self, mention_width: int, width: int, rank: int, encoder_width: int) -> None:
        super().__init__()
        self._sizes = [width, width, rank, encoder_width]
        self.parts = nn.Linear(mention_width, 2 * width + rank)
        self.facts = nn.Linear(N_PAIR_FACTS + 1 + rank, width)
        self.scorer = nn.Sequential(nn.GELU(), nn.LayerNorm(width), nn.Linear(width, 1))
        self.bias_steps = nn.Parameter(torch.zeros(len(Category), 2, len(SENTENCE_EDGES) + 1))

    def represent(self, mentions: Tensor, heads: Tensor) -> Tensor:
        meaning = normalize(heads[:, : self._sizes[-1]], dim=1)
        return torch.cat([self.parts(mentions), meaning], dim=1)

    def bias(self, pairs: Pairs) -> Tensor:
        # So few numbers must move faster than the matrices do at the same learning rate.
        table = 8 * self.bias_steps.cumsum(dim=2)
        cell = (pairs.category * 2 + pairs.same_head()) * table.shape[2] + pairs.sentence_bucket()
        return take(table.flatten(), cell.ravel()).view(cell.shape)

    def forward(self, vectors: Tensor, pairs: Pairs, shortlist: Tensor) -> Tensor:
        first = len(vectors) - len(shortlist)
        as_anaphor, as_antecedent, likeness, meaning = vectors.split(self._sizes, dim=1)

        def listed(tensor: Tensor) -> Tensor:  # [n_anaphors, n_shortlisted, _]
            return tensor.index_select(0, shortlist.flatten()).unflatten(0, shortlist.shape)

        facts = torch.as_tensor(pairs.facts(shortlist.cpu().numpy())).to(vectors)
        cosine = (meaning[first:] @ meaning.T).gather(1, shortlist)[..., None]
        pair = torch.cat([4 * facts, 8 * cosine, likeness[first:, None] * listed(likeness)], dim=2)
        hidden = as_anaphor[first:, None] + listed(as_antecedent) + self.facts(pair)
        return self.scorer(hidden).squeeze(2)

"""All that a model has above its encoder, and the one way through it.

Training and prediction both call `score_mentions`, choose mentions, and then call `embed_mentions`
and `score_antecedents`. The names of the modules' attributes are the keys of stored weights, so
they cannot change without a migration.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn

from crac.model.config import HeadsConfig, Vocabulary
from crac.model.features.columns import Ints
from crac.model.features.pairs import Pairs
from crac.model.features.spans import Spans
from crac.model.features.zeros import N_SLOTS, Zeros, with_agreement
from crac.model.hardware import to_device, to_host
from crac.model.heads.batch import Batch, pad_spans
from crac.model.heads.extractor import Extractor
from crac.model.heads.linker import Linker, LinkScores
from crac.model.heads.mention_scores import MentionScores, StartFilter
from crac.model.heads.words import WordVectors
from crac.model.heads.zero_head import ZeroHead
from crac.model.link_losses.table import LINK_LOSSES


class Heads(nn.Module):
    def __init__(self, config: HeadsConfig, vocabulary: Vocabulary, encoder_width: int) -> None:
        super().__init__()
        self.config, self.link_loss = config, LINK_LOSSES[config.link_loss]
        self.words = WordVectors(
            encoder_width=encoder_width,
            n_treebanks=len(vocabulary.treebanks),
            scales=config.treebank_scales,
            characters=vocabulary.characters if config.characters else None,
            dropout=config.dropout / 2,
        )
        self.extractor = Extractor(
            word_width=self.words.width,
            width=config.mention_width,
            max_span=config.max_span,
            dropout=config.dropout,
            syntax=config.syntax,
        )
        self.linker = Linker(config, word_width=self.words.width, encoder_width=encoder_width)
        self.zero_head = None
        if config.zeros:
            self.zero_head = ZeroHead(
                input_width=self.words.neutral_width,
                word_width=self.words.width,
                width=config.mention_width,
                dropout=config.dropout,
            )

    def score_mentions(
        self, batch: Batch, start_filter: StartFilter, *, zeros: bool = False
    ) -> MentionScores:
        """Score every word as a start, and every span from the starts that pass the filter.

        With `zeros`, also score every word as a parent of zeros. It synchronises twice: to choose
        the starts, and to return the spans' probabilities.
        """
        if self.zero_head is not None:  # older models never saw this in training
            batch = replace(batch, columns=np.stack([*map(with_agreement, batch.columns)]))
        words, neutral = self.words(batch)  # [batch, n_words, _]
        start_logits = self.extractor.score_starts(words)  # [batch, n_words]
        of_words, zero_scores = [start_logits.sigmoid()[..., None]], None
        if zeros and self.zero_head is not None:
            zero_scores = self.zero_head(neutral, batch.columns)
            of_words.append(zero_scores.logits.softmax(dim=3).flatten(2))
        p_words = to_host(torch.cat(of_words, dim=2))
        p_start = p_words[:, :, 0]
        example, word = np.nonzero(start_filter.choose(p_start, batch.mask))
        first = example * words.shape[1]
        spans = self.extractor.score_spans(
            words.flatten(0, 1),
            batch.columns.reshape(-1, batch.columns.shape[2]),
            starts=first + word,
            limits=first + batch.sentence_ends()[example, word],
        )
        head_offset = spans.head - to_device(spans.start, words.device)
        offset, p_end = to_host(torch.stack([head_offset.float(), spans.logits.sigmoid()]))
        return MentionScores(
            batch=batch,
            words=words,
            start_logits=start_logits,
            p_start=p_start,
            zeros=zero_scores,
            p_zeros=p_words[:, :, 1:].reshape(*p_start.shape, N_SLOTS, -1),
            starts=first + word,
            spans=Spans(spans.start, spans.end, spans.start + offset.astype(np.int64)),
            span_logits=spans.logits,
            head_logits=spans.head_logits,
            probabilities=p_start.ravel()[spans.start] * p_end,
        )

    def embed_mentions(
        self, scores: MentionScores, mentions: Sequence[Spans], zeros: Sequence[Zeros] = ()
    ) -> tuple[Tensor, Ints]:
        """[batch, n_mentions, _], padded: all that `score_antecedents` needs of the words.

        A long document's words can thus be let go, while its mentions stay in a memory. Each
        example's `zeros` are put among its words first, and `mentions` must count them. The table
        of columns with the zeros' rows, [batch, _, len(Col)], is returned too.
        """
        words, columns = scores.words, scores.batch.columns
        if any(map(len, zeros)) and self.zero_head is not None and scores.zeros is not None:
            words = self.zero_head.insert(words, scores.zeros, list(zeros))
            tables = [own.inserted_into(table) for own, table in zip(zeros, columns, strict=True)]
            columns = np.stack([np.pad(t, [(0, words.shape[1] - len(t)), (0, 0)]) for t in tables])
        return self.linker.embed(words, columns, pad_spans(mentions)), columns

    def score_antecedents(
        self, vectors: Tensor, mentions: Sequence[np.ndarray], first_anaphor: int = 0
    ) -> LinkScores:
        """Score each mention from `first_anaphor` on against those before it.

        `vectors` is [batch, n_mentions, _], from `embed_mentions`. `mentions` has each example's
        rows from `describe_mentions`, whose number says where its padding begins.
        """
        return self.linker.score(vectors, Pairs(mentions, first_anaphor))

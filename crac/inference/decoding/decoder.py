"""Resolving one document from its encoded segments, one at a time."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean

import numpy as np
import torch
from torch import Tensor

from crac.corpus.document import Document, Entity, Mention
from crac.corpus.heads import tree_head
from crac.corpus.zeros import Zero, node_numbers, with_zeros, without_words
from crac.errors import CracError
from crac.inference.decoding.clustering import Clustering
from crac.inference.decoding.linking import AntecedentMemory, StreamingLinker
from crac.inference.decoding.mentions import (
    CONFIDENT,
    average_candidates,
    select_mentions,
    select_zeros,
    start_floor,
)
from crac.inference.decoding.proposals import Proposal
from crac.inference.decoding.speakers import Conversation, Role
from crac.model.config import Thresholds
from crac.model.features.columns import Col, without_syntax
from crac.model.features.featurise import Features
from crac.model.features.pairs import describe_mentions
from crac.model.features.spans import Spans
from crac.model.features.windows import Segment
from crac.model.features.zeros import ZERO_RELATIONS, Zeros
from crac.model.heads.batch import Batch, Passage
from crac.model.heads.heads import Heads
from crac.model.heads.mention_scores import MentionScores, StartFilter


@dataclass(frozen=True)
class ModelInputs:
    """What one model needs to decode a document. An ensemble has several."""

    features: Features
    heads: Heads
    treebank_row: int
    thresholds: Thresholds

    def score_mentions(
        self, segment: Segment, encoded: Tensor, start_filter: StartFilter, *, zeros: bool = False
    ) -> MentionScores:
        columns = self.features.columns[segment.start : segment.end]
        if not (self.heads.config.syntax and self.thresholds.syntax):
            columns = without_syntax(columns)
        forms = self.features.forms[segment.start : segment.end]
        batch = Batch.of([Passage(encoded, columns, forms, self.treebank_row)])
        scores = self.heads.score_mentions(batch, start_filter, zeros=zeros)
        if np.isnan(scores.p_start).any():
            raise CracError("the model's scores are not finite; if it runs in fp16, try fp32")
        return scores


class DocumentDecoder:
    """Give `decode` each of the document's segments in order, then call `finish`."""

    def __init__(
        self,
        document: Document,
        models: Sequence[ModelInputs],
        *,
        given_mentions: bool = False,
        zeros: bool = False,
        threshold: float | None = None,
    ) -> None:
        """With `zeros`, they are predicted. The document must then have no empty nodes."""
        self.models = models
        self._document = document
        self._clustering = Clustering([model.thresholds.confidence for model in models], threshold)
        self._conversation = None
        if any(sentence.speaker for sentence in document.sentences):
            self._conversation = Conversation(document, models[0].features.columns[:, Col.QUOTED])
        memories = [AntecedentMemory(model.heads, model.thresholds) for model in models]
        self._linker = StreamingLinker(memories, self._clustering)
        self._finds_zeros = zeros
        self._zeros: list[Zero] = []
        self._given = None
        if given_mentions:
            spans = {mention.words for entity in document.entities for mention in entity.mentions}
            self._given = sorted(spans, key=lambda words: (words[0], -words[-1], words))
        self._found: list[tuple[tuple[int, ...], int, float]] = []  # words, head, probability

    @torch.no_grad()
    def decode(
        self, segment: Segment, encoded: Sequence[Tensor], proposal: Proposal | None = None
    ) -> None:
        """`encoded` has the segment from each model's encoder."""
        first = segment.start + len(self._zeros)  # predicted zeros count as words from here on
        threshold = fmean(model.thresholds.mention for model in self.models)
        starts = StartFilter(floor=start_floor(threshold) if self._given is None else np.inf)
        scores = [
            model.score_mentions(segment, words, starts, zeros=self._finds_zeros)
            for model, words in zip(self.models, encoded, strict=True)
        ]
        zeros = Zeros.none()
        if self._given is None:
            candidates = average_candidates([own.candidates(0) for own in scores])
            spans, probabilities = select_mentions(*candidates, threshold)
            if proposal is not None:
                proposed = self._with_heads(proposal.spans, segment, encoded[0])
                kept = slice(0 if proposal.replaces else None)
                spans, probabilities = _merge(spans[kept], probabilities[kept], proposed)
            spans, probabilities = self._with_labels(spans, probabilities, segment)
            roles = self._roles(spans, probabilities, segment)
            if self._finds_zeros:
                zeros, p_zeros = self._find_zeros(scores, segment)
                spans, order = zeros.among(spans)
                probabilities = np.concatenate([probabilities, p_zeros])[order]
                roles = [roles[row] if row < len(roles) else None for row in order]
            bounds = zip((first + spans.start).tolist(), (first + spans.end).tolist(), strict=True)
            members = [tuple(range(start, end + 1)) for start, end in bounds]
        else:
            low, high = (
                bisect_left(self._given, i, key=lambda m: m[0]) for i in (first, segment.end)
            )
            members = self._given[low:high]
            spans = self._with_heads(members, segment, encoded[0])
            probabilities = np.ones(len(spans))
            roles = self._roles(spans, probabilities, segment)
        self._clustering.roles += roles
        describe = partial(
            describe_mentions,
            first_word=first,
            first_index=len(self._found),
            probabilities=probabilities,
        )
        embedded = [
            model.heads.embed_mentions(own, [spans], [zeros])
            for model, own in zip(self.models, scores, strict=True)
        ]
        self._linker.add([(vectors[0], describe(spans, table[0])) for vectors, table in embedded])
        heads = (first + spans.head).tolist()
        self._found += zip(members, heads, probabilities.tolist(), strict=True)

    @torch.no_grad()
    def finish(self, *, singletons: bool = True) -> Document:
        """The document with the entities found, and no others."""
        self._linker.flush()
        clustering, document = self._clustering, with_zeros(self._document, self._zeros)
        found: dict[int, list[tuple[Mention, float]]] = defaultdict(list)
        for (words, scored_head, probability), entity, confidence in zip(
            self._found, clustering.entity_of, clustering.confidence, strict=True
        ):
            head = tree_head(document, words)
            if head is None:
                head = scored_head if scored_head in words else words[0]
            # Code is linked like any word, lest a pronoun for it take another antecedent.
            if self._given is not None or not document.words[head].is_verbatim:
                found[entity].append((Mention(words, head, confidence), probability))
        if self._given is None:
            singletons &= any(model.thresholds.singletons for model in self.models)
        entities = (
            Entity(tuple(mention for mention, _ in own))
            for own in found.values()
            # The mention threshold is low for the linker's sake: alone, a mention must be likely.
            if len(own) > 1 or (singletons and own[0][1] >= CONFIDENT)
        )
        document = document.with_entities(tuple(entities))
        unused = set(node_numbers(self._zeros)) - {mention.head for mention in document.mentions}
        return without_words(document, unused)

    def _with_labels(
        self, spans: Spans, probabilities: np.ndarray, segment: Segment
    ) -> tuple[Spans, np.ndarray]:
        """Make each `Name` of a `Name: …` one mention, in place of those that overlap it."""
        labels = self._conversation.labels if self._conversation else {}
        firsts = [word for word in range(segment.start, segment.end) if word in labels]
        if not firsts:
            return spans, probabilities
        start, end = np.array([firsts, [labels[word] for word in firsts]]) - segment.start
        overlaps = (spans.start[:, None] <= end) & (spans.end[:, None] >= start)
        kept = np.flatnonzero(~overlaps.any(axis=1))
        return _merge(spans[kept], probabilities[kept], Spans(start, end, end))

    def _roles(
        self, spans: Spans, probabilities: np.ndarray, segment: Segment
    ) -> list[Role | None]:
        if self._conversation is None:
            return [None] * len(spans)
        bounds = (segment.start + spans.start).tolist(), (segment.start + spans.end).tolist()
        return self._conversation.roles(list(zip(*bounds, probabilities.tolist(), strict=True)))

    def _find_zeros(
        self, scores: Sequence[MentionScores], segment: Segment
    ) -> tuple[Zeros, np.ndarray]:
        mean = np.mean([own.p_zeros[0] for own in scores], axis=0)
        zeros, probabilities = select_zeros(mean, fmean(m.thresholds.zero for m in self.models))
        for parent, relation in zip(zeros.parent.tolist(), zeros.relation.tolist(), strict=True):
            self._zeros.append(Zero(segment.start + parent, ZERO_RELATIONS[relation]))
        return zeros, probabilities

    def _with_heads(
        self, mentions: Sequence[tuple[int, ...]], segment: Segment, encoded: Tensor
    ) -> Spans:
        """Mentions that the heads did not find, with the head words that the first model gives."""
        n_words = segment.end - segment.start
        start = np.array([words[0] - segment.start for words in mentions], dtype=np.int64)
        end = np.array([words[-1] - segment.start for words in mentions], dtype=np.int64)
        end = np.minimum(end, n_words - 1)  # a given mention may run past its sentence
        only_these = StartFilter(forced=np.isin(np.arange(n_words), start)[None])
        scores = self.models[0].score_mentions(segment, encoded, only_these)
        return Spans(start, end, scores.heads_of(0, start, end))


def _merge(found: Spans, probabilities: np.ndarray, proposed: Spans) -> tuple[Spans, np.ndarray]:
    """Add the proposed mentions whose head no mention has yet."""
    new = proposed[np.flatnonzero(~np.isin(proposed.head, found.head))]
    spans = Spans.concatenate(found, new)
    order = spans.document_order()
    return spans[order], np.concatenate([probabilities, np.ones(len(new))])[order]

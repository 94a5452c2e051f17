"""Resolving one document from its encoded segments, one at a time."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import astuple

import numpy as np
import torch
from torch import Tensor

from crac.corpus.document import Document, Entity, Mention
from crac.corpus.heads import tree_head
from crac.inference.linking import Clustering, StreamingLinker
from crac.inference.mentions import CONFIDENT, document_order, extract_mentions
from crac.inference.proposals import Proposal
from crac.model.columns import Ints, without_syntax
from crac.model.config import Thresholds
from crac.model.extractor import Spans
from crac.model.features import Features
from crac.model.heads import Heads
from crac.model.pairs import describe_mentions
from crac.model.windows import Segment


class Reading:
    """Give `read` each of the document's segments in order, then call `finish`."""

    def __init__(
        self,
        document: Document,
        features: Features,
        heads: Heads,
        *,
        treebank_row: int,
        thresholds: Thresholds,
        given_mentions: bool = False,
    ) -> None:
        self.features = features
        self._document, self._heads = document, heads
        self._treebank_row, self._thresholds = treebank_row, thresholds
        softmax = heads.config.link_loss == "softmax"
        self._clustering = Clustering(threshold=thresholds.link, softmax=softmax)
        self._linker = StreamingLinker(heads.linker, self._clustering)
        self._given = None
        if given_mentions:
            spans = {mention.words for entity in document.entities for mention in entity.mentions}
            self._given = sorted(spans, key=lambda words: (words[0], -words[-1], words))
        self._found: list[tuple[tuple[int, ...], int, float]] = []  # words, head, probability

    @torch.no_grad()
    def read(self, segment: Segment, encoded: Tensor, proposal: Proposal | None = None) -> None:
        heads, first = self._heads, segment.start
        columns = self.features.columns[first : segment.end]
        if not (heads.config.syntax and self._thresholds.syntax):
            columns = without_syntax(columns)
        forms = self.features.forms[first : segment.end]
        words = heads.words(encoded, columns, forms, self._treebank_row)
        if self._given is None:
            spans, chances = self._find_mentions(words, columns, first, proposal)
            bounds = zip((first + spans.start).tolist(), (first + spans.end).tolist(), strict=True)
            members = [tuple(range(start, end + 1)) for start, end in bounds]
        else:
            low, high = (
                bisect_left(self._given, i, key=lambda m: m[0]) for i in (first, segment.end)
            )
            members = self._given[low:high]
            spans, chances = self._given_spans(members, words, columns, first), np.ones(high - low)
        rows = describe_mentions(spans, columns, first_word=first, first_index=len(self._found))
        self._found += zip(members, (first + spans.head).tolist(), chances.tolist(), strict=True)
        self._linker.add(heads.linker.represent(words, columns, spans), rows)

    @torch.no_grad()
    def finish(self, *, singletons: bool = True) -> Document:
        """The document with the entities found, and no others."""
        self._linker.flush()
        clustering = self._clustering
        entities: dict[int, list[Mention]] = defaultdict(list)
        for (words, guess, chance), entity, confidence in zip(
            self._found, clustering.entity_of, clustering.confidence, strict=True
        ):
            # The mention threshold is set low for linking; a doubtful mention needs its link.
            if clustering.sizes[entity] > 1 or (singletons and chance >= CONFIDENT):
                head = tree_head(self._document, words)
                if head is None:
                    head = guess if guess in words else words[0]
                entities[entity].append(Mention(words, head, confidence))
        return self._document.with_entities(tuple(Entity(tuple(m)) for m in entities.values()))

    def _find_mentions(
        self, words: Tensor, columns: Ints, first: int, proposal: Proposal | None
    ) -> tuple[Spans, np.ndarray]:
        found = extract_mentions(self._heads.extractor, words, columns, self._thresholds.mention)
        if proposal is None:
            return found
        own, chances = (found[0][:0], found[1][:0]) if proposal.replaces else found
        new = self._given_spans(proposal.spans, words, columns, first)
        new = new[np.flatnonzero(~np.isin(new.head, own.head))]  # one head, one mention
        spans = Spans(*map(np.concatenate, zip(astuple(own), astuple(new), strict=True)))
        order = document_order(spans)
        return spans[order], np.concatenate([chances, np.ones(len(new))])[order]

    def _given_spans(
        self, members: Sequence[tuple[int, ...]], words: Tensor, columns: Ints, first: int
    ) -> Spans:
        start = np.array([member[0] - first for member in members], dtype=np.int64)
        end = np.array([member[-1] - first for member in members], dtype=np.int64)
        end = np.minimum(end, len(columns) - 1)  # a given mention may run past its sentence
        return Spans(start, end, self._heads.extractor.find_heads(words, columns, start, end))

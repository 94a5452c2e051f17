"""Resolving one document from its encoded segments, one at a time."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from statistics import fmean

import numpy as np
import torch
from torch import Tensor

from crac.corpus.document import Document, Entity, Mention
from crac.corpus.heads import tree_head
from crac.inference.decoding.linking import AntecedentMemory, Clustering, StreamingLinker
from crac.inference.decoding.mentions import (
    CONFIDENT,
    average_candidates,
    document_order,
    score_candidates,
    select_mentions,
)
from crac.inference.decoding.proposals import Proposal
from crac.model.config import Thresholds
from crac.model.features.columns import Ints, without_syntax
from crac.model.features.featurise import Features
from crac.model.features.pairs import describe_mentions
from crac.model.features.windows import Segment
from crac.model.heads.extractor import Spans
from crac.model.heads.heads import Heads


@dataclass(frozen=True)
class ModelInputs:
    """One model's part in reading a document. An ensemble has several."""

    features: Features
    heads: Heads
    treebank_row: int
    thresholds: Thresholds

    def view(self, segment: Segment, encoded: Tensor) -> tuple[Tensor, Ints]:
        """The segment's word vectors and columns."""
        columns = self.features.columns[segment.start : segment.end]
        if not (self.heads.config.syntax and self.thresholds.syntax):
            columns = without_syntax(columns)
        forms = self.features.forms[segment.start : segment.end]
        return self.heads.words(encoded, columns, forms, self.treebank_row), columns

    def voter(self) -> AntecedentMemory:
        softmax = self.heads.config.link_loss == "softmax"
        return AntecedentMemory(self.heads.linker, self.thresholds, softmax=softmax)


class DocumentDecoder:
    """Give `read` each of the document's segments in order, then call `finish`."""

    def __init__(
        self, document: Document, voices: Sequence[ModelInputs], *, given_mentions: bool = False
    ) -> None:
        self.voices = voices
        self._document, self._clustering = document, Clustering()
        self._linker = StreamingLinker([voice.voter() for voice in voices], self._clustering)
        self._given = None
        if given_mentions:
            spans = {mention.words for entity in document.entities for mention in entity.mentions}
            self._given = sorted(spans, key=lambda words: (words[0], -words[-1], words))
        self._found: list[tuple[tuple[int, ...], int, float]] = []  # words, head, probability

    @torch.no_grad()
    def read(
        self, segment: Segment, encoded: Sequence[Tensor], proposal: Proposal | None = None
    ) -> None:
        """`encoded` has the segment from each voice's encoder."""
        first = segment.start
        views = [voice.view(segment, its) for voice, its in zip(self.voices, encoded, strict=True)]
        if self._given is None:
            spans, chances = self._find_mentions(views, first, proposal)
            bounds = zip((first + spans.start).tolist(), (first + spans.end).tolist(), strict=True)
            members = [tuple(range(start, end + 1)) for start, end in bounds]
        else:
            low, high = (
                bisect_left(self._given, i, key=lambda m: m[0]) for i in (first, segment.end)
            )
            members = self._given[low:high]
            spans, chances = self._given_spans(members, *views[0], first), np.ones(high - low)
        self._linker.add(
            [
                (
                    voice.heads.linker.represent(words, columns, spans),
                    describe_mentions(
                        spans,
                        columns,
                        first_word=first,
                        first_index=len(self._found),
                        chances=chances,
                    ),
                )
                for voice, (words, columns) in zip(self.voices, views, strict=True)
            ]
        )
        self._found += zip(members, (first + spans.head).tolist(), chances.tolist(), strict=True)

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
        self, views: Sequence[tuple[Tensor, Ints]], first: int, proposal: Proposal | None
    ) -> tuple[Spans, np.ndarray]:
        threshold = fmean(voice.thresholds.mention for voice in self.voices)
        scored = [
            score_candidates(voice.heads.extractor, *view, threshold)
            for voice, view in zip(self.voices, views, strict=True)
        ]
        found = select_mentions(*average_candidates(scored), threshold)
        if proposal is None:
            return found
        own, chances = (found[0][:0], found[1][:0]) if proposal.replaces else found
        new = self._given_spans(proposal.spans, *views[0], first)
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
        extractor = self.voices[0].heads.extractor
        return Spans(start, end, extractor.find_heads(words, columns, start, end))

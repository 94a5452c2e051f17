"""Training examples: consecutive segments of one document."""

import math
import random
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from crac.model.features.columns import Col
from crac.model.features.windows import Segment, cut_segments
from crac.training.data.gold import TrainingDocument

_EXCERPT_SENTENCES = (1, 2, 2, 3, 4, 6)


@dataclass(frozen=True)
class Example:
    document: TrainingDocument
    number: int
    """Of the document, in its treebank's training set."""
    segments: Sequence[Segment]

    def __str__(self) -> str:
        return f"document {self.document.id} of {self.document.treebank}"

    @property
    def start(self) -> int:
        return self.segments[0].start

    @property
    def end(self) -> int:
        return self.segments[-1].end

    @property
    def n_pieces(self) -> int:
        return sum(len(window) for segment in self.segments for window in segment.windows)


def seed_of(*parts: object) -> int:
    return zlib.crc32("/".join(map(str, parts)).encode())


def cut_examples(documents: Sequence[TrainingDocument], windows: int) -> list[Example]:
    """Every document whole, or in as few equal parts of at most `windows` segments as can be."""
    examples = []
    for number, document in enumerate(documents):
        segments = document.features.segments
        parts = math.ceil(len(segments) / windows)
        for part in range(parts):
            first, last = (len(segments) * edge // parts for edge in (part, part + 1))
            examples.append(Example(document, number, segments[first:last]))
    return examples


def excerpt(example: Example, rng: random.Random) -> Example:
    """A few of its sentences as a text of their own: encoders see short texts differently."""
    segment, features = rng.choice(example.segments), example.document.features
    sentences = features.columns[segment.start : segment.end, Col.SENTENCE]
    edges = segment.start + np.flatnonzero(np.diff(sentences, prepend=-1, append=-1))
    count = min(rng.choice(_EXCERPT_SENTENCES), len(edges) - 1)
    first = rng.randrange(len(edges) - count)
    bounds = edges[[first, first + count]].tolist()
    segments = cut_segments(features.pieces, features.piece_counts, bounds, features.window)
    return replace(example, segments=segments)


def in_view(example: Example, name: str) -> Example:
    """The same sentences, cut at the same places, in another view of the document."""
    view, segments = example.document.views[name], example.segments
    sentences = example.document.features.columns[:, Col.SENTENCE]
    edges = [*(sentences[segment.start] for segment in segments), sentences[example.end - 1] + 1]
    features = view.features
    bounds = np.searchsorted(features.columns[:, Col.SENTENCE], edges).tolist()
    cut = cut_segments(features.pieces, features.piece_counts, bounds, features.window)
    return Example(view, example.number, cut)

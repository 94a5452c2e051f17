"""Training examples: consecutive segments of one document."""

import math
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

from crac.model.windows import Segment
from crac.training.gold import TrainingDocument


@dataclass(frozen=True)
class Example:
    document: TrainingDocument
    number: int
    """Of the document, in its treebank's training set."""
    segments: Sequence[Segment]

    @property
    def start(self) -> int:
        return self.segments[0].start

    @property
    def end(self) -> int:
        return self.segments[-1].end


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

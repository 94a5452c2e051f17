"""From a stream of mentions to entities, in time and memory that do not grow with what is past.

A mention is scored against the RECENT mentions before it and against a memory of older ones,
which keeps a few mentions of each entity. An entity thus stays reachable across a whole book.
"""

from collections import defaultdict

import numpy as np
import torch
from torch import Tensor

from crac.model.columns import Ints
from crac.model.linker import Linker

BLOCK = 256
RECENT = 512
MEMORY = 1536
_PER_ENTITY = 4
_NEGLIGIBLE = 1e-3


class Clustering:
    """Left-to-right decoding: each mention joins an earlier entity or starts one."""

    def __init__(self, *, threshold: float, softmax: bool) -> None:
        self._threshold, self._softmax = threshold, softmax
        self.entity_of: list[int] = []
        self.confidence: list[float] = []
        self.sizes: list[int] = []
        self.last_seen: list[int] = []
        self._open: list[tuple[int, int, int]] = []  # start, end and entity of unfinished mentions

    def add(self, rows: np.ndarray, antecedents: Ints, logits: Tensor) -> None:
        """Take the next mentions, with the indexes and logits of each one's shortlist.

        Under a softmax, antecedents in one entity pool their probability against "none". Binary
        scores are independent, so there the best one alone decides.
        """
        logits = logits - self._threshold
        if self._softmax:
            shares = torch.cat([logits.new_zeros(len(logits), 1), logits], dim=1).softmax(dim=1)
            none, probabilities = shares[:, 0], shares[:, 1:]
        else:
            probabilities = logits.sigmoid()
            none = 1 - probabilities.amax(dim=1)
        for start, end, p_none, indexes, chances in zip(
            rows["start"].tolist(),
            rows["end"].tolist(),
            none.tolist(),
            antecedents.tolist(),
            probabilities.tolist(),
            strict=True,
        ):
            support: dict[int, float] = defaultdict(float)
            for index, chance in zip(indexes, chances, strict=True):
                if chance > _NEGLIGIBLE:
                    entity = self.entity_of[index]
                    so_far = support[entity]
                    support[entity] = so_far + chance if self._softmax else max(so_far, chance)
            self._place(start, end, support, p_none)

    def _place(self, start: int, end: int, support: dict[int, float], p_none: float) -> None:
        self._open = [span for span in self._open if span[1] >= start]
        for other_start, other_end, entity in self._open:
            if other_start < start and other_end < end:  # mentions of one entity may not cross
                support.pop(entity, None)
        entity, chance = max(support.items(), key=lambda item: item[1], default=(-1, 0.0))
        if chance <= (p_none if self._softmax else 0.5):
            entity, chance = len(self.sizes), p_none
            self.sizes.append(0)
            self.last_seen.append(0)
        self.sizes[entity] += 1
        self.last_seen[entity] = len(self.entity_of)
        self.entity_of.append(entity)
        self.confidence.append(min(chance, 1.0))
        self._open.append((start, end, entity))


class StreamingLinker:
    def __init__(self, linker: Linker, clustering: Clustering) -> None:
        self._linker, self._clustering = linker, clustering
        self._vectors: list[Tensor] = []
        self._rows: list[np.ndarray] = []
        self._n_waiting = 0

    def add(self, vectors: Tensor, rows: np.ndarray) -> None:
        """Take the next mentions, as `Linker.represent` and `describe_mentions` give them."""
        for first in range(0, len(rows), BLOCK):
            self._vectors.append(vectors[first : first + BLOCK])
            self._rows.append(rows[first : first + BLOCK])
            self._n_waiting += len(self._rows[-1])
            if self._n_waiting >= BLOCK:
                self.flush()

    def flush(self) -> None:
        if not self._n_waiting:
            return
        vectors, rows = torch.cat(self._vectors), np.concatenate(self._rows)
        links = self._linker.score(vectors, rows, self._n_waiting)
        antecedents = rows["index"][links.shortlist.cpu().numpy()]
        self._clustering.add(rows[-self._n_waiting :], antecedents, links.final)
        kept = np.concatenate([self._remembered(rows[:-RECENT]), np.arange(len(rows))[-RECENT:]])
        self._vectors, self._rows, self._n_waiting = [vectors[kept]], [rows[kept]], 0

    def _remembered(self, old: np.ndarray) -> Ints:
        """Which of the older mentions stay: of each entity, the latest few that read differently.

        Pronouns go first, as they say least about who is meant. When the memory is full, what goes
        is a mention of a small entity that has long been absent.
        """
        clustering = self._clustering
        indexes, texts, pronouns = (old[key].tolist() for key in ("index", "text", "pronoun"))
        wordings: dict[int, set[int]] = defaultdict(set)
        kept, staleness = [], []
        for row in sorted(range(len(old)), key=lambda row: (pronouns[row], -row)):
            entity = clustering.entity_of[indexes[row]]
            known = wordings[entity]
            if texts[row] not in known and len(known) < _PER_ENTITY:
                known.add(texts[row])
                absence = len(clustering.entity_of) - clustering.last_seen[entity] + RECENT
                kept.append(row)
                staleness.append(absence * len(known) / clustering.sizes[entity] ** 2)
        return np.sort(
            np.array(kept, dtype=np.int64)[np.argsort(staleness, kind="stable")[:MEMORY]]
        )

"""From a stream of mentions to entities, at a cost per mention that does not grow.

A mention is scored against the RECENT mentions before it and against a memory of older ones,
which keeps a few mentions of each entity. An entity thus stays reachable across a whole book.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from crac.inference.decoding.clustering import AntecedentScores, Clustering
from crac.model.config import Thresholds
from crac.model.features.columns import Ints
from crac.model.hardware import take, to_device, to_host
from crac.model.heads.heads import Heads

BLOCK = 256
RECENT = 512
MEMORY = 1536
_PER_ENTITY = 4


class AntecedentMemory:
    """One model's vectors and features of the mentions that are still within reach."""

    def __init__(self, heads: Heads, thresholds: Thresholds) -> None:
        self._heads, self._thresholds = heads, thresholds
        self._vectors: list[Tensor] = []
        self._rows: list[np.ndarray] = []

    @property
    def rows(self) -> np.ndarray:
        return np.concatenate(self._rows)

    def append(self, vectors: Tensor, rows: np.ndarray) -> None:
        self._vectors.append(vectors)
        self._rows.append(rows)

    def score_latest(self, n_latest: int) -> AntecedentScores:
        vectors, rows = torch.cat(self._vectors), self.rows
        links = self._heads.score_antecedents(vectors[None], [rows], len(rows) - n_latest)
        shortlist = to_host(links.shortlist[0])
        penalty = self._thresholds.doubt * np.log(rows["probability"])
        shift = penalty[-n_latest:, None] + penalty[shortlist] - self._thresholds.link
        logits = links.final[0] + to_device(shift, vectors.device)
        return AntecedentScores(rows["index"][shortlist], logits, self._heads.link_loss)

    def keep(self, kept: Ints) -> None:
        self._vectors, self._rows = [take(torch.cat(self._vectors), kept)], [self.rows[kept]]


class StreamingLinker:
    def __init__(self, memories: Sequence[AntecedentMemory], clustering: Clustering) -> None:
        self._memories, self._clustering = memories, clustering
        self._n_waiting = 0

    def add(self, mentions: Sequence[tuple[Tensor, np.ndarray]]) -> None:
        """Take the next mentions: from each model, `embed_mentions` and `describe_mentions`."""
        n_mentions = len(mentions[0][1])
        for first in range(0, n_mentions, BLOCK):
            for memory, (vectors, rows) in zip(self._memories, mentions, strict=True):
                memory.append(vectors[first : first + BLOCK], rows[first : first + BLOCK])
            self._n_waiting += min(BLOCK, n_mentions - first)
            if self._n_waiting >= BLOCK:
                self.flush()

    def flush(self) -> None:
        if not self._n_waiting:
            return
        rows = self._memories[0].rows
        scores = [memory.score_latest(self._n_waiting) for memory in self._memories]
        self._clustering.add(rows[-self._n_waiting :], scores)
        kept = np.concatenate([self._remembered(rows[:-RECENT]), np.arange(len(rows))[-RECENT:]])
        for memory in self._memories:
            memory.keep(kept)
        self._n_waiting = 0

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

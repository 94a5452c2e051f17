"""From a stream of mentions to entities, in time and memory that do not grow with what is past.

A mention is scored against the RECENT mentions before it and against a memory of older ones,
which keeps a few mentions of each entity. An entity thus stays reachable across a whole book.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from crac.model.config import Thresholds
from crac.model.features.columns import Ints
from crac.model.heads.linker import Linker

BLOCK = 256
RECENT = 512
MEMORY = 1536
_PER_ENTITY = 4
_NEGLIGIBLE = 1e-3


@dataclass(frozen=True)
class AntecedentScores:
    """One model's shortlist of antecedents for each of some mentions."""

    antecedents: Ints
    logits: Tensor
    """Less the model's link threshold, and its doubt of the two mentions."""
    softmax: bool


class Clustering:
    """Left-to-right decoding: each mention joins an earlier entity or starts one."""

    def __init__(self) -> None:
        self.entity_of: list[int] = []
        self.confidence: list[float] = []
        self.sizes: list[int] = []
        self.last_seen: list[int] = []
        self._open: list[tuple[int, int, int]] = []  # start, end and entity of unfinished mentions

    def add(self, rows: np.ndarray, opinions: Sequence[AntecedentScores]) -> None:
        """Take the next mentions. Several models' support for each entity is averaged."""
        votes = zip(*map(self._votes, opinions), strict=True)
        share = 1 / len(opinions)
        columns = (rows[key].tolist() for key in ("start", "end", "chance"))
        for start, end, p_mention, its in zip(*columns, votes, strict=True):
            support: dict[int, float] = defaultdict(float)
            p_none = bar = 0.0
            for own_support, own_none, own_bar in its:
                for entity, chance in own_support.items():
                    support[entity] += share * chance
                p_none, bar = p_none + share * own_none, bar + share * own_bar
            self._place(start, end, support, p_mention * p_none, bar)

    def _votes(self, opinion: AntecedentScores) -> Iterator[tuple[dict[int, float], float, float]]:
        """Per mention: each entity's support, the chance of none, and what a link must beat.

        Under a softmax, antecedents in one entity pool their probability against "none". Binary
        scores are independent, so there the best one alone decides. Lazy, since each vote needs
        the entities of the mentions before it.
        """
        logits, softmax = opinion.logits, opinion.softmax
        if softmax:
            shares = torch.cat([logits.new_zeros(len(logits), 1), logits], dim=1).softmax(dim=1)
            none, probabilities = shares[:, 0], shares[:, 1:]
        else:
            probabilities = logits.sigmoid()
            none = 1 - probabilities.amax(dim=1)
        for p_none, indexes, chances in zip(
            none.tolist(), opinion.antecedents.tolist(), probabilities.tolist(), strict=True
        ):
            support: dict[int, float] = defaultdict(float)
            for index, chance in zip(indexes, chances, strict=True):
                if chance > _NEGLIGIBLE:
                    entity = self.entity_of[index]
                    so_far = support[entity]
                    support[entity] = so_far + chance if softmax else max(so_far, chance)
            yield support, p_none, p_none if softmax else 0.5

    def _place(
        self, start: int, end: int, support: dict[int, float], p_new: float, bar: float
    ) -> None:
        self._open = [span for span in self._open if span[1] >= start]
        for other_start, other_end, entity in self._open:
            if other_start < start and other_end < end:  # mentions of one entity may not cross
                support.pop(entity, None)
        entity, chance = max(support.items(), key=lambda item: item[1], default=(-1, 0.0))
        if chance <= bar:
            entity, chance = len(self.sizes), p_new
            self.sizes.append(0)
            self.last_seen.append(0)
        self.sizes[entity] += 1
        self.last_seen[entity] = len(self.entity_of)
        self.entity_of.append(entity)
        self.confidence.append(min(chance, 1.0))
        self._open.append((start, end, entity))


class AntecedentMemory:
    """One model's linker, with its view of the mentions that are still within reach."""

    def __init__(self, linker: Linker, thresholds: Thresholds, *, softmax: bool) -> None:
        self._linker, self._thresholds, self._softmax = linker, thresholds, softmax
        self._vectors: list[Tensor] = []
        self._rows: list[np.ndarray] = []

    @property
    def rows(self) -> np.ndarray:
        return np.concatenate(self._rows)

    def append(self, vectors: Tensor, rows: np.ndarray) -> None:
        self._vectors.append(vectors)
        self._rows.append(rows)

    def opinion(self, n_latest: int) -> AntecedentScores:
        vectors, rows = torch.cat(self._vectors), self.rows
        links = self._linker.score(vectors, rows, n_latest)
        antecedents = rows["index"][links.shortlist.cpu().numpy()]
        doubts = self._thresholds.doubt * vectors.new_tensor(np.log(rows["chance"]))
        logits = links.final + doubts[-n_latest:, None] + doubts[links.shortlist]
        return AntecedentScores(antecedents, logits - self._thresholds.link, self._softmax)

    def keep(self, kept: Ints) -> None:
        self._vectors, self._rows = [torch.cat(self._vectors)[kept]], [self.rows[kept]]


class StreamingLinker:
    def __init__(self, voters: Sequence[AntecedentMemory], clustering: Clustering) -> None:
        self._voters, self._clustering = voters, clustering
        self._n_waiting = 0

    def add(self, views: Sequence[tuple[Tensor, np.ndarray]]) -> None:
        """Take the next mentions, as each voter's `represent` and `describe_mentions` give them."""
        n_mentions = len(views[0][1])
        for first in range(0, n_mentions, BLOCK):
            for voter, (vectors, rows) in zip(self._voters, views, strict=True):
                voter.append(vectors[first : first + BLOCK], rows[first : first + BLOCK])
            self._n_waiting += min(BLOCK, n_mentions - first)
            if self._n_waiting >= BLOCK:
                self.flush()

    def flush(self) -> None:
        if not self._n_waiting:
            return
        rows = self._voters[0].rows
        opinions = [voter.opinion(self._n_waiting) for voter in self._voters]
        self._clustering.add(rows[-self._n_waiting :], opinions)
        kept = np.concatenate([self._remembered(rows[:-RECENT]), np.arange(len(rows))[-RECENT:]])
        for voter in self._voters:
            voter.keep(kept)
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

"""From a stream of mentions to entities, at a cost per mention that does not grow.

A mention is scored against the RECENT mentions before it and against a memory of older ones,
which keeps a few mentions of each entity. An entity thus stays reachable across a whole book.
"""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
import torch
from torch import Tensor

from crac.inference.decoding.speakers import Role
from crac.model.config import Confidence, Thresholds
from crac.model.features.columns import Ints
from crac.model.hardware import take, to_device, to_host
from crac.model.heads.heads import Heads
from crac.model.link_losses.base import LinkLoss

BLOCK = 256
RECENT = 512
MEMORY = 1536
_PER_ENTITY = 4
_NEGLIGIBLE = 1e-3
_OVERRULES = 0.8  # the probability with which the model takes a `you` from its hearer


@dataclass(frozen=True)
class AntecedentScores:
    """One model's shortlist of antecedents for each of some mentions."""

    antecedents: Ints  # [n_anaphors, n_shortlisted]
    logits: Tensor  # [n_anaphors, n_shortlisted], after the model's thresholds
    link_loss: LinkLoss


class Clustering:
    """Left-to-right decoding: each mention joins an earlier entity or starts one."""

    def __init__(
        self, calibrations: Sequence[Confidence] = (Confidence(),), threshold: float | None = None
    ) -> None:
        """With a `threshold`, a mention joins its likeliest entity if it has that confidence."""
        self._calibrations, self._threshold = calibrations, threshold
        self.roles: deque[Role | None] = deque()
        """In a conversation, those of the mentions that are still to come."""
        self._participants: dict[str, int] = {}  # the entity of each
        self._taken: set[int] = set()
        self.entity_of: list[int] = []
        self.confidence: list[float] = []
        self.sizes: list[int] = []
        self.last_seen: list[int] = []
        self._open: list[tuple[int, int, int]] = []  # start, end and entity of unfinished mentions

    def add(self, rows: np.ndarray, scores: Sequence[AntecedentScores]) -> None:
        """Take the next mentions. Several models' probabilities of each entity are averaged."""
        by_mention = zip(*map(self._entity_probabilities, scores), strict=True)
        share = 1 / len(scores)
        columns = (rows[key].tolist() for key in ("start", "end", "probability"))
        for start, end, p_mention, by_model in zip(*columns, by_mention, strict=True):
            p_entities: dict[int, float] = defaultdict(float)
            p_none = to_beat = 0.0
            for model, (own_entities, own_none) in zip(scores, by_model, strict=True):
                for entity, probability in own_entities.items():
                    p_entities[entity] += share * probability
                p_none += share * own_none
                to_beat += share * model.link_loss.probability_to_beat(own_none)
            self._place(start, end, p_entities, p_mention * p_none, to_beat)

    def _entity_probabilities(
        self, scores: AntecedentScores
    ) -> Iterator[tuple[dict[int, float], float]]:
        """For each mention, the probability of each entity, and that of having no antecedent.

        It is lazy, since each mention needs the entities of the mentions before it.
        """
        none, candidates = scores.link_loss.probabilities(scores.logits)
        pool = scores.link_loss.pool
        for p_none, antecedents, probabilities in zip(
            none.tolist(), scores.antecedents.tolist(), candidates.tolist(), strict=True
        ):
            p_entities: dict[int, float] = defaultdict(float)
            for antecedent, probability in zip(antecedents, probabilities, strict=True):
                if probability > _NEGLIGIBLE:
                    entity = self.entity_of[antecedent]
                    p_entities[entity] = pool(p_entities[entity], probability)
            yield p_entities, p_none

    def _place(
        self, start: int, end: int, p_entities: dict[int, float], p_new: float, to_beat: float
    ) -> None:
        self._open = [span for span in self._open if span[1] >= start]
        # Mentions of one entity may not cross.
        crossed = {entity for first, last, entity in self._open if first < start and last < end}
        for entity in crossed:
            p_entities.pop(entity, None)
        role = self.roles.popleft() if self.roles else None
        if role is not None:
            before = sum(p_entities.values())
            role = self._constrain(role, p_entities, crossed)
            p_new = min(p_new + max(before - sum(p_entities.values()), 0), 1.0)
        entity, probability = max(p_entities.items(), key=lambda item: item[1], default=(-1, 0.0))
        confidence = fmean(own.join(min(probability, 1.0)) for own in self._calibrations)
        if self._threshold is not None:
            joins = confidence >= self._threshold
        else:
            joins = probability > to_beat or (role is not None and entity in self._taken)
        if entity < 0 or not joins:
            entity, confidence = len(self.sizes), fmean(c.start(p_new) for c in self._calibrations)
            self.sizes.append(0)
            self.last_seen.append(0)
        if role and role.participant and role.participant not in self._participants:
            self._participants[role.participant] = entity
            self._taken.add(entity)
        self.sizes[entity] += 1
        self.last_seen[entity] = len(self.entity_of)
        self.entity_of.append(entity)
        self.confidence.append(confidence)
        self._open.append((start, end, entity))

    def _constrain(
        self, role: Role, p_entities: dict[int, float], crossed: set[int]
    ) -> Role | None:
        """Leave only the entities that a mention in this role can join. None if it is overruled."""
        if role.participant is None:
            p_entities.pop(self._participants.get(role.speaker or "", -1), None)
            return None
        own = self._participants.get(role.participant)
        p_own = p_entities.get(own, 0.0) if own is not None else 0.0
        for entity in self._taken.intersection(p_entities):
            del p_entities[entity]
        if own is None:  # The model may know the participant already, by a description.
            return role
        if own in crossed or (not role.is_certain and max([0, *p_entities.values()]) > _OVERRULES):
            return None
        p_entities.clear()
        p_entities[own] = max(p_own, role.probability)
        return role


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

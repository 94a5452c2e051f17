"""From the scores of antecedents to entities, from left to right."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from torch import Tensor

from crac.inference.decoding.speakers import Role
from crac.model.config import Confidence
from crac.model.features.columns import Ints
from crac.model.link_losses.base import LinkLoss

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

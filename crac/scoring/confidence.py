"""How often the decisions that a model gave a confidence are right."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from crac.corpus.document import Document
from crac.scoring.alignment import align

_BINS = 10


class Decision(NamedTuple):
    joins: bool
    """Whether the mention joined an entity. If not, it started one."""
    confidence: float
    is_right: bool


def decisions(key: Document, response: Document, *, match: str = "head") -> list[Decision]:
    """One for each mention of the response that has a confidence.

    A mention that joins is right if the key has it in one entity with the mention before it. One
    that starts an entity is right if it does so in the key too.
    """
    alignment = align(key, response, match=match, singletons=True)
    in_key = alignment.response_to_key()
    firsts = {item.entity: index for index, item in reversed(list(enumerate(alignment.key)))}
    latest: dict[int, int | None] = {}  # for each entity, the key's entity of its last mention
    found = []
    for index, item in enumerate(alignment.response):
        own = in_key.get(index)
        entity = None if own is None else alignment.key[own].entity
        joins = item.entity in latest
        is_right = entity is not None and (
            latest[item.entity] == entity if joins else firsts[entity] == own
        )
        latest[item.entity] = entity
        if item.mention.confidence is not None:
            found.append(Decision(joins, item.mention.confidence, is_right))
    return found


def calibration_error(found: Sequence[Decision]) -> float:
    """The expected calibration error over ten equal bins, from 0 to 1."""
    _, confidence, is_right = np.array(found, dtype=float).T
    bins = np.minimum(confidence * _BINS, _BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, confidence - is_right)).sum() / len(found))

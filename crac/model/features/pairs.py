"""Features of mentions and of pairs of them that need no network, such as a pair's category."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from crac.model.features.columns import Col, Ints, is_pronoun
from crac.model.features.spans import Spans


class Category(IntEnum):
    """The experts of Petersen-Frey et al. 2025, sections 3.2 and 3.3."""

    PRON_PRON = 0
    ENT_PRON = 1
    MATCH = 2
    CONTAINS = 3
    OTHER = 4


_BAG = 8
_MODIFIERS = 4
_LONGEST_COMPARED = 24
_COPIED = (
    *(Col.FORM, Col.STEM, Col.SUFFIX, Col.LEMMA, Col.GENDER, Col.NUMBER, Col.PERSON),
    *(Col.SPEAKER, Col.QUOTED, Col.SENTENCE, Col.TURN, Col.RELATION),
)
MENTION_ROW = np.dtype(
    [
        *((name, np.int32) for name in ("index", "start", "end", "head", "parent", "grandparent")),
        *((column.name.lower(), np.int32) for column in _COPIED),
        ("text", np.int64),
        ("probability", np.float32),  # that it is a mention
        ("pronoun", np.bool_),
        ("bag", np.int32, _BAG),  # the stems of its first content words, padded with 0
        ("modifiers", np.int32, _MODIFIERS),  # the prefixes of its first other words, likewise
    ]
)
SENTENCE_EDGES = np.array([1, 2, 3, 4, 6, 9, 14, 22, 40, 80])


def describe_mentions(
    spans: Spans,
    columns: Ints,
    *,
    first_word: int,
    first_index: int,
    probabilities: np.ndarray | float = 1.0,
) -> np.ndarray:
    """A MENTION_ROW for each span; its word positions count from the document's start."""
    rows = np.zeros(len(spans), dtype=MENTION_ROW)
    heads = columns[spans.head]
    rows["index"] = first_index + np.arange(len(spans))
    rows["start"], rows["end"] = first_word + spans.start, first_word + spans.end
    rows["head"], rows["probability"] = first_word + spans.head, probabilities
    parent = spans.head + heads[:, Col.PARENT]
    grandparent = parent + columns[parent, Col.PARENT]
    rows["parent"] = np.where(parent != spans.head, first_word + parent, -1)
    rows["grandparent"] = np.where(grandparent != parent, first_word + grandparent, -1)
    for column in _COPIED:
        rows[column.name.lower()] = heads[:, column]
    # A preposition may be part of a pronoun's mention.
    rows["pronoun"] = is_pronoun(heads) & (spans.end - spans.start <= 1)

    places = spans.start[:, None] + np.arange(_LONGEST_COMPARED)  # [n_mentions, longest]
    inside = places <= spans.end[:, None]
    places = np.minimum(places, spans.end[:, None])
    rows["text"] = (columns[places, Col.FORM] * inside) @ (np.arange(_LONGEST_COMPARED) * 7919 + 1)
    content = inside & ((columns[places, Col.CONTENT] > 0) | (places == spans.head[:, None]))
    first = np.argsort(~content, axis=1, kind="stable")[:, :_BAG]
    rows["bag"] = np.take_along_axis(columns[places, Col.STEM] * content, first, axis=1)
    # A short first word is taken for an article, and so says nothing about which one is meant.
    others = inside & (places != spans.head[:, None]) & (columns[places, Col.SHAPE] > 1)
    others[:, 0] &= columns[spans.start, Col.CONTENT] > 0
    first = np.argsort(~others, axis=1, kind="stable")[:, :_MODIFIERS]
    rows["modifiers"] = np.take_along_axis(columns[places, Col.PREFIX] * others, first, axis=1)
    return rows


class Pairs:
    """A padded batch of lists of mentions, each from `first_anaphor` on against all in its list.

    Arrays of pairs are [batch, n_anaphors, n_mentions].
    """

    def __init__(self, mentions: Sequence[np.ndarray], first_anaphor: int = 0) -> None:
        shape = (len(mentions), max(map(len, mentions)))
        self.first_anaphor = first_anaphor
        self.mentions = np.zeros(shape, dtype=MENTION_ROW)
        self.bag_sizes = np.zeros(shape, dtype=np.int8)
        """How many different stems each mention's bag holds."""
        self.overlap = np.zeros((shape[0], shape[1] - first_anaphor, shape[1]), dtype=np.int8)
        """How many stems two bags share."""
        for example, rows in enumerate(mentions):
            (bags, holders), count = _bags(rows), len(rows)
            self.mentions[example, :count] = rows
            self.bag_sizes[example, :count] = np.count_nonzero(bags, axis=1)
            for stems in bags[first_anaphor:].T:
                self.overlap[example, : len(stems), :count] += holders[stems]
        mask = np.arange(shape[1]) < np.array([len(rows) for rows in mentions])[:, None]
        self.is_earlier = np.greater(*self._sides(self.mentions["index"]))
        self.is_earlier &= np.logical_and(*self._sides(mask))
        """Whether the mention comes before the anaphor, and neither is padding."""

        sizes, pronouns = self._sides(self.bag_sizes), self._sides(self.mentions["pronoun"])
        self.category = np.full(self.overlap.shape, Category.OTHER, dtype=np.int8)
        self.category[self.overlap == np.minimum(*sizes)] = Category.CONTAINS
        self.category[self.overlap == np.maximum(*sizes)] = Category.MATCH
        self.category[np.logical_or(*pronouns)] = Category.ENT_PRON
        self.category[np.logical_and(*pronouns)] = Category.PRON_PRON

    def sentence_bucket(self) -> Ints:
        buckets = np.digitize(np.arange(SENTENCE_EDGES[-1] + 1), SENTENCE_EDGES)
        return buckets.take(np.subtract(*self._sides(self.mentions["sentence"])), mode="clip")

    def same_head(self) -> np.ndarray:
        stems, lemmas = self._sides(self.mentions["stem"]), self._sides(self.mentions["lemma"])
        return np.equal(*stems) | (np.equal(*lemmas) & (lemmas[0] > 0))

    def _sides(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """[batch, n_mentions], as the anaphors' and the antecedents' side of an array of pairs."""
        values = np.ascontiguousarray(values)
        return values[:, self.first_anaphor :, None], values[:, None]


def _bags(mentions: np.ndarray) -> tuple[Ints, np.ndarray]:
    """Each bag's different stems, numbered from 1, and [1 + n_stems, n_mentions]: who holds each.

    The number 0 is padding, which no mention holds.
    """
    bags = np.sort(mentions["bag"], axis=1)
    bags[:, 1:] *= bags[:, 1:] != bags[:, :-1]
    stems = np.union1d(bags, [0])
    bags = np.searchsorted(stems, bags)
    holders = np.zeros((len(stems), len(mentions)), dtype=np.int8)
    holders[bags, np.arange(len(bags))[:, None]] = bags > 0
    return bags, holders

"""What can be said of two mentions without a network: their category, distance and agreement."""

from enum import IntEnum

import numpy as np
from scipy.sparse import csr_array

from crac.model.features.columns import RELATIONS, Col, Ints, is_pronoun
from crac.model.heads.extractor import Spans


class Category(IntEnum):
    """The experts of Petersen-Frey et al. 2025, sections 3.2 and 3.3."""

    PRON_PRON = 0
    ENT_PRON = 1
    MATCH = 2
    CONTAINS = 3
    OTHER = 4


_BAG = 8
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
        ("chance", np.float32),  # that it is a mention
        ("pronoun", np.bool_),
        ("bag", np.int32, _BAG),  # the stems of its first content words, padded with 0
    ]
)
MENTION_EDGES = np.array([2, 3, 4, 5, 7, 10, 15, 22, 32, 64, 128, 256])
SENTENCE_EDGES = np.array([1, 2, 3, 4, 6, 9, 14, 22, 40, 80])
_WORD_EDGES = np.array([1, 2, 3, 5, 9, 17])
_TURN_EDGES = np.array([1, 2, 3])
N_PAIR_FACTS = 65


def describe_mentions(
    spans: Spans,
    columns: Ints,
    *,
    first_word: int,
    first_index: int,
    chances: np.ndarray | float = 1.0,
) -> np.ndarray:
    """A MENTION_ROW for each span; its word positions count from the document's start."""
    rows = np.zeros(len(spans), dtype=MENTION_ROW)
    heads = columns[spans.head]
    rows["index"] = first_index + np.arange(len(spans))
    rows["start"], rows["end"] = first_word + spans.start, first_word + spans.end
    rows["head"], rows["chance"] = first_word + spans.head, chances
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
    return rows


class Pairs:
    """The last `n_anaphors` mentions, each against all of `mentions`."""

    def __init__(self, mentions: np.ndarray, n_anaphors: int) -> None:
        self._mentions = mentions
        self._anaphors = anaphors = mentions[len(mentions) - n_anaphors :, None]
        row, slot = np.nonzero(mentions["bag"])
        stems, stem = np.unique(mentions["bag"][row, slot], return_inverse=True)
        bags = csr_array((np.ones(len(row), bool), (row, stem)), (len(mentions), len(stems)))
        bags = bags.astype(np.int8)
        self._sizes = sizes = np.diff(bags.indptr).astype(np.int8)
        self._overlap = (bags[len(mentions) - n_anaphors :] @ bags.T).toarray()

        own_sizes = sizes[len(mentions) - n_anaphors :, None]
        category = np.full(self._overlap.shape, Category.OTHER, dtype=np.int8)
        category[self._overlap == np.minimum(own_sizes, sizes)] = Category.CONTAINS
        category[self._overlap == np.maximum(own_sizes, sizes)] = Category.MATCH
        category[anaphors["pronoun"] | mentions["pronoun"]] = Category.ENT_PRON
        category[anaphors["pronoun"] & mentions["pronoun"]] = Category.PRON_PRON
        self.category = category  # [n_anaphors, n_mentions]
        self.is_earlier = mentions["index"] < anaphors["index"]

    def sentence_bucket(self) -> Ints:
        buckets = np.digitize(np.arange(SENTENCE_EDGES[-1] + 1), SENTENCE_EDGES)
        return buckets.take(self._anaphors["sentence"] - self._mentions["sentence"], mode="clip")

    def same_head(self) -> np.ndarray:
        a, b = self._anaphors, self._mentions
        return (a["stem"] == b["stem"]) | ((a["lemma"] == b["lemma"]) & (a["lemma"] > 0))

    def facts(self, shortlist: Ints) -> np.ndarray:
        """[n_anaphors, n_shortlisted, N_PAIR_FACTS] of yes and no.

        A distance is a run of "at least this far", so one beyond any seen in training counts as
        the farthest seen.
        """
        a, b = self._anaphors, self._mentions[shortlist]
        overlap = np.take_along_axis(self._overlap, shortlist, axis=1)
        facts = [a[key] == b[key] for key in ("text", "form", "stem", "suffix", "quoted", "head")]
        for key in ("lemma", "gender", "number", "person", "speaker", "relation"):
            known = (a[key] > 0) & (b[key] > 0)
            facts += [known & (a[key] == b[key]), known & (a[key] != b[key])]
        facts += [
            overlap >= 1,
            overlap >= 2,
            overlap == self._sizes[shortlist],
            (b["bag"] == a["stem"][..., None]).any(axis=2),
            (a["bag"] == b["stem"][..., None]).any(axis=2),
            a["start"] <= b["end"],
            a["parent"] == b["head"],
            (a["parent"] == b["head"]) & (a["relation"] == RELATIONS["appos"]),
            b["parent"] == a["head"],
            a["grandparent"] == b["head"],
            (a["parent"] >= 0) & (a["parent"] == b["parent"]),
        ]
        runs = [
            np.take_along_axis(self.category, shortlist, axis=1)[..., None] == list(Category),
            (a["index"] - b["index"])[..., None] >= MENTION_EDGES,
            (a["sentence"] - b["sentence"])[..., None] >= SENTENCE_EDGES,
            (a["start"] - b["end"])[..., None] > _WORD_EDGES,
            (a["turn"] - b["turn"])[..., None] >= _TURN_EDGES,
        ]
        return np.concatenate([np.stack(facts, axis=2), *runs], axis=2)

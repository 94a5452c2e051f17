"""The size and make-up of a corpus, as in Tables 7 and 8 of Anikina et al. (2023)."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from typing import Any

from crac.corpus.document import Document

Histogram = Counter[int]


@dataclass
class Statistics:
    """Counts that add up over files."""

    documents: int = 0
    sentences: int = 0
    words: int = 0
    """Overt words: neither empty nodes nor multiword-token lines."""
    empty_nodes: int = 0
    entities: int = 0
    singletons: int = 0
    mentions: int = 0
    zeros: int = 0
    """Mentions whose head is an empty node."""
    sentence_lengths: Histogram = field(default_factory=Counter)
    """Of the sentences in which a mention starts, as in the paper. With empty nodes."""
    mentions_per_sentence: Histogram = field(default_factory=Counter)
    """Continuous mentions in those same sentences."""
    mention_lengths: Histogram = field(default_factory=Counter)
    """Of the continuous mentions."""

    def __add__(self, other: "Statistics") -> "Statistics":
        return Statistics(*(getattr(self, f.name) + getattr(other, f.name) for f in fields(self)))

    def to_dict(self) -> dict[str, Any]:
        """Shares are in percent. What has nothing to be taken over is None."""
        continuous = self.mention_lengths.total()
        return {
            "documents": self.documents,
            "sentences": self.sentences,
            "words": self.words,
            "empty_nodes": self.empty_nodes,
            "entities": self.entities,
            "mentions": self.mentions,
            "continuous_mentions": continuous,
            "discontinuous_mentions": self.mentions - continuous,
            "singletons": self.singletons,
            "zeros": self.zeros,
            "singleton_share": 100 * self.singletons / self.entities if self.entities else None,
            "zero_share": 100 * self.zeros / self.mentions if self.mentions else None,
            "sentence_length": _summary(self.sentence_lengths),
            "mentions_per_sentence": _summary(self.mentions_per_sentence),
            "mention_length": _summary(self.mention_lengths),
        }


def statistics(documents: Iterable[Document]) -> Statistics:
    total = Statistics()
    for document in documents:
        _count(document, total)
    return total


def _count(document: Document, total: Statistics) -> None:
    mentions = [mention for entity in document.entities for mention in entity.mentions]
    n_empty = sum(word.is_empty for word in document.words)
    total.documents += 1
    total.sentences += len(document.sentences)
    total.words += len(document.words) - n_empty
    total.empty_nodes += n_empty
    total.entities += len(document.entities)
    total.singletons += sum(len(entity.mentions) == 1 for entity in document.entities)
    total.mentions += len(mentions)
    total.zeros += sum(document.words[mention.head].is_empty for mention in mentions)

    continuous = [m for m in mentions if len(m.words) == m.end - m.start]
    total.mention_lengths.update(len(mention.words) for mention in continuous)
    starts, continuous_at = {m.start for m in mentions}, Counter(m.start for m in continuous)
    for sentence in document.sentences:
        if here := starts.intersection(range(sentence.start, sentence.end)):
            total.sentence_lengths[sentence.end - sentence.start] += 1
            total.mentions_per_sentence[sum(continuous_at[word] for word in here)] += 1


def _summary(histogram: Histogram) -> dict[str, float | None]:
    if not histogram:
        return {"max": None, "min": None, "mean": None}
    mean = sum(value * n for value, n in histogram.items()) / histogram.total()
    return {"max": max(histogram), "min": min(histogram), "mean": mean}

"""Scoring a response against a key, as the CorefUD scorer 1.2 does."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self

from crac.corpus.document import Document
from crac.scoring import metrics
from crac.scoring.alignment import Alignment, align
from crac.scoring.collisions import official_counterparts
from crac.scoring.correspondence import check_same_documents, check_same_words

METRICS = ("muc", "bcub", "ceafe", "lea", "mentions")
CONLL_METRICS = METRICS[:3]


@dataclass(frozen=True, slots=True)
class Score:
    """In percent."""

    recall: float
    precision: float
    f1: float

    @classmethod
    def of(cls, recalled: float, in_key: float, correct: float, in_response: float) -> Self:
        recall, precision = 100 * _ratio(recalled, in_key), 100 * _ratio(correct, in_response)
        return cls(recall, precision, _ratio(2 * recall * precision, recall + precision))


@dataclass(frozen=True, slots=True)
class Scores:
    muc: Score
    bcub: Score
    ceafe: Score
    lea: Score
    mentions: Score

    @property
    def conll(self) -> float:
        return (self.muc.f1 + self.bcub.f1 + self.ceafe.f1) / 3

    def to_dict(self) -> dict[str, Any]:
        return {"conll": self.conll, **asdict(self)}


@dataclass(frozen=True, slots=True)
class Counts:
    """What adds up over documents: `sum(counts, Counts()).scores()`."""

    values: tuple[float, ...] = (0.0,) * (4 * len(METRICS))
    """For each of METRICS: the numerator and denominator of recall, then of precision."""

    @classmethod
    def of(cls, alignment: Alignment, *, collisions: bool = True) -> Self:
        """With `collisions`, the IDs of zeros collide as they do in the official scorer."""
        counterparts = official_counterparts(alignment) if collisions else alignment.counterparts()
        sides = metrics.overlaps(alignment, counterparts)
        fractions = [
            *map(metrics.muc_recall, sides),
            *map(metrics.bcub_recall, sides),
            *metrics.ceafe(alignment, counterparts, sides[0]),
            *map(metrics.lea_recall, sides),
            *metrics.mention_detection(alignment),
        ]
        return cls(tuple(value for fraction in fractions for value in fraction))

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(tuple(a + b for a, b in zip(self.values, other.values, strict=True)))

    def __radd__(self, zero: int) -> "Counts":
        """Lets `sum` start from its default."""
        return self if zero == 0 else NotImplemented

    def scores(self) -> Scores:
        return Scores(*(Score.of(*self.values[4 * i : 4 * i + 4]) for i in range(len(METRICS))))


def document_counts(
    key: Document, response: Document, *, match: str = "head", singletons: bool = False
) -> Counts:
    """Fastest for a response made by `key.with_entities`, whose words need no comparing."""
    check_same_words(key, response, "response")
    return Counts.of(align(key, response, match=match, singletons=singletons))


def counts_by_document(
    key: Sequence[Document],
    response: Sequence[Document],
    *,
    match: str = "head",
    singletons: bool = False,
    source: object = "response",
) -> list[Counts]:
    """`source` names the response in the InputError raised if its text is not the key's."""
    check_same_documents(key, response, source)
    return [
        Counts.of(align(*pair, match=match, singletons=singletons))
        for pair in zip(key, response, strict=True)
    ]


def score_documents(
    key: Sequence[Document],
    response: Sequence[Document],
    *,
    match: str = "head",
    singletons: bool = False,
    source: object = "response",
) -> Scores:
    counts = counts_by_document(key, response, match=match, singletons=singletons, source=source)
    return sum(counts, Counts()).scores()


def mean_conll(scores: Iterable[Scores]) -> float:
    """The shared task's ranking: every treebank weighs the same."""
    values = [item.conll for item in scores]
    return _ratio(sum(values), len(values))


def summary(scores: Mapping[str, Scores]) -> dict[str, Any]:
    """The mean and each treebank's scores, ready for JSON."""
    treebanks = {name: item.to_dict() for name, item in scores.items()}
    return {"conll": mean_conll(scores.values()), "treebanks": treebanks}


def _ratio(numerator: float, denominator: float) -> float:
    return numerator / denominator if denominator else 0.0

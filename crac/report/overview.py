"""The figures that the page gives for a treebank."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from crac.report.drawing import Drawing, draw_pair
from crac.report.zero_results import ZeroResult, zero_result
from crac.scoring.bootstrap import Interval, interval
from crac.scoring.inputs import Treebank
from crac.scoring.links import Link, LinkAccuracy, by_category, by_distance, find_links
from crac.scoring.scorer import Counts, Scores


@dataclass(frozen=True, slots=True)
class DocumentResult:
    id: str
    n_words: int
    scores: Scores
    errors: Counter[str]
    html: str


@dataclass(frozen=True, slots=True)
class TreebankResult:
    name: str
    scores: Scores
    conll: Interval
    documents: list[DocumentResult]
    errors: Counter[str]
    links_by_distance: dict[str, LinkAccuracy]
    links_by_category: dict[str, LinkAccuracy]
    zeros: ZeroResult | None


def analyse(treebank: Treebank, render: Callable[[Drawing], str]) -> TreebankResult:
    """Each drawing is rendered at once, so that only its HTML stays in memory."""
    documents, counts = [], []
    links: list[Link] = []
    pairs = zip(treebank.key, treebank.responses[0], treebank.alignments(), strict=True)
    for key, response, alignment in pairs:
        counts.append(Counts.of(alignment))
        links += find_links(key, response, alignment)
        drawing = draw_pair(key, response, alignment, treebank.match)
        n_words = sum(not word.is_empty for word in key.words)
        scores, errors = counts[-1].scores(), drawing.error_counts()
        documents.append(DocumentResult(key.id, n_words, scores, errors, render(drawing)))
    return TreebankResult(
        treebank.name,
        sum(counts, Counts()).scores(),
        interval(counts),
        documents,
        sum((document.errors for document in documents), Counter()),
        by_distance(links),
        by_category(links),
        zero_result(treebank),
    )

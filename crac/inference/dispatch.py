"""Predicting a stream of documents that take different routes through the model."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from crac.corpus.document import Document
from crac.errors import CracError
from crac.inference.routing import Route

if TYPE_CHECKING:
    from crac.inference.predictor import Predictor

_MOST_BATCHES_AHEAD = 8
_MOST_DOCUMENTS_AHEAD = 2048


@dataclass(frozen=True, slots=True)
class Job:
    document: Document
    route: Route
    zeros: bool = False

    @property
    def kind(self) -> tuple[object, ...]:
        """Jobs of one kind can share a batch."""
        return self.zeros, *(route.treebank for route in (self.route, *self.route.others))


def router(predictor: "Predictor") -> Callable[[str | None, str | None], Route]:
    """From a treebank, or else a language, to its route. It chooses each only once."""
    routes: dict[tuple[str | None, str | None], Route] = {}

    def route(treebank: str | None, language: str | None) -> Route:
        key = treebank, None if treebank else language
        if key not in routes:
            routes[key] = predictor.route(treebank=key[0], language=key[1])
        return routes[key]

    return route


def predict_jobs(
    predictor: "Predictor", jobs: Iterable[Job], **options: Any
) -> Iterator[tuple[Document, Route]]:
    """As `Predictor.predict`, whose options it takes: lazily and in order.

    Switching treebank takes time, so documents are grouped by it, within what is read ahead.
    """
    for window in _windows(jobs, predictor.words_ahead):
        groups: dict[tuple[object, ...], list[Job]] = {}
        for job in window:
            groups.setdefault(job.kind, []).append(job)
        results = {
            kind: predictor.predict(
                [job.document for job in group], group[0].route, zeros=group[0].zeros, **options
            )
            for kind, group in groups.items()
        }
        for job in window:
            yield next(results[job.kind]), job.route


def _windows(jobs: Iterable[Job], batch_words: int) -> Iterator[list[Job]]:
    """About a batch for each kind in it. A faulty document's error waits for those before it."""
    window: list[Job] = []
    kinds, n_words = set(), 0
    try:
        for job in jobs:
            window.append(job)
            kinds.add(job.kind)
            n_words += len(job.document.words)
            is_full = n_words >= batch_words * min(len(kinds), _MOST_BATCHES_AHEAD)
            if is_full or len(window) >= _MOST_DOCUMENTS_AHEAD:
                yield window
                window, kinds, n_words = [], set(), 0
    except (CracError, TypeError):
        yield window
        raise
    yield window

"""Predicting for the files that a command was given."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice
from typing import TYPE_CHECKING

from crac.corpus.document import Document
from crac.corpus.files.inputs import Input
from crac.corpus.files.outputs import Plan, render
from crac.corpus.formats import conllu
from crac.corpus.formats.table import FORMATS, format_documents
from crac.errors import InputError
from crac.inference.api.rewriting import replace_pronouns
from crac.inference.zeros import should_predict_zeros

if TYPE_CHECKING:
    from crac.inference.predictor import Predictor

logger = logging.getLogger(__name__)


def check_mentions(inputs: Sequence[Input]) -> None:
    for input in inputs:
        if not any(document.entities for document in input.documents):
            raise InputError(input.source, None, "has no mentions for --given-mentions to cluster")


def predict_inputs(
    predictor: "Predictor",
    inputs: Sequence[Input],
    *,
    singletons: bool,
    given_mentions: bool,
    zeros: str,
    on_words: Callable[[int], None],
) -> Iterator[list[Document]]:
    """Yield each input's documents. Neighbouring files of one treebank share their batches."""
    decided = [
        (
            input,
            should_predict_zeros(
                zeros,
                predictor,
                input.documents,
                name=input.place,
                treebank=input.treebank,
                is_conllu=input.format == conllu.FORMAT.name,
                given_mentions=given_mentions,
            ),
        )
        for input in inputs
    ]
    groups = []
    for key, pairs in groupby(decided, lambda pair: (pair[0].treebank, pair[0].language, pair[1])):
        treebank, language, finds_zeros = key
        route = predictor.route(treebank=treebank, language=None if treebank else language)
        groups.append(([input for input, _ in pairs], route, finds_zeros))
    for group, route, finds_zeros in groups:
        others = f" and {len(group) - 1} more" if len(group) > 1 else ""
        logger.info("%s%s: %s", group[0].place, others, route.describe())
        predicted = predictor.predict(
            (document for input in group for document in input.documents),
            route,
            singletons=singletons,
            given_mentions=given_mentions,
            zeros=finds_zeros,
            on_words=on_words,
        )
        for input in group:
            yield list(islice(predicted, len(input.documents)))


def render_predictions(
    inputs: Sequence[Input],
    results: Iterable[list[Document]],
    plan: Plan,
    pronouns: frozenset[str],
    *,
    singletons: bool,
) -> Iterator[str]:
    """Each input's output. Plain text shows the result by having its pronouns replaced."""
    for input, documents, format in zip(inputs, results, plan.formats, strict=True):
        if FORMATS[format].is_annotated:
            yield render(input, documents, format, singletons=singletons)
        else:
            resolved = [
                replace(d, text=replace_pronouns(d, language=input.language, pronouns=pronouns))
                for d in documents
            ]
            yield format_documents(resolved, format)

"""Scoring a model on dev data."""

from collections.abc import Iterator, Mapping

import torch

from crac.corpus.document import Document
from crac.corpus.zeros import without_empty_nodes
from crac.inference.decoding.decoder import DocumentDecoder, ModelInputs
from crac.inference.decoding.proposals import Proposal
from crac.model.config import Thresholds
from crac.model.features.windows import Segment
from crac.model.model import Model
from crac.scoring.scorer import Counts, document_counts
from crac.training.context import RunContext
from crac.training.data.corpus import Corpus
from crac.training.data.encodings import Encodings
from crac.training.engine.distributed import Distributed


def evaluate(
    model: Model,
    encodings: Encodings,
    corpus: Corpus,
    thresholds: Thresholds,
    distributed: Distributed,
    *,
    max_words: int | None = None,
    as_treebank: str | None = None,
    proposals: Mapping[Segment, Proposal] | None = None,
) -> list[Counts]:
    """Counts for each dev document, or for the first few; the processes share the work."""
    pairs = predict_dev(
        model,
        encodings,
        corpus.first_of_dev(max_words),
        thresholds,
        distributed,
        as_treebank=as_treebank,
        proposals=proposals,
    )
    return distributed.gather([document_counts(*pair, match=corpus.match) for pair in pairs])


@torch.no_grad()
def predict_dev(
    model: Model,
    encodings: Encodings,
    corpus: Corpus,
    thresholds: Thresholds,
    distributed: Distributed,
    *,
    as_treebank: str | None = None,
    proposals: Mapping[Segment, Proposal] | None = None,
) -> Iterator[tuple[Document, Document]]:
    """The key and the response of each dev document in this process's share."""
    row = model.treebank_row(corpus.name if as_treebank is None else as_treebank)
    for key, features in corpus.dev[distributed.rank :: distributed.size]:
        document = without_empty_nodes(key) if corpus.predicts_zeros else key
        decoder = DocumentDecoder(
            document,
            [ModelInputs(features, model.heads, row, thresholds)],
            zeros=corpus.predicts_zeros,
        )
        for segment in features.segments:
            decoder.decode(segment, encodings([segment]), proposals[segment] if proposals else None)
        yield key, decoder.finish()


def conll(counts: list[Counts]) -> float:
    return sum(counts, Counts()).scores().conll


def early_stopping_score(
    context: RunContext, model: Model, encodings: Encodings, thresholds: Thresholds, corpus: Corpus
) -> float:
    """CoNLL F1 on the first `data.dev_words` of the dev set."""
    words, distributed = context.recipe.data.dev_words, context.distributed
    corpus = context.for_scoring(corpus.first_of_dev(words), model)
    return conll(evaluate(model, encodings, corpus, thresholds, distributed))

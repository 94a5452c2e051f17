"""Scoring ways to serve a treebank on its training documents, which they have not yet seen."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import sqrt
from pathlib import Path

from crac.corpus.document import Document
from crac.corpus.files.treebanks import read_all
from crac.model.hardware import floating
from crac.model.model import Model
from crac.model.storage import Specialisation
from crac.scoring.scorer import Counts
from crac.training.context import RunContext
from crac.training.data.corpus import Corpus
from crac.training.evaluation import evaluate

_SHORTEST_CUT = 1000
_NOISE = 30  # points of CoNLL F1, times the square root of the number of mentions


@dataclass(frozen=True)
class Served:
    """A specialisation, and the treebank whose row of the heads' embeddings goes with it."""

    specialisation: Specialisation
    treebank: str | None


def as_dev(context: RunContext, model: Model, corpus: Corpus, max_words: int) -> Corpus:
    """The corpus with its training documents as dev set. Long ones are cut, to save time."""
    documents = read_all(context.files[corpus.name].train)
    limit = max(max_words // len(corpus.train), _SHORTEST_CUT)
    keys = [_beginning(documents[position], limit) for position in corpus.positions]
    return replace(corpus, dev=[(key, model.featurise(key)) for key in keys])


def try_out(
    context: RunContext, shared: Path, served: Served, corpus: Corpus, links: Sequence[float] = (0,)
) -> list[list[Counts]]:
    """The counts on the corpus's dev set, with each of `links` added to the link threshold."""
    model, distributed = context.load_model(shared), context.distributed
    model.specialise(corpus.name, served.specialisation)
    encodings = context.encodings(model.encoder, dtype=floating(distributed.dtype))
    own = served.specialisation.thresholds or model.config.thresholds
    return [
        evaluate(
            model,
            encodings,
            corpus,
            own.model_copy(update={"link": own.link + link}),
            distributed,
            as_treebank=served.treebank or "",
        )
        for link in links
    ]


def noise(corpus: Corpus) -> float:
    """About how far two equally good models' scores on its dev set lie apart."""
    return _NOISE / sqrt(1 + sum(len(key.mentions) for key, _ in corpus.dev))


def _beginning(document: Document, max_words: int) -> Document:
    """Its first sentences that reach so many words."""
    sentences = tuple(s for s in document.sentences if s.start < max_words)
    end = sentences[-1].end
    entities = (
        replace(entity, mentions=tuple(m for m in entity.mentions if m.end <= end))
        for entity in document.entities
    )
    kept = tuple(entity for entity in entities if entity.mentions)
    return replace(document, words=document.words[:end], sentences=sentences, entities=kept)

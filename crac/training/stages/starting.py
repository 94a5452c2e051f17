"""Where a new treebank's fine-tuning starts: whatever the model has that serves it best."""

import logging
from collections import Counter
from dataclasses import replace
from pathlib import Path

from crac.model import mixing
from crac.model.hardware import floating
from crac.model.model import Model
from crac.model.storage import Specialisation, treebank_folders
from crac.training.context import RunContext
from crac.training.data.corpus import Corpus
from crac.training.evaluation import conll, evaluate
from crac.training.trials import Served, as_dev, noise, try_out

logger = logging.getLogger(__name__)

_WORDS = 2500
_FINALISTS = 3
_FEWEST_ENTITIES = 10
_RARE_SINGLETONS = 0.03


def choose_start(context: RunContext, name: str, shared: Path, usual: str | None) -> Specialisation:
    """The joint model, a treebank, or the mean of the best three treebanks.

    `usual` would serve the treebank without fine-tuning. Another must beat it by more than noise.
    """
    model = context.load_model(shared)
    corpus = as_dev(context, model, context.corpus(name, model), _WORDS).first_of_dev(_WORDS)
    folders = treebank_folders(shared)
    sources: dict[str | None, Specialisation] = {
        source: Specialisation.read(folders[source]) if source in folders else Specialisation()
        for source in sorted({*folders, *model.vocabulary.treebanks})
    } | {None: Specialisation()}
    best = _by_heads_alone(context, model, corpus, sources)[:_FINALISTS]
    starts = {
        source or "the joint model": mixing.borrow(model.shared, sources[source], source)
        for source in [usual, *best]
    }
    adapted = {source: starts[source] for source in best if source and starts[source].layout}
    if len(adapted) > 1 and mixing.can_average(parts := list(adapted.values())):
        mean = mixing.average(model.shared, parts, [1.0] * len(parts))
        starts[f"the mean of {', '.join(adapted)}"] = mean
    scores = {
        label: conll(try_out(context, shared, Served(start, None), corpus)[0])
        for label, start in starts.items()
    }
    first = next(iter(starts))
    chosen = max(scores, key=lambda label: scores[label] + noise(corpus) * (label == first))
    logger.debug("%s: CoNLL F1 of each start: %s", name, scores)
    logger.info("%s starts from %s", name, chosen)
    thresholds = starts[chosen].thresholds or model.config.thresholds
    habits = {"singletons": _marks_singletons(corpus)}
    return replace(starts[chosen], thresholds=thresholds.model_copy(update=habits))


def _by_heads_alone(
    context: RunContext, model: Model, corpus: Corpus, sources: dict[str | None, Specialisation]
) -> list[str | None]:
    """The sources, the best first. Without their adapters, the text is encoded only once."""
    encodings = context.encodings(model.encoder, dtype=floating(context.distributed.dtype))

    def score(source: str | None) -> float:
        model.specialise("", Specialisation(heads=sources[source].heads))
        own = sources[source].thresholds or model.config.thresholds
        return conll(
            evaluate(model, encodings, corpus, own, context.distributed, as_treebank=source or "")
        )

    return sorted(sources, key=score, reverse=True)


def _marks_singletons(corpus: Corpus) -> bool:
    sizes = [n for d in corpus.train for n in Counter(d.mentions[:, 3].tolist()).values()]
    return len(sizes) < _FEWEST_ENTITIES or sizes.count(1) > _RARE_SINGLETONS * len(sizes)

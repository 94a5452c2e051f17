"""Fine-tuning on a treebank that is too small to spare a dev set.

Cross-validation chooses how much of the change in the weights is kept, and the link threshold.
Then the model is trained on all the documents.
"""

import logging
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from crac.model import mixing
from crac.model.storage import Shared, Specialisation
from crac.scoring.scorer import Counts
from crac.training import run
from crac.training.context import RunContext
from crac.training.data.corpus import Corpus
from crac.training.evaluation import conll
from crac.training.recipe import Recipe
from crac.training.stages.specialising import train_treebank
from crac.training.trials import Served, as_dev, noise, try_out

logger = logging.getLogger(__name__)

_WORDS = 6000
_SHARES = (0.5, 1.0)
_LINKS = (-2.0, -1.0, 0.0, 1.0)
# A model that has learned a few documents by heart is too sure that other mentions are new.
_EXPECTED = (1.0, -0.5)

_Choice = tuple[float, float]  # the share of the change that is kept, and the threshold's shift


def train_on_little(
    context: RunContext,
    name: str,
    shared: Path,
    start: Specialisation,
    before: Served,
    group: dict[str, float],
) -> Specialisation:
    """`before` serves the treebank without fine-tuning; the estimate is compared with it."""
    model = context.load_model(shared)
    corpus = as_dev(context, model, context.corpus(name, model), _WORDS)
    recipe = _with_more_epochs(context.recipe, corpus.n_words)
    trainer = _Trainer(context, recipe, corpus, shared, model.shared, start, group)
    choice = _EXPECTED
    if len(corpus.train) > 1:
        held_out = trainer.cross_validate()
        margin = noise(corpus)
        choice = max(held_out, key=lambda own: conll(held_out[own]) - margin * _surprise(own))
        scores = {own: round(conll(counts), 1) for own, counts in held_out.items()}
        logger.debug("%s: CoNLL F1 by the share kept and the threshold's shift: %s", name, scores)
        (untuned,) = try_out(context, shared, before, corpus)
        if context.distributed.is_main_process:
            run.add_scores(
                context.folder,
                name,
                corpus.match,
                held_out[choice],
                before=[counts.values for counts in untuned],
                estimate="cross-validation",
            )
    share, shift = choice
    logger.info("%s: keeping %d%% of what all its documents teach", name, 100 * share)
    tuned = trainer.train(list(range(len(corpus.train))), context.folder) if share else start
    own = start.thresholds or model.config.thresholds
    thresholds = own.model_copy(update={"link": own.link + shift})
    return replace(
        trainer.blend(tuned, share or 1), thresholds=thresholds, zeros=corpus.marks_zeros
    )


def _surprise(choice: _Choice) -> float:
    """How many times the noise a choice must gain, to be preferred to the expected one."""
    return (_EXPECTED[0] - choice[0]) + abs(choice[1] - _EXPECTED[1])


def _with_more_epochs(recipe: Recipe, n_words: int) -> Recipe:
    settings = recipe.few_shot
    epochs = max(recipe.adapt.epochs, min(settings.words_seen // n_words, settings.max_epochs))
    adapt = recipe.adapt.model_copy(update={"epochs": epochs})
    return recipe.model_copy(update={"adapt": adapt})


class _Trainer:
    def __init__(
        self,
        context: RunContext,
        recipe: Recipe,
        corpus: Corpus,
        folder: Path,
        shared: Shared,
        start: Specialisation,
        group: dict[str, float],
    ) -> None:
        self._context, self._recipe, self._corpus, self._group = context, recipe, corpus, group
        self._folder, self._shared, self._start = folder, shared, start

    def cross_validate(self) -> dict[_Choice, list[Counts]]:
        """For each choice, the counts of each document under the model that did not see it."""
        context, corpus = self._context, self._corpus
        numbers = range(len(corpus.train))
        n_folds = min(self._recipe.few_shot.folds, len(numbers))
        results: dict[_Choice, dict[int, Counts]] = defaultdict(dict)

        def score(specialisation: Specialisation, share: float, held_out: range) -> None:
            served = Served(specialisation, corpus.name)
            part = replace(corpus, dev=[corpus.dev[number] for number in held_out])
            by_link = try_out(context, self._folder, served, part, _LINKS)
            # Several processes return their documents one process after another.
            size = context.distributed.size
            order = [number for rank in range(size) for number in held_out[rank::size]]
            for link, counts in zip(_LINKS, by_link, strict=True):
                results[share, link].update(zip(order, counts, strict=True))

        score(self._start, 0.0, numbers)
        for fold in range(n_folds):
            logger.info("%s: fold %d of %d", corpus.name, fold + 1, n_folds)
            held_out = numbers[fold::n_folds]
            scratch = context.folder / "checkpoints" / f"{corpus.name}-fold-{fold}"
            tuned = self.train([number for number in numbers if number not in held_out], scratch)
            for share in _SHARES:
                score(self.blend(tuned, share), share, held_out)
        order = list(results[0.0, 0.0])
        return {choice: [own[number] for number in order] for choice, own in results.items()}

    def train(self, numbers: list[int], folder: Path) -> Specialisation:
        corpus = replace(self._corpus, train=[self._corpus.train[n] for n in numbers], dev=[])
        context, result = self._context.with_corpus(corpus, self._recipe, folder), self._start
        for stage in ("adapt", "tune"):
            if stage in self._recipe.stages:
                result = train_treebank(
                    context, stage, corpus.name, self._folder, result, self._group
                )
        return result

    def blend(self, tuned: Specialisation, share: float) -> Specialisation:
        rank = self._recipe.tune.stored_rank
        return mixing.interpolate(self._shared, self._start, tuned, share, rank)

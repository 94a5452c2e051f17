"""Cross-lingual transfer: the matrix of adapters, zero-shot runs, and mixed adapters."""

import logging
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import yaml

from crac.corpus.catalog import language_of, load_groups
from crac.corpus.files.treebanks import find_treebanks
from crac.errors import CracError
from crac.files import atomic_path, write_text
from crac.inference.routing import choose_route
from crac.model import mixing, storage
from crac.progress import progress
from crac.report.plots import plot_intervals, plot_matrix
from crac.report.tables import OFFICIAL_FILES_NOTE, Cell, Table
from crac.scoring.bootstrap import Interval, interval
from crac.training import run
from crac.training.context import RunContext
from crac.training.data.cache import TensorCache
from crac.training.engine.distributed import Distributed
from crac.training.evaluation import conll
from crac.training.pipeline import train
from crac.training.recipe import Recipe
from crac.workflows.grouping import propose_groups
from crac.workflows.outputs import Outputs
from crac.workflows.transfer_evaluator import TransferEvaluator

logger = logging.getLogger(__name__)

_Trial = tuple[str, Path, str | None]  # a label, a model, and which of its treebanks serves


def transfer(
    recipe: Recipe,
    data: Path,
    out: Path,
    *,
    model: str | Path | None = None,
    treebanks: Sequence[str] = (),
    zero_shot: Sequence[str] = (),
    targets: Sequence[str] = (),
    documents: int = 5,
    max_words: int | None = None,
) -> list[Table]:
    """The matrix of `model`, then the ways to serve `zero_shot` languages and `targets`."""
    folder, recipe = storage.locate(model), run.as_experiment_started(out, recipe)
    storage.read_description(folder)
    experiment = _TransferExperiment(recipe, data, out, treebanks, targets, max_words)
    for language in zero_shot:
        if not experiment.of_language(language):
            raise CracError(f"{data} has no chosen dev set in the language '{language}'")
    with run.exclusively(out):
        tables = experiment.matrix(folder)
        trials: dict[str, list[_Trial]] = {}
        for language in zero_shot:
            control, without = experiment.train_without(None), experiment.train_without(language)
            for target in experiment.of_language(language):
                trials[target] = [("trained with its language", control, target)]
                trials[target] += experiment.substitutes(without, target, documents)
        for target in targets:
            if target not in trials:
                trials[target] = list(experiment.substitutes(folder, target, documents))
        return tables + ([experiment.compare(trials)] if trials else [])


class _TransferExperiment:
    def __init__(
        self,
        recipe: Recipe,
        data: Path,
        out: Path,
        treebanks: Sequence[str],
        targets: Sequence[str],
        max_words: int | None,
    ) -> None:
        self._recipe, self._data, self._out, self._treebanks = recipe, data, out, treebanks
        self._files = find_treebanks(data, [*treebanks, *targets], split="dev")
        self._names = [name for name in self._files if name in treebanks or not treebanks]
        self._groups = load_groups(recipe.data.groups)
        self._cache, self._max_words = TensorCache(recipe.cache_gb), max_words
        context = RunContext(recipe, self._files, Distributed(recipe.precision), out, self._cache)
        self._evaluator = TransferEvaluator(context, max_words)

    def of_language(self, language: str) -> list[str]:
        return [name for name in self._names if language_of(name) == language]

    def matrix(self, model: Path) -> list[Table]:
        names = [name for name in storage.treebank_folders(model) if name in self._names]
        if not names:
            logger.warning("no matrix: %s has none of the chosen treebanks", model)
            return []
        rows = []
        with progress("transfer matrix", len(names) + 1) as advance:
            for source in [*names, None]:
                rows.append(list(map(conll, self._evaluator.score(model, source, names).values())))
                advance(1)
        scores, sources = np.array(rows), [*names, "joint"]
        Outputs(self._out).write_plot("matrix", plot_matrix(scores, sources, names))
        groups = propose_groups(scores[:-1], names, self._groups)
        write_text(self._out / "groups.yaml", yaml.safe_dump(groups.model_dump(), sort_keys=False))
        notes = [
            "A source is a treebank's adapter, heads and thresholds; joint has none of them. On "
            "the diagonal, the target's dev set may have chosen the thresholds.",
            *self._notes(),
        ]
        cells: list[list[Cell]] = [[name, *row] for name, row in zip(sources, rows, strict=True)]
        table = Table("Dev CoNLL F1, source by target", ["Source", *names], cells, notes)
        Outputs(self._out).write_tables("matrix", [table], table)
        return [table]

    def train_without(self, language: str | None) -> Path:
        exclude = (*self._recipe.data.exclude, *filter(None, [language]))
        data = self._recipe.data.model_copy(update={"exclude": exclude})
        folder = self._out / (f"without-{language}" if language else "with-all")
        chosen = [name for name in self._treebanks if self._files[name].train]
        recipe = self._recipe.model_copy(update={"data": data})
        train(recipe, self._data, folder, treebanks=chosen, cache=self._cache)
        return folder

    def substitutes(self, model: Path, target: str, documents: int) -> Iterator[_Trial]:
        """Ways to serve the target from other treebanks, with no data and with a few documents."""
        others = {n: f for n, f in storage.treebank_folders(model).items() if n != target}
        seen = target in storage.read_description(model).vocabulary.treebanks
        note = " (joint stage saw the target)" if seen else ""
        yield "joint model" + note, model, None
        nearest = choose_route(others, target, None).treebank
        if nearest is not None:
            yield f"nearest: {nearest}{note}", model, nearest

        adapted = {n: s for n, f in others.items() if (s := storage.Specialisation.read(f)).layout}
        group = {n: w for n, w in self._groups.members(target).items() if n in adapted}
        weights = group if len(group) > 1 else dict.fromkeys(adapted, 1.0)
        starts = {"new": storage.Specialisation()}
        if len(weights) > 1:
            logger.info("%s: mixing the adapters of %s", target, ", ".join(weights))
            parts = (storage.Shared.read(model), [adapted[n] for n in weights], [*weights.values()])
            starts |= {"averaged": mixing.average(*parts), "fused": mixing.fuse(*parts)}
        for kind, start in starts.items():
            base = self._out / target / kind
            shutil.rmtree(base, ignore_errors=True)  # made again from `model`, which may be another
            with atomic_path(base) as draft:
                storage.link_model(model, others, draft)
                start.write(draft / storage.TREEBANKS / target)
            if kind == "averaged":
                yield f"averaged adapters{note}", base, target
            if documents and self._files[target].train:
                trained = self._train_on_few(base, target, documents)
                yield f"{kind} adapter, {documents} documents{note}", trained, target

    def _train_on_few(self, base: Path, target: str, documents: int) -> Path:
        """Nothing is chosen on dev: a target with few documents would have no such set."""
        recipe = self._recipe
        changes = {
            "stages": ("adapt",),
            "data": recipe.data.model_copy(update={"train_documents": documents, "exclude": ()}),
            "adapt": recipe.adapt.model_copy(
                update={"adapter": "train", "evaluations": 0, "group_examples": 0.0}
            ),
        }
        folder = base.with_name(f"{base.name}-{documents}")
        recipe = recipe.model_copy(update=changes)
        train(recipe, self._data, folder, base=base, treebanks=[target], cache=self._cache)
        return folder

    def compare(self, trials: dict[str, list[_Trial]]) -> Table:
        results: dict[tuple[str, str], Interval] = {
            (target, label): interval(self._evaluator.score(model, source, [target])[target])
            for target, own in trials.items()
            for label, model, source in own
        }
        labelled = {": ".join(key): result for key, result in results.items()}
        Outputs(self._out).write_plot("zero-shot", plot_intervals(labelled, "dev CoNLL F1"))
        rows: list[list[Cell]] = [[*key, i.value, i.bounds()] for key, i in results.items()]
        columns = ["Target", "Served by", "CoNLL", "95% interval"]
        table = Table("Little or no data", columns, rows, self._notes())
        Outputs(self._out).write_tables("zero-shot", [table], table)
        return table

    def _notes(self) -> list[str]:
        cut = f"Each dev set is cut to its first documents that reach {self._max_words} words."
        return [cut] * bool(self._max_words) + [OFFICIAL_FILES_NOTE]

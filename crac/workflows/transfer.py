"""Cross-lingual transfer: the matrix of adapters, zero-shot runs, and learning from little."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path

from crac.corpus.catalog import language_of, load_groups
from crac.corpus.files.protection import Originals
from crac.corpus.files.treebanks import find_treebanks
from crac.errors import CracError
from crac.model import storage
from crac.training import run
from crac.training.data.cache import TensorCache
from crac.training.pipeline import train
from crac.training.recipe import load_recipe
from crac.workflows import matrix
from crac.workflows.curves import Row, report_few_shot
from crac.workflows.evaluator import Evaluator
from crac.workflows.few_shot import METHODS, FineTuning, Trial, make_bases, zero_shot_trials
from crac.workflows.outputs import Outputs, experiment_folder
from crac.workflows.results import Run
from crac.workflows.targets import Target, check_annotated, few_shot_target, matrix_targets

logger = logging.getLogger(__name__)

_DOCUMENTS = 5


@dataclass(frozen=True, kw_only=True)
class TransferOptions:
    """The options of `crac transfer`. An empty sequence stands for the default."""

    recipe: str = "cpu"
    finetune_recipe: str = "finetune"
    overrides: Sequence[str] = ()
    model: str | Path | None = None
    treebanks: Sequence[str] = ()
    zero_shot: Sequence[str] = ()
    targets: Sequence[str] = ()
    documents: Sequence[int] = ()
    methods: Sequence[str] = ()
    seeds: Sequence[int] = ()
    max_words: int | None = None
    matrix: bool = True


def transfer(data: Path, out: Path, options: TransferOptions) -> Outputs:
    """The matrix of the model, then the ways to serve the zero-shot languages and the targets."""
    experiment = _TransferExperiment(data, out, options)
    with experiment.folder() as outputs:
        if options.matrix:
            experiment.run_matrix(outputs)
        experiment.run_few_shot(outputs)
    return outputs


class _TransferExperiment:
    def __init__(self, data: Path, out: Path, options: TransferOptions) -> None:
        """All that can be wrong with the command shows here, before anything is written."""
        self._data, self._out, self._options = data, out, options
        self._recipe = run.as_experiment_started(
            out, load_recipe(options.recipe, options.overrides)
        )
        self._fine_tuning = FineTuning(options.finetune_recipe, options.overrides)
        self._groups = load_groups(self._recipe.data.groups)
        if options.matrix:
            Originals([self._recipe.data.groups], ()).check(out / "groups.yaml")
        self._model = storage.locate(options.model)
        self._known = matrix.treebanks_of(self._model)
        named = list(dict.fromkeys([*options.treebanks, *options.targets]))
        self._files = find_treebanks(data, named, split="annotated")
        self._columns = matrix_targets(self._files, options.treebanks, self._known)
        self._targets = self._choose_targets()
        if not (options.matrix or self._targets):
            raise CracError("--no-matrix leaves nothing to do without --target or --zero-shot")
        for name in sorted({*(self._columns if options.matrix else ()), *self._targets}):
            check_annotated(self._files[name])
        self._cache = TensorCache(self._recipe.cache_gb)
        self._evaluator = Evaluator(out, self._recipe, self._cache, options.max_words)
        cut = f"Each dev set is cut to its first documents that reach {options.max_words} words."
        self._notes = [cut] * bool(options.max_words)

    def folder(self) -> AbstractContextManager[Outputs]:
        written = ("matrix", "seed-*", "with-all", "without-*", *self._targets)
        return experiment_folder(self._out, self._data, self._files.values(), written)

    def _choose_targets(self) -> dict[str, str | None]:
        """Each target, with the language that its model is trained without, if any."""
        options, targets = self._options, dict[str, str | None]()
        for language in options.zero_shot:
            own = [n for n in self._columns if language_of(n) == language and self._files[n].dev]
            if not own:
                raise CracError(f"{self._data} has no chosen dev set in the language '{language}'")
            targets |= dict.fromkeys(own, language)
        targets |= {name: None for name in options.targets if name not in targets}
        if not targets and (options.documents or options.methods):
            targets = dict.fromkeys(self._of_interest())
        if not targets and (options.documents or options.methods or options.seeds):
            logger.warning("nothing is trained without --target or --zero-shot")
        return targets

    def _of_interest(self) -> list[str]:
        """The treebanks that the model lacks, or else the only one."""
        lacked = [name for name in self._columns if name not in self._known]
        return lacked or (list(self._columns) if len(self._columns) == 1 else [])

    def run_matrix(self, outputs: Outputs) -> None:
        notes = list(self._notes)
        if undivided := [name for name in self._columns if not self._files[name].dev]:
            notes.append(f"For want of a dev set, scored on the train set: {', '.join(undivided)}.")
        if seen := [name for name in undivided if name in self._known]:
            notes.append(f"The model may have trained on those documents: {', '.join(seen)}.")
        scored = matrix.score_matrix(
            self._evaluator, self._model, self._columns, self._out / "matrix"
        )
        table = matrix.report_matrix(outputs, scored, self._groups, notes)
        rankings = {name: matrix.rank(scored, name) for name in self._columns}
        tables = matrix.report_rankings(outputs, rankings, notes)
        lacked = {name: rankings[name] for name in rankings if name not in self._known}
        if not lacked or len(rankings) > 1:
            outputs.tables.append(table)
        if lacked:
            matrix.plot_rankings(outputs, lacked)
        for name, ranking in lacked.items():
            outputs.tables.append(tables[name])
            outputs.advice += matrix.advise(name, ranking, self._options.model)

    def run_few_shot(self, outputs: Outputs) -> None:
        rows: dict[tuple[str, str], Row] = {}
        notes = list(self._notes)
        for name, language in self._targets.items():
            target = few_shot_target(self._files[name], self._data, self._out / name / "data")
            sizes = self._sizes(target)
            notes += target.notes
            for seed in sorted({*self._options.seeds} or {self._recipe.seed}):
                for trial in self._trials(target, language, sizes, seed):
                    row = rows.setdefault((name, trial.label), self._row(name, trial, language))
                    row.runs[seed] = self._measure(target, trial)
        if rows:
            report_few_shot(outputs, list(rows.values()), notes)

    def _sizes(self, target: Target) -> list[int]:
        wanted = self._options.documents or [_DOCUMENTS]
        if max(wanted) > target.n_train:
            message = "%s has %d documents to train on, not %d"
            logger.warning(message, target.files.name, target.n_train, max(wanted))
        return sorted({min(size, target.n_train) for size in wanted} - {0})

    def _trials(
        self, target: Target, language: str | None, sizes: Sequence[int], seed: int
    ) -> Iterator[Trial]:
        """Each is trained only when it is asked for."""
        name, model, home, shared = target.files.name, self._model, self._out, ""
        if language is not None:
            home = self._out if seed == self._recipe.seed else self._out / f"seed-{seed}"
            control, shared = self._train_without(None, seed, home), f"seed-{seed}/"
            own = self._recipe if target.n_train else None
            yield Trial("trained with its language", f"{shared}with-all", control, name, (), own)
            model = self._train_without(language, seed, home)
        seen = name in storage.read_description(model).vocabulary.treebanks
        note = " (joint stage saw the target)" if seen else ""
        methods = [method for method in METHODS if method in (self._options.methods or METHODS)]
        bases = make_bases(model, name, methods, self._groups, home / name)
        for trial in zero_shot_trials(model, name, bases):
            yield replace(trial, label=trial.label + note, name=shared + trial.name)
        for method, base in bases.items():
            for size in sizes:
                label = f"{METHODS[method]}, {size} document{'s' * (size > 1)}{note}"
                logger.info("%s, seed %d: %s", name, seed, label)
                place, recipe = f"seed-{seed}/{method}-{size}", self._fine_tuning.recipe(seed, size)
                folder = self._out / name / place
                train(recipe, target.data, folder, base=base, treebanks=[name], cache=self._cache)
                yield Trial(label, place, folder, name, (method,), recipe, size)

    def _train_without(self, language: str | None, seed: int, home: Path) -> Path:
        exclude = (*self._recipe.data.exclude, *filter(None, [language]))
        data = self._recipe.data.model_copy(update={"exclude": exclude})
        folder = home / (f"without-{language}" if language else "with-all")
        chosen = [name for name in self._options.treebanks if self._files[name].train]
        recipe = self._recipe.model_copy(update={"data": data, "seed": seed})
        train(recipe, self._data, folder, treebanks=chosen, cache=self._cache)
        return folder

    def _row(self, target: str, trial: Trial, language: str | None) -> Row:
        recipe, overrides = "", ""
        if trial.documents:
            recipe, overrides = self._fine_tuning.name, " ".join(self._fine_tuning.overrides)
        elif language:
            recipe, overrides = self._options.recipe, " ".join(self._options.overrides)
        return Row(target, trial.label, trial.curves, trial.documents, recipe, overrides)

    def _measure(self, target: Target, trial: Trial) -> Run:
        name, folder = target.files.name, self._out / target.files.name
        places = {"key": folder / "key", "predictions": folder / "predictions" / trial.name}
        scored = self._evaluator.score(trial.model, trial.source, target.files, **places)
        if trial.recipe is None:
            return Run({name: scored})
        amount = self._evaluator.trained_on(trial.model, trial.recipe, target.files)
        return Run({name: scored}, {name: amount})

"""The ways to serve a target from a model's other treebanks, with no data or a few documents."""

import logging
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from crac.corpus.catalog import Groups
from crac.errors import CracError
from crac.files import atomic_path
from crac.inference.routing import choose_route
from crac.model import mixing, storage
from crac.model.sharing.history import provenance_of
from crac.training.recipe import Recipe, load_recipe
from crac.workflows.matrix import treebanks_of

logger = logging.getLogger(__name__)

METHODS = {
    "fine-tuned": "fine-tuned",
    "new": "new adapter",
    "averaged": "averaged adapter",
    "fused": "fused adapter",
}
"""What each trains, as the tables name it."""

_NOT_FOR_FINE_TUNING = ("seed", "stages", "from_bundled", "model", "joint", "generator")
_ANY_SIZE = 10**12


@dataclass(frozen=True)
class Trial:
    """A row of the table, for one seed."""

    label: str
    name: str
    """Of its folder of predictions."""
    model: Path
    source: str | None
    """Which of the model's treebanks serves; None is the joint model."""
    curves: tuple[str, ...] = ()
    """The methods on whose learning curves it lies."""
    recipe: Recipe | None = None
    """With which it was trained on the target, if it was."""
    documents: int = 0
    """Its place on those curves."""


class FineTuning:
    """The recipe by which every method trains, with those of the user's overrides that apply."""

    def __init__(self, name: str, overrides: Sequence[str]) -> None:
        self.name = name
        self.overrides = [o for o in overrides if _section(o) not in _NOT_FOR_FINE_TUNING]
        self._recipe = load_recipe(name, self.overrides)
        if {"joint", "generator"} & {*self._recipe.stages} or self._recipe.stages == ("calibrate",):
            raise CracError(f"{name} cannot fine-tune: its stages must be adapt, tune or both")

    def recipe(self, seed: int, documents: int) -> Recipe:
        """Nothing is chosen on dev: a target with few documents would have no such set."""
        values = self._recipe.model_dump()
        values["seed"] = seed
        values["stages"] = [stage for stage in values["stages"] if stage != "calibrate"]
        values["data"] |= {"train_documents": documents, "sample": seed, "exclude": ()}
        values["few_shot"] |= {"max_words": _ANY_SIZE}
        for stage in ("adapt", "tune"):
            values[stage] |= {"evaluations": 0, "group_examples": 0.0}
        return Recipe.model_validate(values)


def _section(override: str) -> str:
    return override.partition("=")[0].partition(".")[0]


def make_bases(
    model: Path, target: str, methods: Sequence[str], groups: Groups, folder: Path
) -> dict[str, Path]:
    """For each method, the model that it starts from. None has the target's own adapter."""
    treebanks = storage.treebank_folders(model)
    others = {name: own for name, own in treebanks.items() if name != target}
    starts: dict[str, storage.Specialisation | None] = {"fine-tuned": None}
    starts["new"] = storage.Specialisation()
    if {"averaged", "fused"} & {*methods}:
        starts |= _mixtures(model, others, target, groups)
    bases = {}
    for method in methods:
        if method not in starts:
            logger.warning(
                "%s: no %s, for want of two adapters of one shape", target, METHODS[method]
            )
        elif (start := starts[method]) is None and target not in treebanks:
            bases[method] = model
        else:
            bases[method] = base = folder / ("others" if start is None else method)
            if model.resolve().is_relative_to(base.resolve()):
                raise CracError(f"{model} would be replaced: choose another --out")
            shutil.rmtree(base, ignore_errors=True)  # made again from `model`, which may be another
            with atomic_path(base) as draft:
                storage.link_model(model, others, draft)
                provenance_of(model).write(draft)
                if start is not None:
                    start.write(draft / storage.TREEBANKS / target)
    return bases


def _mixtures(
    model: Path, others: dict[str, Path], target: str, groups: Groups
) -> dict[str, storage.Specialisation]:
    """Of the adapters of the target's group or, if it has fewer than two, of all."""
    stored = {name: storage.Specialisation.read(folder) for name, folder in others.items()}
    adapted = {name: own for name, own in stored.items() if mixing.can_average([own])}
    group = {name: weight for name, weight in groups.members(target).items() if name in adapted}
    weights = group if len(group) > 1 else dict.fromkeys(adapted, 1.0)
    if len(weights) < 2 or not mixing.can_average([adapted[name] for name in weights]):
        return {}
    logger.info("%s: mixing the adapters of %s", target, ", ".join(weights))
    parts = (storage.Shared.read(model), [adapted[name] for name in weights], [*weights.values()])
    return {"averaged": mixing.average(*parts), "fused": mixing.fuse(*parts)}


def zero_shot_trials(model: Path, target: str, bases: dict[str, Path]) -> Iterator[Trial]:
    """The curve of `fine-tuned` starts at what `crac predict` does for a treebank that it lacks."""
    others = [name for name in treebanks_of(model) if name != target]
    nearest = choose_route(others, target, None).treebank
    yield Trial("joint model", "joint", model, None, ("new",) if nearest else ("new", "fine-tuned"))
    if nearest:
        yield Trial(f"nearest: {nearest}", "nearest", model, nearest, ("fine-tuned",))
    if "averaged" in bases:
        yield Trial("averaged adapters", "averaged", bases["averaged"], target, ("averaged",))

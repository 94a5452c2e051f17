"""A series: one recipe that lists several runs, each starting from the model of the one before."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from crac.errors import InputError
from crac.settings import Settings, load_yaml
from crac.strict_yaml import read_yaml
from crac.training.recipe import SERIES_KEY, Recipe, find_recipe, layered_recipe, load_recipe


class _Run(Settings):
    recipe: str
    set: dict[str, Any] = Field(default_factory=dict)


class _Series(Settings):
    version: Literal[1]
    runs: tuple[_Run, ...] = Field(min_length=1)


def load_series(name: str | Path, overrides: Sequence[str] = ()) -> list[Recipe]:
    """The recipe of each run. An ordinary recipe is a series of one."""
    path = find_recipe(name)
    if not isinstance(values := read_yaml(path), dict) or SERIES_KEY not in values:
        return [load_recipe(name, overrides)]
    runs = load_yaml(_Series, path).runs
    files = [find_recipe(run.recipe, path.parent) for run in runs]
    origins = [f"{path}, run {number}" for number in range(1, len(runs) + 1)]
    taught = [
        layered_recipe(file, (), run.set, origin).distillation.teacher is not None
        for file, run, origin in zip(files, runs, origins, strict=True)
    ]
    # A run without a teacher would refuse the raw text that is meant for a later one.
    others = [own for own in overrides if not own.startswith(("distillation.", "distillation="))]
    series: list[Recipe] = []
    for file, run, origin, has_teacher in zip(files, runs, origins, taught, strict=True):
        if series and "model" in run.set:
            cause = "model: a model that is trained further keeps its own settings"
            raise InputError(origin, None, cause)
        own = overrides if has_teacher or not any(taught) else others
        series.append(layered_recipe(file, own, run.set, origin))
    return series


def train_series(
    series: Sequence[Recipe],
    data: Path,
    out: Path,
    *,
    base: str | Path | None = None,
    treebanks: Sequence[str] = (),
    device: str | None = None,
) -> None:
    """The last run is made in `out`, and the others in `out/earlier/1` and so on; or resumed."""
    from crac.training.distillation.inputs import distillation_inputs
    from crac.training.pipeline import train
    from crac.training.run import EARLIER

    folders = [out / EARLIER / str(number) for number in range(1, len(series))]
    if folders and not (out / EARLIER).is_dir() and any(out.glob("[!.]*")):
        raise InputError(out, None, "holds files that are not of this series; choose another --out")
    for recipe in series[1:]:  # a missing raw text must not cost the hours of the runs before it
        distillation_inputs(recipe)
    for recipe, folder in zip(series, [*folders, out], strict=True):
        train(recipe, data, folder, base=base, treebanks=treebanks, device=device)
        base = folder

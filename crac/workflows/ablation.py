"""Training the variants of conf/ablation.yaml, and comparing them."""

import json
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from crac.corpus.files.treebanks import TreebankFiles, find_treebanks
from crac.errors import CracError
from crac.resources import CONF
from crac.settings import Settings, load_yaml
from crac.training import run
from crac.training.data.cache import TensorCache
from crac.training.pipeline import train
from crac.training.recipe import Recipe, load_recipe
from crac.workflows.ablation_tables import report_ablation
from crac.workflows.evaluator import Evaluator
from crac.workflows.outputs import Outputs, experiment_folder
from crac.workflows.results import Columns, Run

logger = logging.getLogger(__name__)


class Variant(Settings):
    start: str | None = None
    set: tuple[str, ...] = ()


class Plan(Settings):
    version: Literal[1]
    baseline: str
    common: tuple[str, ...]
    variants: dict[str, Variant]

    def in_order(self, wanted: Sequence[str]) -> list[str]:
        """The baseline, the wanted variants, and before each the ones that it starts from."""
        order: dict[str, None] = {}
        for name in [self.baseline, *(wanted or self.variants)]:
            chain: list[str] = []
            link: str | None = name
            while link is not None:
                if link not in self.variants:
                    raise CracError(f"no variant '{link}'; choose from {', '.join(self.variants)}")
                if link in chain:
                    raise CracError(f"the variant '{link}' starts from itself")
                chain.insert(0, link)
                link = self.variants[link].start
            order |= dict.fromkeys(chain)
        return list(order)


def ablate(
    recipe: str,
    overrides: Sequence[str],
    data: Path,
    out: Path,
    *,
    treebanks: Sequence[str] = (),
    seeds: Sequence[int] = (0,),
    variants: Sequence[str] = (),
    plan_file: Path | None = None,
) -> Outputs:
    """Each variant and seed is a run folder of its own, so none is trained twice."""
    plan = load_yaml(Plan, plan_file or CONF / "ablation.yaml")
    if any(override.startswith("seed=") for override in overrides):
        logger.warning("seed= has no effect in an ablation; use --seed")
        overrides = [override for override in overrides if not override.startswith("seed=")]
    names, files = plan.in_order(variants), find_treebanks(data, treebanks)
    if not all(own.dev for name, own in files.items() if name in treebanks or not treebanks):
        overrides = ["few_shot.max_words=0", *overrides]  # or a small one would hold none out
    recipes = {
        (name, seed): load_recipe(
            recipe, [*plan.common, *overrides, *plan.variants[name].set, f"seed={seed}"]
        )
        for seed in sorted(seeds)
        for name in names
    }
    cache = TensorCache(max(settings.cache_gb for settings in recipes.values()))
    results: dict[str, dict[int, Run]] = {name: {} for name in names}
    with experiment_folder(out, data, files.values(), ("key", "predictions", "seed-*")) as outputs:
        for number, ((name, seed), settings) in enumerate(recipes.items(), start=1):
            logger.info("variant %s, seed %d (%d of %d)", name, seed, number, len(recipes))
            folder, start = out / f"seed-{seed}", plan.variants[name].start
            base = folder / start if start else None
            settings = run.as_experiment_started(out, settings)
            train(settings, data, folder / name, base=base, treebanks=treebanks, cache=cache)
            results[name][seed] = own = _measure(out, folder / name, settings, files, cache)
            first = results[names[0]][seed]
            if _dev_sets(own) != _dev_sets(first):
                raise CracError(f"the variants {name} and {names[0]} have different dev data")
        own_settings: dict[str, Columns] = {
            name: {"Starts from": variant.start, "Overrides": " ".join(variant.set)}
            for name, variant in plan.variants.items()
        }
        shared = " ".join([*plan.common, *overrides])
        common: Columns = {"Recipe": recipe, "Common overrides": shared}
        report_ablation(outputs, results, plan.baseline, own_settings, common)
    return outputs


def _measure(
    out: Path, folder: Path, recipe: Recipe, files: dict[str, TreebankFiles], cache: TensorCache
) -> Run:
    """The run's data includes the treebanks that it borrows from its groups."""
    evaluator, record = (
        Evaluator(out, recipe, cache),
        json.loads((folder / run.RECORD).read_bytes()),
    )
    places = {"key": out / "key", "predictions": out / "predictions" / folder.relative_to(out)}
    scored = {
        name: own
        for name in record["treebanks"]
        if (own := evaluator.score_run(folder, recipe, files[name], **places))
    }
    if not scored:
        raise CracError(f"{folder} has no dev scores: it needs a dev set")
    amounts = {name: evaluator.trained_on(folder, recipe, files[name]) for name in record["data"]}
    return Run(scored, amounts)


def _dev_sets(own: Run) -> dict[str, object]:
    return {name: scored.dev for name, scored in own.scored.items()}

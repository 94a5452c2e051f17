"""Training the variants of conf/ablation.yaml, and comparing them."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from crac.errors import CracError
from crac.report.plots import plot_intervals
from crac.report.tables import OFFICIAL_FILES_NOTE, Cell, Table
from crac.resources import CONF
from crac.scoring.bootstrap import interval, mean_interval, paired_mean
from crac.scoring.scorer import Counts
from crac.settings import Settings, load_yaml
from crac.training import run
from crac.training.data.cache import TensorCache
from crac.training.pipeline import train
from crac.training.recipe import load_recipe
from crac.workflows.outputs import bounds, write_table

logger = logging.getLogger(__name__)

Results = dict[str, dict[str, list[Counts]]]
"""By variant and treebank, the counts of each dev document, summed over the seeds."""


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
) -> Table:
    """Each variant and seed is a run folder of its own, so none is trained twice."""
    plan = load_yaml(Plan, plan_file or CONF / "ablation.yaml")
    recipes = {
        (name, seed): load_recipe(
            recipe, [*plan.common, *overrides, *plan.variants[name].set, f"seed={seed}"]
        )
        for seed in seeds
        for name in plan.in_order(variants)
    }
    cache = TensorCache(max(settings.cache_gb for settings in recipes.values()))
    results: Results = {}
    with run.exclusively(out):
        for number, ((name, seed), settings) in enumerate(recipes.items(), start=1):
            logger.info("variant %s, seed %d (%d of %d)", name, seed, number, len(recipes))
            folder, start = out / f"seed-{seed}", plan.variants[name].start
            base = folder / start if start else None
            settings = run.as_experiment_started(out, settings)
            train(settings, data, folder / name, base=base, treebanks=treebanks, cache=cache)
            _add(results.setdefault(name, {}), folder / name)
        return _report(results, plan.baseline, len(set(seeds)), out)


def _add(totals: dict[str, list[Counts]], folder: Path) -> None:
    scores = run.read_scores(folder)
    if not scores:
        raise CracError(f"{folder} has no dev scores: it needs a dev set and the calibrate stage")
    for treebank, entry in scores.items():
        counts = [Counts(tuple(values)) for values in entry["documents"]]
        before = totals.get(treebank, [Counts()] * len(counts))
        totals[treebank] = [old + new for old, new in zip(before, counts, strict=True)]


def _report(results: Results, baseline: str, n_seeds: int, out: Path) -> Table:
    treebanks = list(results[baseline])
    gains = {
        name: paired_mean(results[baseline], counts).difference for name, counts in results.items()
    }
    rows: list[list[Cell]] = []
    details: list[list[Cell]] = []
    for name, counts in results.items():
        each = {treebank: interval(counts[treebank]) for treebank in treebanks}
        mean, gain = mean_interval(counts), gains[name]
        rows.append([name, *(i.value for i in each.values()), mean.value, gain.value, bounds(gain)])
        details += [
            [name, key, i.value, i.low, i.high] for key, i in (each | {"mean": mean}).items()
        ]
    notes = [
        f"Seeds pooled: {n_seeds}. The gain is the mean's over {baseline}, with a 95% interval "
        "from a paired bootstrap of dev documents; it leaves out the variation between seeds.",
        "The dev sets may have chosen each variant's thresholds and checkpoint.",
        OFFICIAL_FILES_NOTE,
    ]
    columns = ["Variant", "Treebank", "CoNLL", "Low", "High"]
    write_table(Table("Dev CoNLL F1 with 95% intervals", columns, details), out / "intervals")
    plot_intervals(out / "ablation.png", gains, f"mean dev CoNLL F1 over {baseline}", mark=0)
    columns = ["Variant", *treebanks, "Mean", "Gain", "Interval"]
    return write_table(Table("Dev CoNLL F1", columns, rows, notes), out / "ablation")

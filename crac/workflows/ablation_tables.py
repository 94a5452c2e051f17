"""The tables and the plot of `crac ablate`."""

from collections.abc import Mapping, Sequence

from crac.report.plots import plot_intervals
from crac.report.tables import Table
from crac.scoring.bootstrap import Interval
from crac.scoring.seeds import holm
from crac.workflows.outputs import Outputs
from crac.workflows.results import (
    Columns,
    Runs,
    Summary,
    each_run,
    format_p,
    interval_note,
    scoring_notes,
)


def report_ablation(
    outputs: Outputs,
    results: Mapping[str, Runs],
    baseline: str,
    settings: Mapping[str, Columns],
    common: Columns,
) -> None:
    """`settings` has what sets each variant apart, and `common` what all share."""
    seeds, treebanks = list(results[baseline]), list(next(iter(results[baseline].values())).scored)

    def summary(variant: str, treebank: str | None) -> Summary:
        own, other = (
            {seed: run.only(treebank) if treebank else run for seed, run in results[name].items()}
            for name in (variant, baseline)
        )
        return Summary(own, None if variant == baseline else other)

    means = {name: summary(name, None) for name in results}
    parts = {
        name: {treebank: summary(name, treebank) for treebank in treebanks} for name in results
    }
    tested = {name: own.p_value for name, own in means.items() if own.p_value is not None}
    adjusted = dict(zip(tested, holm([*tested.values()]), strict=True))
    notes = [
        interval_note(seeds),
        "The dev sets may have chosen each variant's thresholds and checkpoint.",
        *scoring_notes(run for runs in results.values() for run in runs.values()),
    ]

    gains, metrics, amounts, sheet = [], [], [], []
    for name, own in means.items():
        label: Columns = {"Variant": name}
        scores: Columns = {key: part.score.mean.value for key, part in parts[name].items()}
        mean, p_holm = own.score.mean, adjusted.get(name)
        gain = label | scores | {"Mean": mean.value} | own.gain_as_text()
        gains.append(gain | {"Holm p": format_p(p_holm)})
        metrics.append(label | own.metrics() | {"CoNLL": mean.value} | own.seeds())
        amounts.append(label | own.amounts() | settings[name])
        # Scripts may read the first columns by place, up to `Interval`, which is text.
        numbers = gain | {"p": own.p_value, "Holm p": p_holm} | own.gain_as_numbers()
        numbers |= {"Mean low": mean.low, "Mean high": mean.high} | own.metrics() | own.seeds()
        sheet.append(numbers | own.amounts() | settings[name] | common)
    about_gain = f"The gain is the mean's over {baseline}; Holm p allows for testing all variants."
    about_data = "Train counts all the documents of the treebanks that a variant draws from."
    shared = [f"{key}: {value}." for key, value in common.items() if value]
    outputs.tables += [
        Table.of("Dev CoNLL F1", gains, [about_gain, *notes]),
        Table.of("Dev F1 by metric and by seed, in the mean of the treebanks", metrics),
        Table.of("Data and settings", amounts, [about_data, *shared]),
    ]
    outputs.write_tables("ablation", outputs.tables, Table.of("", sheet))
    _write_intervals(outputs, {n: own | {"mean": means[n]} for n, own in parts.items()}, notes)
    runs = [row for n, own in results.items() for row in each_run({"Variant": n}, own, "Treebank")]
    outputs.write("seeds.csv", Table.of("", runs).to_csv())

    intervals = {name: own.gain.mean if own.gain else Interval(0.0) for name, own in means.items()}
    points = {name: own.gain.by_seed for name, own in means.items() if own.gain}
    axis = f"mean dev CoNLL F1 over {baseline}"
    outputs.write_plot("ablation", plot_intervals(intervals, axis, points=points, mark=0))


def _write_intervals(
    outputs: Outputs, summaries: Mapping[str, Mapping[str, Summary]], notes: Sequence[str]
) -> None:
    rows, sheet = [], []
    for variant, parts in summaries.items():
        for treebank, own in parts.items():
            label: Columns = {"Variant": variant, "Treebank": treebank}
            deviation: Columns = {"SD": own.score.standard_deviation}
            rows.append(label | own.score_as_numbers() | deviation | own.gain_as_text())
            sheet.append(label | own.figures())
    table = Table.of("Dev CoNLL F1 with 95% intervals", rows, notes)
    outputs.write_tables("intervals", [table], Table.of("", sheet))

"""The tables and plots of `crac transfer` for little or no data, and the learning curves."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from crac.report.plots import plot_curves, plot_intervals
from crac.report.tables import Table
from crac.workflows.outputs import Outputs
from crac.workflows.results import Columns, Run, Summary, each_run, interval_note, scoring_notes


@dataclass
class Row:
    """A way to serve a target."""

    target: str
    label: str
    curves: tuple[str, ...]
    """The methods on whose learning curves it lies."""
    documents: int
    recipe: str
    overrides: str
    runs: dict[int, Run] = field(default_factory=dict)

    @property
    def is_baseline(self) -> bool:
        return not self.documents and "fine-tuned" in self.curves


def report_few_shot(outputs: Outputs, rows: Sequence[Row], notes: Sequence[str]) -> None:
    baselines = {row.target: row for row in rows if row.is_baseline}
    summaries = [
        Summary(row.runs, None if row.is_baseline else baselines[row.target].runs) for row in rows
    ]
    over = "; ".join(f"{target}, {row.label}" for target, row in baselines.items())
    notes = [
        f"The gain is over what crac predict takes for a treebank that the model lacks ({over}).",
        interval_note(list(rows[0].runs)),
        *notes,
        *scoring_notes(run for row in rows for run in row.runs.values()),
    ]
    gains, metrics, amounts, sheet, runs = [], [], [], [], []
    for row, own in zip(rows, summaries, strict=True):
        label: Columns = {"Target": row.target, "Served by": row.label}
        gains.append(label | own.score_as_text() | own.gain_as_text())
        metrics.append(label | own.metrics() | own.seeds())
        amounts.append(label | own.amounts())
        # Scripts may read the first columns by place, up to `95% interval`, which is text.
        settings: Columns = {"Recipe": row.recipe, "Overrides": row.overrides}
        sheet.append(label | own.score_as_text() | own.figures() | settings)
        runs += each_run(label, row.runs, "Target")
    recipes = {(row.recipe, row.overrides): None for row in rows}
    about_data = [
        "Train counts the target's documents, in the mean of the seeds.",
        *(f"Recipe: {name} {overrides}".rstrip() + "." for name, overrides in recipes if name),
    ]
    tables = [
        Table.of("Little or no data", gains, notes),
        Table.of("Dev F1 by metric and by seed", metrics),
        Table.of("Data and settings", amounts, about_data),
    ]
    outputs.tables += tables
    outputs.write_tables("zero-shot", tables, Table.of("", sheet))
    outputs.write("seeds.csv", Table.of("", runs).to_csv())
    scores = {f"{r.target}: {r.label}": own.score for r, own in zip(rows, summaries, strict=True)}
    intervals = {name: own.mean for name, own in scores.items()}
    points = {name: own.by_seed for name, own in scores.items()}
    outputs.write_plot("zero-shot", plot_intervals(intervals, "dev CoNLL F1", points=points))

    curves: dict[tuple[str, str], dict[int, Summary]] = {
        (row.target, method): {} for row in rows if row.documents for method in row.curves
    }
    for row, own in zip(rows, summaries, strict=True):
        for method in row.curves:
            if (row.target, method) in curves:
                curves[row.target, method][row.documents] = own
    if curves:
        _report_curves(outputs, curves, notes[1:])


def _report_curves(
    outputs: Outputs, curves: Mapping[tuple[str, str], Mapping[int, Summary]], notes: Sequence[str]
) -> None:
    sizes = sorted({size for curve in curves.values() for size in curve})
    rows, sheet = [], []
    for (target, method), curve in curves.items():
        label: Columns = {"Target": target, "Method": method}
        rows.append(label | {str(size): _mean_and_sd(curve.get(size)) for size in sizes})
        sheet += [label | {"Documents": size} | own.figures() for size, own in curve.items()]
    about = (
        "After ± stands the standard deviation over seeds, each of which draws its own documents. "
        "The plot has the intervals."
    )
    table = Table.of("Dev CoNLL F1 by number of training documents", rows, [about, *notes])
    outputs.tables.append(table)
    outputs.write_tables("curve", [table], Table.of("", sheet))
    panels = {
        target: {
            method: {size: own.score.mean for size, own in curve.items()}
            for (name, method), curve in curves.items()
            if name == target
        }
        for target, _ in curves
    }
    outputs.write_plot("curve", plot_curves(panels))


def _mean_and_sd(summary: Summary | None) -> str | None:
    if summary is None:
        return None
    deviation = summary.score.standard_deviation
    return f"{summary.score.mean.value:.2f}" + ("" if deviation is None else f" ± {deviation:.2f}")

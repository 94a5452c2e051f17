"""Every source on every target: the transfer matrix, and each target's ranking of the sources."""

import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import yaml

from crac.corpus.catalog import Groups
from crac.corpus.files.treebanks import TreebankFiles
from crac.corpus.text.languages import treebank_language
from crac.inference.routing import choose_route
from crac.model import storage
from crac.progress import progress
from crac.report.plots import plot_intervals, plot_matrix
from crac.report.tables import Cell, Table
from crac.workflows.evaluator import Evaluator
from crac.workflows.grouping import propose_groups
from crac.workflows.outputs import Outputs
from crac.workflows.results import Columns, Run, Summary, scoring_notes

JOINT = "joint"

Matrix = Mapping[str, Run]
"""By source."""


def treebanks_of(model: Path) -> list[str]:
    """Those that `crac predict --treebank` serves as their own."""
    description = storage.read_description(model)
    in_joint_stage = description.vocabulary.treebanks if description.joint else ()
    return sorted({*storage.treebank_folders(model), *in_joint_stage})


def score_matrix(
    evaluator: Evaluator, model: Path, targets: Mapping[str, TreebankFiles], folder: Path
) -> Matrix:
    """The sources are the targets themselves, or all treebanks if the model lacks a target."""
    known = treebanks_of(model)
    sources: list[str | None] = [*(targets if {*targets} <= {*known} else known)]
    sources += [None] * storage.read_description(model).joint
    matrix = {}
    with progress("transfer matrix", len(sources) * len(targets)) as advance:
        for source in sources:
            places = {
                "key": folder / "key",
                "predictions": folder / "predictions" / (source or JOINT),
            }
            scored = {}
            for name, files in targets.items():
                scored[name] = evaluator.score(model, source, files, **places)
                advance(1)
            matrix[source or JOINT] = Run(scored)
    return matrix


def report_matrix(outputs: Outputs, matrix: Matrix, groups: Groups, notes: Sequence[str]) -> Table:
    targets = list(next(iter(matrix.values())).scored)
    scores = np.array([[run.scored[name].conll for name in targets] for run in matrix.values()])
    rows: list[list[Cell]] = [
        [name, *row] for name, row in zip(matrix, scores.tolist(), strict=True)
    ]
    about = (
        "A source is a treebank's adapter, heads and thresholds; joint has none of them. "
        "A target's dev set may have chosen its own thresholds."
    )
    notes = [about, *notes, *scoring_notes(matrix.values())]
    table = Table("Dev CoNLL F1, source by target", ["Source", *targets], rows, notes)
    outputs.write_tables("matrix", [table], table)
    outputs.write_plot("matrix", plot_matrix(scores, list(matrix), targets))
    if both := [name for name in targets if name in matrix]:
        square = np.array([[matrix[a].scored[b].conll for b in both] for a in both])
        proposed = propose_groups(square, both, groups)
        outputs.write("groups.yaml", yaml.safe_dump(proposed.model_dump(), sort_keys=False))
    return table


def rank(matrix: Matrix, target: str) -> dict[str, Summary]:
    """The sources from the best down, each with its loss against the best."""
    runs = {source: {0: run.only(target)} for source, run in matrix.items()}
    best, *others = sorted(runs, key=lambda source: -matrix[source].scored[target].conll)
    return {best: Summary(runs[best])} | {name: Summary(runs[name], runs[best]) for name in others}


def report_rankings(
    outputs: Outputs, rankings: Mapping[str, Mapping[str, Summary]], notes: Sequence[str]
) -> dict[str, Table]:
    about = (
        "The gain is over the best source, which these same documents chose. The 95% intervals "
        "and p are from a t test of jackknifed documents."
    )
    tables, sheet = {}, []
    for target, ranking in rankings.items():
        rows = []
        for place, (source, own) in enumerate(ranking.items(), start=1):
            label: Columns = {"Rank": place, "Source": source}
            rows.append(label | own.score_as_text() | own.metrics() | own.gain_as_text())
            scored = own.runs[0].scored[target]
            figures = own.score_as_numbers() | own.metrics() | own.gain_as_numbers()
            figures |= scored.dev.columns("Dev")
            sheet.append({"Target": target} | label | figures | scored.files())
        size = f"Documents: {scored.dev.documents:,}; words: {scored.dev.words:,}."
        own_notes = [size, about, *notes, *scoring_notes(own.runs.values())]
        tables[target] = Table.of(f"The sources for {target}", rows, own_notes)
    outputs.write_tables("ranking", list(tables.values()), Table.of("", sheet))
    return tables


def plot_rankings(outputs: Outputs, rankings: Mapping[str, Mapping[str, Summary]]) -> None:
    intervals = {
        f"{target}: {source}": own.score.mean
        for target, ranking in rankings.items()
        for source, own in ranking.items()
    }
    outputs.write_plot("ranking", plot_intervals(intervals, "CoNLL F1"))


def advise(target: str, ranking: Mapping[str, Summary], model: str | Path | None) -> list[str]:
    """Which source is best, how sure that is, and the command that uses it."""
    best, *others = ranking
    verdict = f"{target} is served best by {'the joint model' if best == JOINT else best}"
    close = [name for name in others if (ranking[name].p_value or 0) >= 0.05]
    if others and ranking[others[0]].p_value is None:
        verdict += ", though one document cannot show that"
    elif close:
        verdict += f", though not clearly better than by {len(close)} of the {len(others)} others"
    # Any name that is like none of the model's gets the joint model, and this one a tokeniser too.
    if (
        best == JOINT
        and treebank_language(target)
        and not choose_route(others, target, None).treebank
    ):
        best = target
    choice = ["--model", str(model)] if model is not None else []
    return [f"{verdict}:", shlex.join(["crac", "predict", "INPUT", *choice, "--treebank", best])]

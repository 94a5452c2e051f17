"""The tables and notes of `crac score` and `crac compare`."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import astuple
from typing import TYPE_CHECKING

from crac.report.tables import OFFICIAL_FILES_NOTE, Cell, Table
from crac.scoring.scorer import Scores, mean_conll
from crac.scoring.zeros import ZeroCounts

if TYPE_CHECKING:  # Scoring alone does without NumPy.
    from crac.scoring.bootstrap import Comparison

METRIC_NAMES = {"mentions": "Mentions", "muc": "MUC", "bcub": "B³", "ceafe": "CEAF-e", "lea": "LEA"}
ZERO_METRIC_NAMES = {"zero": "Zero score", "zero_parent": "Zero parents"}


def setting(matches: Collection[str], singletons: bool) -> str:
    kinds = " and ".join(sorted(matches, reverse=True)).capitalize()
    return f"{kinds} match, {'with' if singletons else 'without'} singletons."


def missing_notes(scored: Mapping[str, Scores], missing: Sequence[str]) -> list[str]:
    if not missing:
        return []
    return [
        f"Missing from the response, and counted as 0: {', '.join(missing)}. "
        f"The mean of the other {len(scored)} is {mean_conll(scored.values()):.2f}."
    ]


def metric_table(title: str, scores: Scores, zeros: ZeroCounts | None = None) -> Table:
    rows: list[list[Cell]] = [
        [name, *scores.to_dict()[metric].values()] for metric, name in METRIC_NAMES.items()
    ]
    rows.append(["CoNLL", None, None, scores.conll])
    if zeros:
        values = zeros.scores().to_dict()
        rows += [[name, *values[metric].values()] for metric, name in ZERO_METRIC_NAMES.items()]
    return Table(title, ["Metric", "Recall", "Precision", "F1"], rows)


def zero_table(zeros: Mapping[str, ZeroCounts]) -> Table:
    """It has no mean, in which a treebank with one stray zero would weigh as much as any."""
    rows: list[list[Cell]] = []
    for name, counts in zeros.items():
        scores = counts.scores()
        rows.append([name, counts.in_key, *astuple(scores.zero), *astuple(scores.zero_parent)])
    columns = [f"{score} {part}" for score in ("Zero", "Parent") for part in ("R", "P", "F1")]
    return Table("Zero score and zero parents", ["Treebank", "Key zeros", *columns], rows)


def comparison_table(
    results: Mapping[str, "Comparison"], mean: "Comparison", notes: Sequence[str]
) -> Table:
    named = [*results.items(), *([(f"mean of {len(results)}", mean)] if len(results) > 1 else [])]
    rows: list[list[Cell]] = []
    for name, result in named:
        difference = result.difference
        row: list[Cell] = [name, result.a, result.b, f"{difference.value:+.2f}", None, None]
        if result.p_value is not None:
            row[4:] = f"[{difference.low:+.2f}, {difference.high:+.2f}]", f"{result.p_value:.4f}"
        rows.append(row)
    columns = ["Treebank", "A", "B", "B − A", "95% interval", "p"]
    return Table("CoNLL F1", columns, rows, [*notes, OFFICIAL_FILES_NOTE])

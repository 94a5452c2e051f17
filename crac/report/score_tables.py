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
_FEW_DOCUMENTS = 10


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


def few_documents_notes(documents: Mapping[str, int]) -> list[str]:
    """What a reader of bootstrap intervals should know, given each treebank's documents."""
    notes = []
    if single := [name for name, count in documents.items() if count == 1]:
        in_mean = ", and adds nothing to the mean's" * (len(single) < len(documents))
        notes.append(f"One document gives no interval{in_mean}: {', '.join(single)}.")
    if small := [name for name, count in documents.items() if 1 < count < _FEW_DOCUMENTS]:
        notes.append(
            f"With fewer than {_FEW_DOCUMENTS} documents, intervals are too narrow and p too "
            f"small: {', '.join(small)}."
        )
    return notes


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
        gain, bounds = f"{difference.value:+.2f}", difference.bounds("+.2f")
        p_value = None if result.p_value is None else f"{result.p_value:.4f}"
        rows.append([name, result.a, result.b, gain, bounds, p_value])
    columns = ["Treebank", "A", "B", "B − A", "95% interval", "p"]
    return Table("CoNLL F1", columns, rows, [*notes, OFFICIAL_FILES_NOTE])

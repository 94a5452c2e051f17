"""The tables that training ends with, from a run's scores.json."""

from collections.abc import Mapping
from typing import Any

from crac.report.tables import OFFICIAL_FILES_NOTE, Cell, Table
from crac.scoring.bootstrap import Interval, interval, paired
from crac.scoring.scorer import Counts

Scores = Mapping[str, Mapping[str, Any]]


def score_table(scores: Scores) -> Table:
    """Each treebank's CoNLL F1 and, after fine-tuning, its gain over the starting model."""
    compares = all("before" in entry for entry in scores.values())
    rows: list[list[Cell]] = []
    for name, entry in scores.items():
        after = [Counts(tuple(values)) for values in entry["documents"]]
        rows.append([name, entry["match"], len(after)])
        if compares:
            gain = paired([Counts(tuple(values)) for values in entry["before"]], after)
            rows[-1] += [gain.a, gain.b, gain.difference.value, _bounds(gain.difference)]
        else:
            rows[-1] += [entry["conll"], _bounds(interval(after))]
    figures = ["Before", "After", "Gain"] if compares else ["CoNLL F1"]
    columns = ["Treebank", "Match", "Documents", *figures, "95% interval"]
    return Table("CoNLL F1", columns, rows, [*_notes(scores), OFFICIAL_FILES_NOTE])


def generator_table(scores: Scores) -> Table | None:
    generated = {name: entry["generated"] for name, entry in scores.items() if "generated" in entry}
    if not generated:
        return None
    first = next(iter(generated.values()))
    columns = ["Treebank", "R", "P", "F1", *(k.replace("_", " ") for k in first["outputs"])]
    rows = [
        [name, row["recall"], row["precision"], row["f1"], *row["outputs"].values()]
        for name, row in generated.items()
    ]
    return Table("Generated mentions, dev", columns, rows)


def _bounds(found: Interval) -> str:
    return "none" if found.low is None else f"{found.low:.1f} to {found.high:.1f}"


def _notes(scores: Scores) -> list[str]:
    tests = {
        "With predicted zeros, not the gold ones": lambda entry: entry.get("predicted_zeros"),
        "By cross-validation on the training documents, which also chose a few settings, so a "
        "little high": _is_cross_validated,
        "On dev documents that chose nothing": lambda entry: entry.get("dev_chose") is False,
        "On dev documents that may have chosen thresholds and checkpoints, so too high": (
            lambda entry: entry.get("dev_chose", not _is_cross_validated(entry))
        ),
        "One document gives no interval, and its score may be far from that of others": (
            lambda entry: len(entry["documents"]) == 1
        ),
    }
    named = {
        note: [n for n, entry in scores.items() if test(entry)] for note, test in tests.items()
    }
    return [f"{note}: {', '.join(names)}." for note, names in named.items() if names]


def _is_cross_validated(entry: Mapping[str, Any]) -> bool:
    return entry.get("estimate") == "cross-validation"

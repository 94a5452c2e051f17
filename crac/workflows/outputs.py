"""What the experiments leave in their folder."""

from pathlib import Path

from crac.files import write_text
from crac.report.tables import Table
from crac.scoring.bootstrap import Interval


def write_table(table: Table, stem: Path) -> Table:
    write_text(stem.with_suffix(".md"), table.to_markdown())
    write_text(stem.with_suffix(".csv"), table.to_csv())
    return table


def bounds(interval: Interval) -> str | None:
    return interval.bounds()

import csv
import io

import pytest
from rich.console import Console

from crac.report.tables import Table

TABLE = Table(
    "Results",
    ["Name", "F1", "Gain", "Words"],
    [["de_x", 61.234, "+1.50", 12345], ["=SUM(A1) | [red]*a*\x1b", None, "-0.25", -1]],
    ["A <note>."],
)


def shown(table, width=80):
    console = Console(file=io.StringIO(), width=width)
    table.show(console)
    return console.file.getvalue()


def test_markdown():
    assert TABLE.to_markdown().splitlines() == [
        "**Results**",
        "",
        "| Name | F1 | Gain | Words |",
        "| --- | ---: | ---: | ---: |",
        "| de_x | 61.23 | +1.50 | 12,345 |",
        r"| =SUM(A1) \| \[red\]\*a\*  |  | -0.25 | -1 |",
        "",
        r"A \<note\>.",
    ]


def test_csv_keeps_numbers_and_disarms_formulas():
    assert list(csv.reader(io.StringIO(TABLE.to_csv())))[1:] == [
        ["de_x", "61.234", "+1.50", "12345"],
        ["'=SUM(A1) | [red]*a* ", "", "-0.25", "-1"],
    ]


def test_the_terminal_gets_neither_markup_nor_control_codes():
    assert "[red]*a*" in shown(TABLE) and "\x1b" not in shown(TABLE)


def test_a_narrow_terminal_keeps_numbers_whole():
    assert {"61.23", "+1.50", "12,345"} <= set(shown(TABLE, 30).split())


def test_a_table_wider_than_the_terminal_loses_no_name_or_column():
    names = [f"de_corpus{n}" for n in range(12)]
    numbers = [100.25 + n for n in range(12)]
    words = shown(Table("t", ["Source", *names], [["no_bokmaalnarc", *numbers]]), 80).split()
    assert {"no_bokmaalnarc", *names, *map(str, numbers)} <= set(words)


def test_a_ragged_row_is_refused():
    with pytest.raises(ValueError, match="needs 2 cells"):
        Table("t", ["a", "b"], [[1]])

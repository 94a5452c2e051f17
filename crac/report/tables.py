"""Tables for the terminal, Markdown and CSV, in which text stays text."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import rich.box
import rich.table
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from crac.names import legible
from crac.scoring.scorer import Scores, mean_conll

Cell = str | int | float | None
"""A float is shown with two decimals, and None as an empty cell."""

OFFICIAL_FILES_NOTE = (
    "Scores compare with published ones only on the official CorefUD files, not on rebuilds."
)

_GAP = 2  # between a terminal's columns
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
# An underscore between letters, as in de_potsdamcc, is not markup.
_MARKDOWN = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])|^#")
_NUMERIC = re.compile(r"[-+<]?\d[-+\d.,%±()\[\]– ]*|[\[(][-+\d., ]+[\])]|")


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    notes: Sequence[str] = ()

    def __post_init__(self) -> None:
        if any(len(row) != len(self.columns) for row in self.rows):
            raise ValueError(f"every row of {self.title!r} needs {len(self.columns)} cells")

    @classmethod
    def of(cls, title: str, rows: Sequence[Mapping[str, Cell]], notes: Sequence[str] = ()) -> Self:
        """From rows that name their columns."""
        columns = list(dict.fromkeys(column for row in rows for column in row))
        return cls(title, columns, [[row.get(column) for column in columns] for row in rows], notes)

    def texts(self) -> list[list[str]]:
        """The cells as people read them."""
        return [[_format(cell) for cell in row] for row in self.rows]

    def numeric(self) -> list[bool]:
        """For each column, whether it holds only numbers and so aligns right."""
        texts = self.texts()
        return [all(_NUMERIC.fullmatch(row[i]) for row in texts) for i in range(len(self.columns))]

    def show(self, console: Console) -> None:
        """A table that cannot fit runs past the console's edge, so that no column is lost."""
        table = self._to_rich()
        least = sum((column.min_width or 0) + _GAP for column in table.columns) - _GAP
        if least > console.width:
            table.width = least
        console.print(table, crop=False)

    def _to_rich(self) -> rich.table.Table:
        table = rich.table.Table(
            title=Text(printable(self.title), "bold"),
            caption=Text("\n".join(map(printable, self.notes)), "dim") if self.notes else None,
            title_justify="left",
            caption_justify="left",
            box=rich.box.SIMPLE_HEAD,
            show_edge=False,
            pad_edge=False,
            collapse_padding=True,
        )
        texts = self.texts()
        for i, (column, numeric) in enumerate(zip(self.columns, self.numeric(), strict=True)):
            # A narrow terminal wraps between words, and never cuts a name or a number.
            cells = [row[i] for row in texts]
            pieces = [*column.split(), *(cells if numeric else " ".join(cells).split())]
            widest = max(map(cell_len, pieces), default=0)
            table.add_column(
                Text(printable(column)),
                justify="right" if numeric else "left",
                overflow="fold",
                width=widest if numeric else None,
                min_width=widest,
            )
        for row in texts:
            table.add_row(*map(Text, row))
        return table

    def to_markdown(self) -> str:
        rows = [
            [escape_markdown(column) for column in self.columns],
            ["---:" if numeric else "---" for numeric in self.numeric()],
            *([escape_markdown(cell) for cell in row] for row in self.texts()),
        ]
        title = [f"**{escape_markdown(self.title)}**"] if self.title else []
        grid = "\n".join(f"| {' | '.join(row)} |" for row in rows)
        return "\n\n".join([*title, grid, *map(escape_markdown, self.notes)]) + "\n"

    def to_csv(self) -> str:
        """The headings and rows alone, with numbers unrounded and B³ spelt in ASCII."""
        buffer = io.StringIO()
        rows = [[column.replace("B³", "B3") for column in self.columns], *self.rows]
        csv.writer(buffer, lineterminator="\n").writerows(map(_inert, row) for row in rows)
        return buffer.getvalue()


def scores_as_table(scores: Mapping[str, Scores], notes: Sequence[str] = ()) -> Table:
    """A row per treebank, and the mean where there are several."""
    values = [
        [s.mentions.f1, s.muc.f1, s.bcub.f1, s.ceafe.f1, s.lea.f1, s.conll] for s in scores.values()
    ]
    rows: list[list[Cell]] = [[name, *row] for name, row in zip(scores, values, strict=True)]
    if len(rows) > 1:
        means = [sum(column) / len(column) for column in zip(*values, strict=True)]
        rows.append([f"mean of {len(rows)}", *means[:-1], mean_conll(scores.values())])
    columns = ["Treebank", "Mentions", "MUC", "B³", "CEAF-e", "LEA", "CoNLL"]
    return Table("F1 in percent", columns, rows, [*notes, OFFICIAL_FILES_NOTE])


def printable(text: str) -> str:
    """Replace control characters, which would break a row or drive the terminal, by spaces."""
    return _CONTROL.sub(" ", legible(text))


def _format(cell: Cell) -> str:
    if cell is None:
        return ""
    if isinstance(cell, str):
        return printable(cell)
    return f"{cell:,}" if isinstance(cell, int) else f"{cell:.2f}"


def escape_markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", printable(text))


def _inert(cell: Cell) -> Cell:
    """Quote text that a spreadsheet would run as a formula."""
    if not isinstance(cell, str):
        return cell
    text = printable(cell)
    is_number = re.fullmatch(r"[-+]\d+(\.\d+)?", text)
    return "'" + text if text.lstrip().startswith(tuple("=+-@")) and not is_number else text

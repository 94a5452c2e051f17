"""An experiment's folder, and the tables and plots that are written to it."""

import shutil
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path

from matplotlib.figure import Figure

from crac.corpus.files.discovery import EXPERIMENT_MARK
from crac.corpus.files.protection import check_writable_folder
from crac.corpus.files.treebanks import TreebankFiles
from crac.errors import InputError
from crac.files import write_text
from crac.names import legible
from crac.report.latex import to_latex
from crac.report.plots import save_figure
from crac.report.tables import Table
from crac.training import run


@dataclass
class Outputs:
    folder: Path
    tables: list[Table] = field(default_factory=list)
    """Those to show in the terminal."""
    files: list[str] = field(default_factory=list)
    """The names of the tables and plots that this command wrote."""
    advice: list[str] = field(default_factory=list)
    """Lines to end on."""

    def write(self, name: str, text: str) -> None:
        write_text(self.folder / name, legible(text))
        self.files.append(name)

    def write_tables(self, stem: str, tables: Sequence[Table], sheet: Table) -> None:
        """Narrow `tables` for people to read, and all their figures in one `sheet` for programs."""
        self.write(f"{stem}.md", "\n".join(table.to_markdown() for table in tables))
        self.write(f"{stem}.tex", "\n".join(map(to_latex, tables)))
        self.write(f"{stem}.csv", sheet.to_csv())

    def write_plot(self, stem: str, figure: Figure) -> None:
        for name in (f"{stem}.png", f"{stem}.pdf"):
            save_figure(figure, self.folder / name)
            self.files.append(name)


def _check_folder(
    folder: Path, data: Path, treebanks: Iterable[TreebankFiles], written: Collection[str]
) -> None:
    """The data may lie in the folder, but not where results go or where its mark would hide it."""
    check_writable_folder(folder)
    home, root = folder.resolve(), data.resolve()
    sources = (s for treebank in treebanks for split in treebank.splits.values() for s in split)
    paths = {source.path.resolve() for source in sources}
    inside = {path.relative_to(home).parts[0] for path in paths if home in path.parents}
    is_in_the_way = any(fnmatch(name, own) for name in inside for own in (*written, "cells"))
    if home == root or is_in_the_way or (inside and root in home.parents):
        raise InputError(folder, None, "holds the data; choose another --out")


@contextmanager
def experiment_folder(
    folder: Path, data: Path, treebanks: Iterable[TreebankFiles], written: Collection[str]
) -> Iterator[Outputs]:
    """Hold the folder. If it is new and the experiment leaves nothing in it, it goes again.

    `written` are patterns for the names of the folders that the experiment makes in it.
    """
    _check_folder(folder, data, treebanks, written)
    is_new = not folder.exists()
    with run.exclusively(folder):
        (folder / EXPERIMENT_MARK).touch()
        try:
            yield Outputs(folder)
        finally:
            if is_new and not any(path.is_file() for path in folder.rglob("[!.]*")):
                shutil.rmtree(folder, ignore_errors=True)

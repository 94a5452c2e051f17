"""The `crac` command. Command modules import what is heavy only when they run."""

import logging
import os
import sys
import warnings
from typing import Annotated

import typer

from crac import __version__
from crac.cli.adapter import adapter
from crac.cli.compare import compare
from crac.cli.console import err
from crac.cli.convert import convert
from crac.cli.download import download
from crac.cli.evaluate import evaluate
from crac.cli.experiments import ablate, transfer
from crac.cli.info import info
from crac.cli.predict import predict
from crac.cli.report import report
from crac.cli.score import score
from crac.cli.stats import stats
from crac.cli.submit import submit
from crac.cli.train import train
from crac.cli.validate import validate
from crac.errors import CracError

# torch then keeps large tensors in huge pages, which saves most of a training step's page faults.
os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _print_version(is_wanted: bool) -> None:
    if is_wanted:
        typer.echo(f"crac {__version__}")
        raise typer.Exit


@app.callback()
def _describe(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Multilingual coreference resolution for CorefUD and for plain text."""


# commands
app.command()(train)
app.command()(predict)
app.command()(convert)
app.command()(submit)
app.command()(evaluate)
app.command()(score)
app.command()(compare)
app.command()(report)
app.command()(stats)
app.command()(ablate)
app.command()(transfer)
app.command()(validate)
app.command()(download)
app.command()(info)
app.add_typer(adapter, name="adapter")


class _Messages(logging.Handler):
    """Shows each warning once, though a command may read a file several times."""

    def __init__(self, level: int) -> None:
        super().__init__(level)
        self._shown: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        if record.levelno < logging.WARNING:
            err.print(message)
        elif message not in self._shown:
            self._shown.add(message)
            err.print(f"warning: {message}")


def _show_warnings_plainly() -> None:
    """Python's own record of what it has shown is lost whenever a library changes a filter."""
    shown: set[str] = set()

    def show(message: Warning | str, *_: object, **__: object) -> None:
        if (line := " ".join(str(message).splitlines())) not in shown:
            shown.add(line)
            err.print(f"warning: {line}")

    warnings.showwarning = show


def main() -> None:
    _show_warnings_plainly()
    logger = logging.getLogger("crac")
    logger.setLevel(logging.INFO)
    logger.addHandler(_Messages(logging.INFO))
    logger.propagate = False
    try:
        app()
    except (CracError, OSError) as error:
        err.print("error: " + " ".join(str(error).splitlines()))
        sys.exit(1)

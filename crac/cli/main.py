"""The `crac` command. Command modules import what is heavy only when they run."""

import atexit
import gc
import logging
import os
import sys
import warnings
from typing import Annotated

import typer

from crac import __version__
from crac.cli.adapter import adapter
from crac.cli.compare import compare
from crac.cli.console import err, escape_unprintable
from crac.cli.convert import convert
from crac.cli.download import download
from crac.cli.evaluate import evaluate
from crac.cli.experiments import ablate, transfer
from crac.cli.info import info
from crac.cli.predict import predict
from crac.cli.report import report
from crac.cli.score import score
from crac.cli.stats import stats
from crac.cli.stopping import discard_output, stopping_cleanly
from crac.cli.submit import submit
from crac.cli.train import train
from crac.cli.validate import validate
from crac.corpus.files.streams import STDOUT_NAME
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
    """Shows each warning and each note marked `once` once, as a file may be read many times."""

    def __init__(self, level: int) -> None:
        super().__init__(level)
        self._shown: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        is_warning = record.levelno >= logging.WARNING
        if message not in self._shown:
            err.print("warning: " * is_warning + message)
        if is_warning or getattr(record, "once", False):
            self._shown.add(message)


def _show_warnings_plainly() -> None:
    """Python's own record of what it has shown is lost whenever a library changes a filter."""
    shown: set[str] = set()

    def show(message: Warning | str, *_: object, **__: object) -> None:
        if (line := " ".join(str(message).splitlines())) not in shown:
            shown.add(line)
            err.print(f"warning: {line}")

    warnings.showwarning = show


def _describe_error(error: CracError | OSError) -> str:
    if not (isinstance(error, OSError) and error.strerror):
        return str(error)
    name = error.filename
    try:
        sys.stdout.flush()
    except OSError:
        name = name or STDOUT_NAME
        discard_output()
    return f"{name}: {error.strerror}" if name else error.strerror


def main() -> None:
    # Collecting among the objects of torch's and spaCy's imports takes a second, and frees nothing.
    # So the first collection waits until well after them.
    gc.set_threshold(2_000_000)
    gc.callbacks.append(lambda *_: gc.set_threshold(100_000))
    atexit.register(gc.freeze)
    escape_unprintable()
    _show_warnings_plainly()
    logger = logging.getLogger("crac")
    logger.setLevel(logging.INFO)
    logger.addHandler(_Messages(logging.INFO))
    logger.propagate = False
    try:
        with stopping_cleanly():
            app()
    except (CracError, OSError) as error:
        err.print("error: " + " ".join(_describe_error(error).splitlines()))
        sys.exit(1)

"""The `crac` command. Command modules import what is heavy only when they run."""

import logging
import os
import sys
import warnings

import typer

from crac.cli.compare import compare
from crac.cli.console import err
from crac.cli.convert import convert
from crac.cli.download import download
from crac.cli.experiments import ablate, transfer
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


@app.callback()
def _describe() -> None:
    """Multilingual coreference resolution for CorefUD and for plain text."""


# commands
app.command()(train)
app.command()(predict)
app.command()(convert)
app.command()(submit)
app.command()(score)
app.command()(compare)
app.command()(report)
app.command()(stats)
app.command()(ablate)
app.command()(transfer)
app.command()(validate)
app.command()(download)


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "warning: " if record.levelno >= logging.WARNING else ""
        err.print(prefix + record.getMessage())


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

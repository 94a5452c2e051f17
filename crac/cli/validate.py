"""`crac validate`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from crac.errors import InputError

logger = logging.getLogger(__name__)


def validate(
    path: Annotated[Path, typer.Argument(help="A CoNLL-U file, a folder or a zip.")],
    original: Annotated[
        Path | None,
        typer.Option(
            "--input",
            help="The data it was made from. The words must agree, and its errors are forgiven.",
        ),
    ] = None,
    max_errors: Annotated[int, typer.Option(min=1, help="Errors to print per file.")] = 10,
) -> None:
    """Check files with UD's validator, as the shared task does. Exits with 1 if one is invalid."""
    from crac.corpus import validation
    from crac.corpus.files.discovery import find_files

    files = find_files(path)
    inputs = {file.source.name: file.source for file in find_files(original)} if original else {}
    if len(files) == len(inputs) == 1:
        inputs = {files[0].source.name: next(iter(inputs.values()))}
    failed = False
    for file in files:
        if original and file.source.name not in inputs:
            raise InputError(original, None, f"has no {file.source.name}")
        problems = validation.validate(file.source, made_from=inputs.get(file.source.name))
        errors = [problem for problem in problems if not problem.inherited]
        validation.warn_of_inherited(problems)
        for problem in errors[:max_errors]:
            typer.echo(problem)
        typer.echo(f"{file.source}: " + (f"{len(errors)} error(s)" if errors else "valid"))
        failed = failed or bool(errors)
    if files[0].source.members:
        if any(file.source.members != (file.source.name,) for file in files):
            logger.warning("the zip has folders, and a submission must be flat")
        validation.warn_of_absent(file.treebank for file in files)
    if failed:
        raise typer.Exit(1)

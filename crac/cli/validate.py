"""`crac validate`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from crac.cli.console import print_result
from crac.errors import InputError
from crac.names import legible

logger = logging.getLogger(__name__)


def validate(
    path: Annotated[Path, typer.Argument(help="A CoNLL-U file, a folder or a zip.")],
    original: Annotated[
        Path | None,
        typer.Option(
            "--input",
            help="The data it was made from. The words and ids must agree, zeros need DEPS, "
            "and its errors are forgiven.",
        ),
    ] = None,
    year: Annotated[
        int | None,
        typer.Option(
            "--edition",
            metavar="YEAR",
            help="The year whose treebanks it must cover. Default: inferred.",
        ),
    ] = None,
    max_errors: Annotated[int, typer.Option(min=1, help="Errors to print per file.")] = 10,
) -> None:
    """Check files with UD's validator, as the shared task does. Exits with 1 if one is invalid."""
    from crac.corpus import editions, validation
    from crac.corpus.files.discovery import find_files
    from crac.corpus.files.left_out import note_left_out
    from crac.corpus.files.protection import Originals

    edition = None if year is None else editions.load_edition(year)
    files = find_files(path)
    given = find_files(original) if original else []
    Originals.of([path, original], [*files, *given]).check()
    note_left_out(path, files)
    inputs = {legible(file.source.name): file.input for file in given}
    if len(files) == len(inputs) == 1:
        inputs = {legible(files[0].source.name): given[0].input}
    failed = False
    for file in files:
        name = legible(file.source.name)
        if original and name not in inputs:
            raise InputError(original, None, f"has no {name}")
        made_from = inputs.get(name)
        problems = validation.validate(file.source, made_from=made_from, warn_of_heads=True)
        errors = [problem for problem in problems if problem.stops_scorer or not problem.inherited]
        validation.warn_of_inherited(problem for problem in problems if not problem.stops_scorer)
        for problem in errors[:max_errors]:
            print_result(legible(str(problem)))
        verdict = f"{len(errors)} error(s)" if errors else "valid"
        print_result(legible(f"{file.source}: {verdict}"))
        failed = failed or bool(errors)
    is_zipped = bool(files[0].source.members)
    if is_zipped and any(file.source.members != (file.source.name,) for file in files):
        logger.warning("the zip has folders, and a submission must be flat")
    if edition:
        editions.warn_of_foreign(edition, files)
        editions.warn_of_absent(edition, files)
    elif is_zipped:
        # A submission that lacks its year's new treebanks looks older, so the input counts too.
        splits = {file.split for file in files}
        expected = [file for file in given if file.split in splits]
        editions.warn_of_absent(editions.infer_edition([*files, *expected]), files)
    if failed:
        raise typer.Exit(1)

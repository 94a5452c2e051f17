"""`crac download`."""

import os
from pathlib import Path
from typing import Annotated

import typer


def download(
    name: Annotated[
        str,
        typer.Argument(
            help="An edition (2023 to 2026, 2025-zeropred, 2026-zeropred), a release (1.1 to 1.4), "
            "or test-blind, the 2023 test set."
        ),
    ] = "1.1",
    out: Annotated[
        Path, typer.Option("--out", "-o", help="Folder for the zip, or for an edition's folder.")
    ] = Path("data"),
    url: Annotated[
        str | None,
        typer.Option(help="Fetch from this address instead; for an edition, that of a folder."),
    ] = None,
    sha256: Annotated[str | None, typer.Option(help="The checksum the zip must have.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace an earlier download.")] = False,
) -> None:
    """Fetch the shared task's files or a CorefUD release, check them, and print their path."""
    from crac.corpus.files.download import download as fetch

    path = fetch(name, out, url=url, sha256=sha256, force=force)
    typer.echo(os.fsencode(path))  # as it is on disk, for a script to use

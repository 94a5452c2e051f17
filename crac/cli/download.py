"""`crac download`."""

from pathlib import Path
from typing import Annotated

import typer


def download(
    name: Annotated[
        str, typer.Argument(help="A release (1.1, 1.2, 1.3, 1.4) or test-blind, the 2023 test set.")
    ] = "1.1",
    out: Annotated[Path, typer.Option("--out", "-o", help="Folder for the zip.")] = Path("data"),
    url: Annotated[str | None, typer.Option(help="Fetch from this address instead.")] = None,
    sha256: Annotated[str | None, typer.Option(help="The checksum the zip must have.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace an earlier download.")] = False,
) -> None:
    """Fetch a CorefUD release or the blind test set, check it, and print its path."""
    from crac.corpus.files.download import download as fetch

    typer.echo(fetch(name, out, url=url, sha256=sha256, force=force))

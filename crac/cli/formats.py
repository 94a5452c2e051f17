"""The arguments that `predict` and `convert` share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from crac.corpus.formats.table import FORMATS

Format = StrEnum("Format", list(FORMATS))  # type: ignore[misc]
WrittenFormat = StrEnum(  # type: ignore[misc]
    "WrittenFormat", [name for name, format in FORMATS.items() if format.write]
)

InputPaths = Annotated[
    list[Path],
    typer.Argument(metavar="INPUT...", help="Files, folders, zips, or - for standard input."),
]
InputPath = Annotated[
    Path, typer.Argument(metavar="INPUT", help="A file, a folder, a zip, or - for standard input.")
]
Output = Annotated[
    str,  # a Path would forget the slash that marks a new folder
    typer.Option(
        "--output", "-o", metavar="PATH", help="A file, a folder, a zip, or - for standard output."
    ),
]
From = Annotated[
    Format | None, typer.Option("--from", help="The input's format, if not that of its suffix.")
]
To = Annotated[
    WrittenFormat | None,
    typer.Option("--to", help="The output's format, if not that of its suffix."),
]
Language = Annotated[
    str | None,
    typer.Option(
        "--language",
        metavar="NAME",
        help="A name or code, such as German or de; auto detects it for each document.",
    ),
]

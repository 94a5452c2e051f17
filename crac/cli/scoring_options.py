"""The arguments that `score`, `compare`, `report` and `stats` share."""

from enum import StrEnum
from typing import Annotated

import typer

from crac.corpus.formats.table import FORMATS


class MatchKind(StrEnum):
    head = "head"
    partial = "partial"
    exact = "exact"


AnnotatedFormat = StrEnum(  # type: ignore[misc]
    "AnnotatedFormat", [name for name, format in FORMATS.items() if format.is_annotated]
)

Key = Annotated[str, typer.Argument(help="Gold data: a file, folder or zip, or - for stdin.")]
Match = Annotated[
    MatchKind | None,
    typer.Option(help="How mentions match. [default: head; exact for JSON Lines and CoNLL-2012]"),
]
Singletons = Annotated[
    bool, typer.Option("--singletons", help="Also score entities of one mention.")
]
Split = Annotated[str | None, typer.Option(help="Only this split, such as dev.")]
Treebanks = Annotated[
    list[str] | None, typer.Option("--treebank", help="Only this treebank; may be repeated.")
]
Format = Annotated[
    AnnotatedFormat | None,
    typer.Option(
        "--from",
        help="The format of stdin and of files whose suffix does not say. "
        "llm-text and llm-json apply to responses, and pick them among files of one name.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON in place of tables.")]

"""`crac report`."""

from pathlib import Path
from typing import Annotated

import typer

from crac.cli import scoring_options as options
from crac.cli.console import err
from crac.errors import InputError


def report(
    key: options.Key,
    response: Annotated[
        str | None, typer.Argument(help="Predictions. Without them, the page shows KEY's entities.")
    ] = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", dir_okay=False, help="The page, or - for stdout.")
    ] = Path("report.html"),
    match: options.Match = None,
    singletons: options.Singletons = False,
    split: options.Split = None,
    treebanks: options.Treebanks = None,
    format: options.Format = None,
) -> None:
    """Write one offline HTML page of scores, errors and documents."""
    from crac.corpus.files.annotated import choose, find_annotated, read_annotated
    from crac.files import write_text
    from crac.report.page import entities_html, report_html
    from crac.report.tables import printable
    from crac.scoring.inputs import pair_files

    inputs = [Path(path) for path in (key, response) if path and path != "-"]
    if any(path.resolve() == output.resolve() for path in inputs):
        raise InputError(output, None, "is an input; choose another name for the page")
    if response is None:
        files = choose(find_annotated(key), key, split, treebanks or ())
        read = (
            (str(f.treebank), f.split or "all", read_annotated(f.source, format)) for f in files
        )
        html = entities_html(_name(key), read)
    else:
        pairing = pair_files(key, [response], split=split, treebanks=treebanks or (), format=format)
        html = report_html(
            f"{_name(response)} against {_name(key)}",
            pairing.read(match, singletons, format),
            missing=pairing.missing,
            notes=pairing.notes,
        )
        missing = [f"{name}: missing from the response." for name in pairing.missing]
        for note in missing + pairing.notes:
            err.print("warning: " + printable(note))
    if output == Path("-"):
        typer.echo(html.encode(), nl=False)
    else:
        write_text(output, html)
        err.print(f"wrote {output}")


def _name(path: str) -> str:
    """Only the last part, since a page gets passed around."""
    return "stdin" if path == "-" else Path(path).absolute().name

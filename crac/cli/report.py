"""`crac report`."""

from pathlib import Path
from typing import Annotated

import typer

from crac.cli import scoring_options as options
from crac.cli.console import err
from crac.errors import CracError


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
    from crac.corpus.files.protection import Originals
    from crac.corpus.files.streams import STREAM, open_output
    from crac.report.page import entities_html, report_html
    from crac.report.tables import printable
    from crac.scoring.inputs import pair_files

    if response is None:
        found = find_annotated(key)
        Originals.of([key], found).check(output)
        _check_suffix(output)
        files = choose(found, key, split, treebanks or ())
        read = (
            (str(f.treebank), f.split or "all", read_annotated(f.source, format)) for f in files
        )
        html = entities_html(_name(key), read)
    else:
        pairing = pair_files(key, [response], split=split, treebanks=treebanks or (), format=format)
        pairing.originals.check(output)
        _check_suffix(output)
        html = report_html(
            f"{_name(response)} against {_name(key)}",
            pairing.read(match, singletons, format),
            missing=pairing.missing,
            notes=pairing.notes,
        )
        missing = [f"{name}: missing from the response." for name in pairing.missing]
        for note in missing + pairing.notes:
            err.print("warning: " + printable(note))
    with open_output(output) as file:
        file.write(html.encode())
    if output != STREAM:
        err.print(f"wrote {output}")


def _check_suffix(output: Path) -> None:
    from crac.corpus.files.suffixes import PAGE_SUFFIXES, foreign_suffix
    from crac.corpus.formats.table import format_of

    suffix = output.suffix.lower()
    if (foreign_suffix(output) or format_of(output.name)) and suffix not in PAGE_SUFFIXES:
        raise CracError(f"{output}: the page is not written as {suffix}: name a .html file")


def _name(path: str) -> str:
    """Only the last part, since a page gets passed around."""
    return "stdin" if path == "-" else Path(path).absolute().name

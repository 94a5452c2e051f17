"""`crac submit`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from crac.cli import console
from crac.cli.precision import Precision
from crac.cli.zeros import ZerosChoice, ZerosOption
from crac.resources import EXAMPLES


def submit(
    data: Annotated[
        Path | None,
        typer.Argument(
            help="A CorefUD zip, folder or file. Default: the bundled examples, "
            "or with --edition, data/YEAR."
        ),
    ] = None,
    split: Annotated[
        str, typer.Option(help="The split to resolve; test and dev also find minitest and minidev.")
    ] = "test",
    edition: Annotated[
        int | None,
        typer.Option(metavar="YEAR", help="The year of the shared task. Default: inferred."),
    ] = None,
    download: Annotated[
        bool, typer.Option("--download", help="First fetch the edition's files into DATA.")
    ] = False,
    url: Annotated[
        str | None, typer.Option(help="Download from the folder at this address instead.")
    ] = None,
    model: Annotated[
        list[str] | None,
        typer.Option(help="A name such as large, a folder or a hub id; repeat it for an ensemble."),
    ] = None,
    recipe: Annotated[
        str | None, typer.Option(help="Train with this recipe first, into OUT/model.")
    ] = None,
    overrides: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Change the recipe; may be repeated."),
    ] = None,
    out: Annotated[Path, typer.Option(help="Folder for submission.zip.")] = Path("runs/submission"),
    device: Annotated[str | None, typer.Option(help="Where to predict: cpu, cuda, ...")] = None,
    precision: Precision = "auto",
    singletons: Annotated[bool, typer.Option(help="Write entities of one mention.")] = True,
    zeros: ZerosOption = ZerosChoice.auto,
) -> None:
    """Resolve every treebank in DATA and write a validated zip; score it if DATA has gold."""
    from crac.report.tables import scores_as_table
    from crac.workflows import submission

    if data is None and edition is not None:
        data = Path("data", str(edition))
    result = submission.submit(
        data or EXAMPLES,
        out,
        split=split,
        edition=edition,
        download=download,
        url=url,
        model=model,
        recipe=recipe,
        overrides=overrides or (),
        device=device,
        precision=precision,
        singletons=singletons,
        zeros=zeros,
    )
    if result.scores:
        table = replace(scores_as_table(result.scores), title="F1 in percent, by head match")
        if data is None:
            table = replace(
                table, notes=["The examples are short and model-labelled: no benchmark."]
            )
        table.show(console.out)
    if result.exact_scores:
        note = "Apart from the mean, because these files' gold heads are placeholders."
        table = scores_as_table(result.exact_scores, [note])
        replace(table, title="F1 in percent, by exact match").show(console.out)
    if result.zero_shot:
        typer.echo(f"Zero-shot (not in the model's training): {', '.join(result.zero_shot)}")
    typer.echo(f"Wrote {result.path} with {len(result.routes)} file(s).")

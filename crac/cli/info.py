"""`crac info`."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from crac.cli.console import out
from crac.cli.scoring_options import Json
from crac.errors import CracError


def info(
    model: Annotated[
        str | None,
        typer.Argument(
            help="A model or exported adapter: a folder, a hub id, or the name of a bundled model."
        ),
    ] = None,
    as_json: Json = False,
    relist: Annotated[
        bool,
        typer.Option(
            "--relist",
            help="First list this folder's files anew in its model.json, after you changed them.",
        ),
    ] = False,
) -> None:
    """Show a model's encoder, treebanks, languages, training data, licence and scores."""
    from rich.text import Text

    from crac.model.sharing.overview import Overview
    from crac.report.tables import printable

    if relist:
        if model is None or not Path(model).is_dir():
            raise CracError("--relist needs the path of a model folder")
        from crac.model import relisting

        relisting.relist(Path(model))
    overview = Overview.open(model)
    if as_json:
        print(json.dumps(overview.to_dict(), indent=2))
        return
    kind = "Adapter" if overview.is_adapter else "Model"
    for key, value in ({kind: overview.provenance.name} | overview.facts(with_paths=True)).items():
        out.print(Text.assemble((f"{key}: ", "bold"), printable(value)), soft_wrap=True)
    out.print(*map(printable, overview.terms()), sep="\n", style="dim", soft_wrap=True)
    for table in overview.tables():
        out.print()
        if table.rows:
            replace(table, notes=()).show(out)
        for note in table.notes:
            out.print(printable(note), style="dim", soft_wrap=True)

"""`crac train`."""

import os
import shlex
from pathlib import Path
from typing import Annotated

import typer

from crac.cli import console
from crac.errors import CracError
from crac.names import legible


def train(
    recipe: Annotated[
        str,
        typer.Argument(help="smoke, cpu, gpu, finetune, another of conf/recipes, or a YAML file."),
    ],
    data: Annotated[Path, typer.Option(help="A release zip, a folder or one annotated file.")],
    out: Annotated[Path, typer.Option(help="The run folder; the same command resumes it.")],
    overrides: Annotated[
        list[str] | None, typer.Argument(help="Settings as key=value, such as joint.steps=1000.")
    ] = None,
    base: Annotated[
        str | None,
        typer.Option("--from", help="The model to start from: a name, folder or hub id."),
    ] = None,
    treebank: Annotated[
        list[str] | None,
        typer.Option(help="Train only this one (repeatable), or give a corpus its name."),
    ] = None,
    device: Annotated[
        str | None, typer.Option(help="Such as cpu, cuda:1 or mps; by default cuda if present.")
    ] = None,
) -> None:
    """Train a model, or fine-tune one."""
    from crac.corpus.files.protection import check_writable_folder
    from crac.corpus.files.treebanks import find_treebanks
    from crac.training.series import load_series, train_series

    series = load_series(recipe, overrides or ())
    if base is not None or series[0].from_bundled:
        for override in overrides or ():
            if override.startswith(("model.", "model=")):
                raise CracError(
                    f"{override}: a model that is trained further keeps its own settings"
                )
    find_treebanks(data, treebank or ())  # refuse a wrong path before the slow imports
    check_writable_folder(out)

    from crac.report.training_tables import generator_table, score_table
    from crac.training import run

    train_series(series, data, out, base=base, treebanks=treebank or (), device=device)
    if os.environ.get("RANK", "0") != "0":
        return
    scores = run.read_scores(out)
    for table in (score_table(scores), generator_table(scores)) if scores else ():
        if table is not None:
            table.show(console.out)
    if not scores and "calibrate" in series[-1].stages:
        console.out.print("There is no score: that takes a dev set, or two documents to train on.")
    for line in (
        f"The model is in {out}. Use it with:",
        f"  crac predict text.txt --model {shlex.quote(str(out))}",
        f"  resolver = crac.load({str(out)!r})",
    ):
        console.out.print(legible(line), soft_wrap=True)

"""`crac train`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from crac.cli import console
from crac.errors import CracError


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
        str | None, typer.Option("--from", help="The model to start from: a folder or a hub id.")
    ] = None,
    treebank: Annotated[
        list[str] | None,
        typer.Option(help="Train only this one (repeatable), or give a corpus its name."),
    ] = None,
) -> None:
    """Train a model, or fine-tune one."""
    from crac.corpus.files.treebanks import find_treebanks
    from crac.training.recipe import load_recipe

    settings = load_recipe(recipe, overrides or ())
    if base is not None or settings.from_bundled:
        for override in overrides or ():
            if override.startswith(("model.", "model=")):
                raise CracError(
                    f"{override}: a model that is trained further keeps its own settings"
                )
    find_treebanks(data, treebank or ())  # refuse a wrong path before the slow imports

    from crac.report.tables import OFFICIAL_FILES_NOTE, Table
    from crac.training import pipeline, run

    pipeline.train(settings, data, out, base=base, treebanks=treebank or ())
    if os.environ.get("RANK", "0") != "0":
        return
    if scores := run.read_scores(out):
        rows = [[name, row["match"], row["conll"]] for name, row in scores.items()]
        notes = ["These dev sets may have chosen thresholds and checkpoints.", OFFICIAL_FILES_NOTE]
        if hidden := [name for name, row in scores.items() if row.get("predicted_zeros")]:
            notes.insert(0, f"With predicted zeros, not the gold ones: {', '.join(hidden)}.")
        Table("Dev", ["Treebank", "Match", "CoNLL F1"], rows, notes).show(console.out)
    if generated := {name: row["generated"] for name, row in scores.items() if "generated" in row}:
        first = next(iter(generated.values()))
        columns = ["Treebank", "R", "P", "F1", *(k.replace("_", " ") for k in first["outputs"])]
        rows = [
            [name, row["recall"], row["precision"], row["f1"], *row["outputs"].values()]
            for name, row in generated.items()
        ]
        Table("Generated mentions, dev", columns, rows).show(console.out)
    console.out.print(f"The model is in {out}", soft_wrap=True)

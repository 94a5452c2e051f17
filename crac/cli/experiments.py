"""`crac ablate` and `crac transfer`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from crac.cli import console

if TYPE_CHECKING:
    from crac.workflows.outputs import Outputs

Data = Annotated[Path, typer.Option(help="A release zip or a folder.")]
Out = Annotated[Path, typer.Option(help="The folder for runs and results; repeat to resume.")]
RecipeName = Annotated[str, typer.Option(help="The recipe of the runs: a name or a YAML file.")]
Treebanks = Annotated[list[str] | None, typer.Option(help="Only this treebank (repeatable).")]
Overrides = Annotated[list[str] | None, typer.Argument(help="Recipe settings as key=value.")]


def ablate(
    data: Data,
    out: Out,
    overrides: Overrides = None,
    recipe: RecipeName = "ablation",
    treebank: Treebanks = None,
    seed: Annotated[list[int] | None, typer.Option(min=0, help="Repeatable; default 0.")] = None,
    variant: Annotated[
        list[str] | None, typer.Option(help="Only this variant and the baseline (repeatable).")
    ] = None,
    plan: Annotated[
        Path | None, typer.Option(help="Your own variants, in the form of conf/ablation.yaml.")
    ] = None,
) -> None:
    """Train with and without each part of the recipe, and compare."""
    from crac.workflows import ablation

    outputs = ablation.ablate(
        recipe,
        overrides or (),
        data,
        out,
        treebanks=treebank or (),
        seeds=seed or (0,),
        variants=variant or (),
        plan_file=plan,
    )
    _show(outputs)


def transfer(
    data: Data,
    out: Out,
    overrides: Overrides = None,
    model: Annotated[
        str | None, typer.Option(help="The model whose adapters are crossed; default the bundled.")
    ] = None,
    recipe: RecipeName = "cpu",
    treebank: Treebanks = None,
    zero_shot: Annotated[
        list[str] | None,
        typer.Option(help="Train the recipe with and without this language (repeatable)."),
    ] = None,
    target: Annotated[
        list[str] | None,
        typer.Option(help="Average and fuse the model's adapters for this treebank (repeatable)."),
    ] = None,
    documents: Annotated[
        int, typer.Option(min=0, help="Training documents that a target may use.")
    ] = 5,
    max_words: Annotated[
        int | None, typer.Option(min=1, help="Score only about so many words of each dev set.")
    ] = None,
) -> None:
    """Measure how treebanks and languages serve each other."""
    from crac.training.recipe import load_recipe

    settings = load_recipe(recipe, overrides or ())

    from crac.workflows import transfer as workflow

    tables = workflow.transfer(
        settings,
        data,
        out,
        model=model,
        treebanks=treebank or (),
        zero_shot=zero_shot or (),
        targets=target or (),
        documents=documents,
        max_words=max_words,
    )
    for table in tables:
        table.show(console.out)
    console.err.print(f"Tables, plots and the proposed groups are in {out}")


def _show(outputs: "Outputs") -> None:
    for table in outputs.tables:
        table.show(console.out)
        console.out.print()
    console.err.print(f"Wrote to {outputs.folder}: {', '.join(outputs.files)}")
    for line in outputs.advice:
        console.out.print(line, soft_wrap=True)

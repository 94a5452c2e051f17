"""`crac ablate` and `crac transfer`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from crac.cli import console

if TYPE_CHECKING:
    from crac.workflows.outputs import Outputs

Data = Annotated[Path, typer.Option(help="A release zip, a folder or one annotated file.")]
Out = Annotated[Path, typer.Option(help="The folder for runs and results; repeat to resume.")]
RecipeName = Annotated[str, typer.Option(help="The recipe of the runs: a name or a YAML file.")]
Treebanks = Annotated[list[str] | None, typer.Option(help="Only this treebank (repeatable).")]
Overrides = Annotated[list[str] | None, typer.Argument(help="Recipe settings as key=value.")]
Seeds = Annotated[
    list[int] | None, typer.Option(min=0, help="Train with this seed (repeatable). [default: 0]")
]


class Method(StrEnum):
    fine_tuned = "fine-tuned"
    new = "new"
    averaged = "averaged"
    fused = "fused"


def ablate(
    data: Data,
    out: Out,
    overrides: Overrides = None,
    recipe: RecipeName = "ablation",
    treebank: Treebanks = None,
    seed: Seeds = None,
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
        typer.Option(help="Compare ways to serve this treebank from others (repeatable)."),
    ] = None,
    documents: Annotated[
        list[int] | None,
        typer.Option(
            min=0, help="Training documents of a target; repeat it for a curve. [default: 5]"
        ),
    ] = None,
    method: Annotated[
        list[Method] | None,
        typer.Option(help="Only this way to learn from those documents (repeatable)."),
    ] = None,
    finetune_recipe: Annotated[
        str, typer.Option(help="The recipe by which the methods train on those documents.")
    ] = "finetune",
    seed: Seeds = None,
    max_words: Annotated[
        int | None, typer.Option(min=1, help="Score only about so many words of each dev set.")
    ] = None,
    matrix: Annotated[bool, typer.Option(help="Score the sources on every treebank.")] = True,
) -> None:
    """Measure how treebanks and languages serve each other, and which serves yours best."""
    from crac.training.recipe import load_recipe

    load_recipe(recipe, overrides or ())  # refuse a wrong setting before the slow imports

    from crac.workflows import transfer as workflow

    options = workflow.TransferOptions(
        recipe=recipe,
        finetune_recipe=finetune_recipe,
        overrides=overrides or (),
        model=model,
        treebanks=treebank or (),
        zero_shot=zero_shot or (),
        targets=target or (),
        documents=documents or (),
        methods=method or (),
        seeds=seed or (),
        max_words=max_words,
        matrix=matrix,
    )
    _show(workflow.transfer(data, out, options))


def _show(outputs: "Outputs") -> None:
    for table in outputs.tables:
        table.show(console.out)
        console.out.print()
    console.err.print(f"Wrote to {outputs.folder}: {', '.join(outputs.files)}")
    for line in outputs.advice:
        console.out.print(line, soft_wrap=True)

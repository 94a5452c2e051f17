"""`crac evaluate`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from crac.cli import console
from crac.cli import scoring_options as options
from crac.cli.formats import Language
from crac.cli.precision import Precision
from crac.cli.zeros import ZerosChoice, ZerosOption
from crac.errors import CracError

if TYPE_CHECKING:
    from crac.workflows.evaluation import Result


def evaluate(
    data: options.Key,
    models: Annotated[
        list[str] | None,
        typer.Option(
            "--model",
            metavar="DIR",
            help="A name such as default or large, a folder, or a hub id. "
            "Repeat it to compare each with the first.",
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            "--out", "-o", help="The folder for the predictions. Default: a new one under runs/."
        ),
    ] = None,
    split: Annotated[
        str | None, typer.Option(help="The split to score. Default: dev, where there is one.")
    ] = None,
    treebanks: Annotated[
        list[str] | None,
        typer.Option(
            "--treebank",
            metavar="NAME",
            help="Only this treebank; may be repeated. For one corpus: annotate as this treebank.",
        ),
    ] = None,
    language: Language = None,
    zeros: ZerosOption = ZerosChoice.auto,
    threshold: Annotated[
        float | None, typer.Option(metavar="P", help="Link only with this confidence, from 0 to 1.")
    ] = None,
    match: options.Match = None,
    singletons: options.Singletons = False,
    format: Annotated[
        options.AnnotatedFormat | None,
        typer.Option("--from", help="The format of stdin and of files whose suffix does not say."),
    ] = None,
    device: Annotated[str | None, typer.Option(help="Such as cpu or cuda:0.")] = None,
    precision: Precision = "auto",
    samples: Annotated[int, typer.Option(min=100, max=1_000_000, help="Resamples.")] = 10_000,
    seed: Annotated[int, typer.Option(min=0, help="Of the resampling.")] = 0,
    as_json: options.Json = False,
) -> None:
    """Predict for annotated data and score it; compare several models by a paired bootstrap."""
    from crac.inference.api.arguments import checked_threshold
    from crac.report.tables import printable
    from crac.workflows import evaluation

    if treebanks and language:
        raise CracError("give --treebank or --language, not both")
    chosen = evaluation.Options(
        split=split,
        treebanks=treebanks or (),
        language=language,
        format=format,
        zeros=zeros,
        threshold=checked_threshold(threshold),
        device=device,
        precision=precision,
        match=match,
        singletons=singletons,
        samples=samples,
        seed=seed,
    )
    results = evaluation.evaluate(data, models or (), out, chosen)
    if as_json:
        notes = [note for result in results.values() for note in result.summary.notes]
        for note in dict.fromkeys(notes + _bootstrap_notes(results)):
            console.err.print("warning: " + printable(note))
        console.print_result(evaluation.to_json(results))
    else:
        _show(results, samples)
    for label, result in results.items():
        line = printable(f"The predictions of {label} are in {result.predictions}")
        (console.err if as_json else console.out).print(line, soft_wrap=True)


def _bootstrap_notes(results: dict[str, "Result"]) -> list[str]:
    from crac.report.score_tables import few_documents_notes

    first, *others = results.values()
    documents = {name: len(counts) for name, counts in first.summary.counts.items()}
    return few_documents_notes(documents) if others else []


def _show(results: dict[str, "Result"], samples: int) -> None:
    from crac.report.score_tables import comparison_table
    from crac.report.tables import printable

    for label, result in results.items():
        console.out.print(printable(f"Model: {label}"), style="bold", soft_wrap=True)
        result.summary.show(console.out)
        console.out.print()
    for label, result in results.items():
        if difference := result.difference:
            legend = f"A is {next(iter(results))}, and B is {label}."
            console.out.print(printable(legend), style="bold", soft_wrap=True)
            notes = [f"{samples:,} resamples; p is two-sided.", *_bootstrap_notes(results)]
            table = comparison_table(difference.treebanks, difference.mean, ())
            replace(table, notes=notes).show(console.out)
            console.out.print()

"""`crac predict`."""

from functools import partial
from typing import Annotated

import typer

from crac.cli.console import err, out
from crac.cli.formats import From, InputPath, Language, Output, To
from crac.cli.zeros import ZerosChoice, ZerosOption
from crac.corpus.formats.table import FORMATS
from crac.errors import CracError


def predict(
    path: InputPath,
    output: Output = "-",
    model: Annotated[
        list[str] | None,
        typer.Option(
            metavar="DIR",
            help="A model folder or hub id; repeat it for an ensemble.",
        ),
    ] = None,
    treebank: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Annotate as this treebank; else an official name says."),
    ] = None,
    language: Language = None,
    input_format: From = None,
    output_format: To = None,
    given_mentions: Annotated[
        bool, typer.Option("--given-mentions", help="Only cluster the mentions in the input.")
    ] = False,
    singletons: Annotated[bool, typer.Option(help="Keep entities of one mention.")] = True,
    zeros: ZerosOption = ZerosChoice.auto,
    view: Annotated[
        bool, typer.Option("--view", help="Show the entities in colour, as for text in a terminal.")
    ] = False,
    device: Annotated[str | None, typer.Option(help="Such as cpu or cuda:0.")] = None,
    precision: Annotated[str, typer.Option(help="The number format to compute in.")] = "auto",
) -> None:
    """Resolve coreference in plain text, CoNLL-U, CoNLL-2012 or JSON Lines.

    The output is the input with predicted coreference. Plain text gives JSON Lines, and
    `--to text` gives the text with its pronouns replaced.
    """
    from crac.corpus.files.inputs import read_inputs
    from crac.corpus.files.outputs import plan_outputs, write_outputs
    from crac.corpus.text.tokenizer import base_language
    from crac.inference.files import check_mentions, predict_inputs, render_predictions
    from crac.progress import progress

    if treebank and language:
        raise CracError("give --treebank or --language, not both")
    if view and (output != "-" or output_format):
        raise CracError("--view prints to the terminal: it goes with neither -o nor --to")
    if given_mentions and zeros == ZerosChoice.predict:
        raise CracError("give --given-mentions or --zeros predict, not both")
    inputs = read_inputs(
        path,
        format=input_format,
        treebank=treebank,
        language=base_language(language),
        entities=given_mentions,
    )
    if given_mentions:
        check_mentions(inputs)
    if output == "-" and not output_format and out.file.isatty():
        view = view or not any(FORMATS[input.format].is_annotated for input in inputs)
    plan = None if view else plan_outputs(path, inputs, output, output_format)

    from crac.inference.predictor import Predictor

    predictor = Predictor.load(model, device=device, precision=precision)
    err.print(f"model: {' + '.join(model or ['bundled'])}")
    render = partial(render_predictions, pronouns=predictor.pronouns, singletons=singletons)
    n_words = sum(len(document.words) for input in inputs for document in input.documents)
    with progress("words", n_words) as advance:
        results = predict_inputs(
            predictor,
            inputs,
            singletons=singletons,
            given_mentions=given_mentions,
            zeros=zeros,
            on_words=advance,
        )
        if plan and output != "-":
            write_outputs(plan, render(inputs, results, plan))
            return
        finished = list(results)  # printed once the bar is gone
    if plan:
        write_outputs(plan, render(inputs, finished, plan))
    else:
        from crac.report.terminal import document_view

        for documents in finished:
            for document in documents:
                out.print(document_view(document))

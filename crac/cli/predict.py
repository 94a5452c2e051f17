"""`crac predict`."""

from collections.abc import Iterable
from enum import StrEnum
from itertools import groupby
from typing import TYPE_CHECKING, Annotated

import typer

from crac.cli.console import err, out
from crac.cli.formats import From, InputPaths, Language, Output, To
from crac.cli.precision import Precision
from crac.cli.zeros import ZerosChoice, ZerosOption
from crac.corpus.formats.table import FORMATS
from crac.errors import CracError

if TYPE_CHECKING:
    from crac.corpus.files.parts import Part


Style = StrEnum("Style", ["replace", "brackets"])


def predict(
    paths: InputPaths,
    output: Output = "-",
    model: Annotated[
        list[str] | None,
        typer.Option(
            metavar="DIR",
            help="A name such as large, a folder or a hub id; repeat it for an ensemble.",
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
    threshold: Annotated[
        float | None,
        typer.Option(
            metavar="P", help="Link only with this confidence, from 0 to 1: higher is more precise."
        ),
    ] = None,
    resolved_text: Annotated[
        bool, typer.Option("--resolved-text", help="Add resolved_text to each JSON line.")
    ] = False,
    mention_texts: Annotated[
        bool, typer.Option("--mention-texts", help="Add cluster_texts: each mention's text.")
    ] = False,
    main_mentions: Annotated[
        bool, typer.Option("--main-mentions", help="Add cluster_mains: each entity's main mention.")
    ] = False,
    style: Annotated[
        Style | None,
        typer.Option(help="Of the resolved text: replace pronouns, or add brackets: she [Anna]."),
    ] = None,
    descriptions: Annotated[
        bool, typer.Option("--descriptions", help="Also resolve descriptions and short names.")
    ] = False,
    view: Annotated[
        bool, typer.Option("--view", help="Show the entities in colour, as for text in a terminal.")
    ] = False,
    device: Annotated[str | None, typer.Option(help="Such as cpu or cuda:0.")] = None,
    precision: Precision = "auto",
) -> None:
    """Resolve coreference in plain text, Markdown, CoNLL-U, CoNLL-2012 or JSON Lines.

    The output is the input with predicted coreference. Plain text gives JSON Lines, and
    `--to text` gives the text with its pronouns replaced. Several inputs go into a folder, a zip
    or one JSON Lines file.
    """
    from crac.corpus.files.inputs import find_inputs
    from crac.corpus.files.outputs import originals_of, plan_outputs, write_outputs
    from crac.corpus.files.parts import Reader
    from crac.inference.api.arguments import checked_language, checked_threshold
    from crac.inference.files import FilePredictor, Wording, limit_kernel_cache
    from crac.inference.loading import stored_treebanks
    from crac.progress import progress

    is_styled = style is not None or descriptions
    has_keys = resolved_text or mention_texts or main_mentions
    if view and (output != "-" or output_format):
        raise CracError("--view prints to the terminal: it goes with neither -o nor --to")
    if view and (is_styled or has_keys):
        raise CracError("--view shows only the entities: leave it out to get their texts")
    if given_mentions and zeros == ZerosChoice.predict:
        raise CracError("give --given-mentions or --zeros predict, not both")
    threshold = checked_threshold(threshold)

    treebanks = stored_treebanks(model)
    code = checked_language(language, treebank, treebanks)
    inputs = find_inputs(
        paths,
        format=input_format,
        treebank=treebank,
        language=code if language else None,
        usual_language=code,
    )
    is_terminal = output == "-" and out.file.isatty()
    if is_terminal and not (output_format or is_styled or has_keys):
        view = view or not any(FORMATS[input.format].is_annotated for input in inputs)
    plan = None if view else plan_outputs(paths, inputs, output, output_format)
    if view:
        originals_of(paths, inputs).check()
    wording = Wording(
        str(style or "replace"),
        descriptions,
        resolved_text or is_styled,
        mention_texts,
        main_mentions,
    )
    for format in {plan.format_for(input) for input in inputs} - {"jsonl"} if plan else ():
        if mention_texts or main_mentions:
            raise CracError(f"{format} cannot hold the mentions' texts: say --to jsonl")
        if wording.resolved_text and FORMATS[format].is_annotated:
            raise CracError(f"{format} cannot hold a resolved text: say --to text or --to jsonl")
    reader = Reader(entities=given_mentions, needs_mentions=given_mentions, treebanks=treebanks)
    survey, parts = reader.checked(inputs)

    from crac.inference.predictor import Predictor

    limit_kernel_cache(survey)
    predictor = FilePredictor(
        Predictor.load(model, device=device, precision=precision),
        singletons=singletons,
        given_mentions=given_mentions,
        zeros=zeros,
        threshold=threshold,
        wording=wording,
    )
    err.print(f"model: {' + '.join(model or ['bundled'])}")
    predictor.announce(survey)

    def deliver(results: Iterable["Part"]) -> None:
        if plan:
            write_outputs(plan, results, predictor.renderer)
        else:
            _show(results, with_names=len(inputs) > 1)

    # A terminal cannot show the bar and the results at once.
    waits = is_terminal and survey.is_held
    with progress("words", survey.n_words, show=waits or not is_terminal) as advance:
        results = predictor.predict(parts, on_words=advance)
        if not waits:
            return deliver(results)
        finished = list(results)
    deliver(finished)


def _show(parts: Iterable["Part"], *, with_names: bool) -> None:
    from crac.report.tables import printable
    from crac.report.terminal import document_view

    for input, own in groupby(parts, lambda part: part.input):
        if with_names:
            out.print(printable(f"# {input.place}"), style="dim")
        for part in own:
            for document in part.documents:
                out.print(document_view(document))

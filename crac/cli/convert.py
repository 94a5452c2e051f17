"""`crac convert`."""

from typing import Annotated

import typer

from crac.cli.formats import From, InputPath, Language, Output, To
from crac.errors import CracError


def convert(
    path: InputPath,
    target: Annotated[
        str | None, typer.Argument(metavar="[OUTPUT]", help="The same as -o.")
    ] = None,
    output: Output = "-",
    input_format: From = None,
    output_format: To = None,
    language: Language = None,
) -> None:
    """Convert between CoNLL-U, CoNLL-2012, JSON Lines and plain text."""
    from crac.corpus.files.inputs import read_inputs
    from crac.corpus.files.outputs import plan_outputs, render, write_outputs
    from crac.corpus.formats.table import format_of

    if target and output != "-":
        raise CracError("name the output once: as the second argument or with -o")
    output = target or output
    if not (output_format or format_of(output)):
        raise CracError("name the format to convert to, with --to or by the output's suffix")
    inputs = read_inputs(path, format=input_format, language=language)
    plan = plan_outputs(path, inputs, output, output_format)
    pairs = zip(inputs, plan.formats, strict=True)
    write_outputs(plan, (render(input, input.documents, format) for input, format in pairs))

"""`crac convert`."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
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
    skeleton: Annotated[
        Path | None,
        typer.Option(
            metavar="PATH",
            help="The CoNLL-U that llm-text or llm-json annotates: a file, a folder or a zip.",
        ),
    ] = None,
    blind: Annotated[
        bool, typer.Option("--blind", help="Leave out the coreference and the empty nodes.")
    ] = False,
) -> None:
    """Convert between CoNLL-U, CoNLL-2012, JSON Lines, plain text and the LLM track's formats.

    It also reads the exports of brat, INCEpTION and Label Studio.
    """
    from crac.corpus.files.inputs import find_inputs, is_collection
    from crac.corpus.files.outputs import plan_outputs, write_outputs
    from crac.corpus.files.parts import Part, Reader
    from crac.corpus.files.rendering import Renderer
    from crac.corpus.files.skeletons import read_with_skeleton
    from crac.corpus.files.suffixes import foreign_suffix
    from crac.corpus.formats.table import format_of, skeleton_format_of
    from crac.corpus.text.languages import language_code
    from crac.corpus.zeros import without_empty_nodes

    if target and output != "-":
        raise CracError("name the output once: as the second argument or with -o")
    output = target or output
    format: str | None = output_format
    if not (format or format_of(output) or (format := skeleton_format_of(output))):
        suffix = None if is_collection(Path(output)) else foreign_suffix(Path(output))
        cause = f"{output}: the results are not written as {suffix}: " if suffix else ""
        raise CracError(f"{cause}name the format to convert to, with --to or by the suffix")
    language = language_code(language)
    parts: Iterable[Part]
    if skeleton:
        parts = read_with_skeleton(path, skeleton, format=input_format)
        inputs = [part.input for part in parts]
    else:
        inputs = find_inputs([path], format=input_format, language=language)
    plan = plan_outputs([path], inputs, output, format, skeleton=skeleton)
    if not skeleton:
        parts = Reader().parts(inputs) if plan.is_atomic else Reader().checked(inputs)[1]
    if blind:
        parts = (
            replace(p, documents=[without_empty_nodes(d.with_entities(())) for d in p.documents])
            for p in parts
        )
    write_outputs(plan, parts, Renderer())

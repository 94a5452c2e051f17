"""Where each input's result goes, in which format, and writing it there whole."""

import logging
import os
import zipfile
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from crac.corpus.files.inputs import Input, is_collection
from crac.corpus.files.parts import Part
from crac.corpus.files.protection import Originals, mark_as_output
from crac.corpus.files.rendering import Renderer
from crac.corpus.files.streams import is_stream, open_output
from crac.corpus.files.suffixes import PAGE_SUFFIXES, foreign_suffix
from crac.corpus.formats import jsonl
from crac.corpus.formats.table import FORMATS, export_suffix_format, format_of
from crac.errors import CracError
from crac.names import legible

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Plan:
    output: Path
    """A file, a folder, a zip, or STREAM."""
    format: str | None
    """Of all outputs, unless it depends on the input."""
    is_single: bool
    is_merged: bool
    """Whether several inputs go into one output."""
    needs_mark: bool = False
    """Whether it is a new folder inside an input, whose files the next run must not read."""

    @property
    def is_zip(self) -> bool:
        return self.output.suffix.lower() == ".zip"

    @property
    def is_atomic(self) -> bool:
        """Whether a fault in any input leaves no output at all."""
        return self.is_zip or (self.is_single and not is_stream(self.output))

    def format_for(self, input: Input) -> str:
        """Text, which cannot hold coreference, and a tool's export become JSON Lines by default."""
        own = FORMATS[input.format]
        return self.format or (own if own.is_annotated and own.write else jsonl.FORMAT).name

    def target(self, input: Input) -> Path:
        """An input's file, or its name in the zip."""
        if self.is_single:
            return self.output
        name, suffixes = Path(input.place), FORMATS[self.format_for(input)].suffixes
        if name.suffix.lower() not in suffixes:
            name = name.with_suffix(suffixes[0])
        return Path(legible(str(name))) if self.is_zip else self.output / name


def plan_outputs(
    paths: Sequence[Path],
    inputs: Sequence[Input],
    destination: str,
    format: str | None = None,
    *,
    skeleton: Path | None = None,
) -> Plan:
    """Decide on names and formats, and refuse now whatever would fail or do harm later.

    The format is the one named, or that of the output's suffix, or the input's own.
    """
    output = Path(destination)
    are_many = len(paths) > 1 or is_collection(paths[0])
    is_single = is_stream(output) or not (
        is_collection(output)
        or destination.endswith(("/", os.sep))
        or (are_many and not (format_of(output.name) or foreign_suffix(output)))
    )
    format = format or (format_of(output.name) if is_single else None)
    plan = Plan(output, format, is_single, is_merged=is_single and len(inputs) > 1)
    if is_single and not (format or plan.is_zip):
        _check_suffix(plan, inputs)
    if plan.is_merged and not all(_can_merge(plan.format_for(input)) for input in inputs):
        given = f"{paths[0]} holds" if len(paths) == 1 else "there are"
        advice = "name a folder, a zip or a .jsonl file with -o, or say --to jsonl"
        raise CracError(f"{given} {len(inputs)} files: {advice}")

    originals = originals_of([*paths, skeleton], inputs)
    if is_single or plan.is_zip:
        originals.check(output)
    writers: dict[str, Input] = {}
    for input in () if is_single else inputs:
        target = plan.target(input)
        if (other := writers.setdefault(str(target), input)) is not input:
            raise CracError(f"{other.source} and {input.source} would both be written to {target}")
        if not plan.is_zip:
            originals.check(target)
    return replace(plan, needs_mark=not (is_single or plan.is_zip) and originals.would_read(output))


def originals_of(paths: Sequence[Path | None], inputs: Sequence[Input]) -> Originals:
    return Originals(paths, (s for i in inputs for s in (i.source, i.skeleton, i.twin)))


def write_outputs(plan: Plan, parts: Iterable[Part], renderer: Renderer) -> None:
    """Write the parts as they come. A file or zip appears when it is complete."""
    if plan.needs_mark:
        mark_as_output(plan.output)
    with ExitStack() as stack:
        if plan.is_zip:
            stream = stack.enter_context(open_output(plan.output))
            archive = stack.enter_context(zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED))
        outputs = groupby(parts, lambda p: (plan.target(p.input), plan.format_for(p.input)))
        for (target, format), own in outputs:
            with (
                archive.open(target.as_posix(), "w", force_zip64=True)
                if plan.is_zip
                else open_output(target)
            ) as file:
                for text in renderer.render(own, format, is_merged=plan.is_merged):
                    file.writelines(text.encode().splitlines(keepends=True))
                    file.flush()


def _can_merge(format: str) -> bool:
    return format == jsonl.FORMAT.name or not FORMATS[format].is_annotated


def _check_suffix(plan: Plan, inputs: Sequence[Input]) -> None:
    """Refuse a name that promises another format. Others, such as `.out` and `.de`, are free."""
    if not (suffix := foreign_suffix(plan.output)):
        return
    meant = export_suffix_format(plan.output.name)
    if meant and any(input.format == meant for input in inputs):
        raise CracError(f"{meant} is only read, not written: name a .jsonl file, or say --to")
    is_like_input = all(
        Path(input.place).suffix.lower() == suffix and plan.format_for(input) == input.format
        for input in inputs
    )
    if is_like_input:
        return
    written = sorted({FORMATS[plan.format_for(input)].suffixes[0] for input in inputs})
    if suffix == ".json" and written == [".jsonl"]:  # Many tools give JSON Lines that name.
        if len(inputs) > 1 or FORMATS[inputs[0].format].is_annotated:  # One line is plain JSON.
            logger.warning("%s gets JSON Lines, an object for each document", plan.output)
        return
    advice = f"name a {' or '.join(written)} file, or say --to"
    advice += "; crac report makes a page of that" * (suffix in PAGE_SUFFIXES)
    raise CracError(f"{plan.output}: the results are not written as {suffix}: {advice}")

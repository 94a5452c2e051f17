"""Where each input's result goes, in which format, and writing it there whole."""

import os
import sys
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import chain, groupby
from pathlib import Path
from typing import IO

from crac.corpus.files.inputs import STREAM, Input, is_collection, is_stream
from crac.corpus.files.parts import Part
from crac.corpus.files.rendering import Renderer
from crac.corpus.formats import jsonl
from crac.corpus.formats.table import FORMATS, export_suffix_format, format_of
from crac.errors import CracError
from crac.files import atomic_path


@dataclass(frozen=True, slots=True)
class Plan:
    output: Path
    """A file, a folder, a zip, or STREAM."""
    format: str | None
    """Of all outputs, unless it depends on the input."""
    is_single: bool
    is_merged: bool
    """Whether several inputs go into one output."""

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
        return name if self.is_zip else self.output / name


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
        or (are_many and not format_of(output.name))
    )
    format = format or (format_of(output.name) if is_single else None)
    meant = export_suffix_format(output.name) if is_single and not format else None
    if meant and any(input.format == meant for input in inputs):
        raise CracError(f"{meant} is only read, not written: name a .jsonl file, or say --to")
    plan = Plan(output, format, is_single, is_merged=is_single and len(inputs) > 1)
    if plan.is_merged and not all(_can_merge(plan.format_for(input)) for input in inputs):
        given = f"{paths[0]} holds" if len(paths) == 1 else "there are"
        advice = "name a folder, a zip or a .jsonl file with -o, or say --to jsonl"
        raise CracError(f"{given} {len(inputs)} files: {advice}")

    read = [path for path in (*paths, skeleton) if path and path != STREAM]
    files = (s.path for i in inputs for s in (i.source, i.source.companion, i.skeleton) if s)
    originals = set(map(_identity, chain(read, files))) - {None}
    if is_single or plan.is_zip:
        _check_target(output, originals)
    writers: dict[str, Input] = {}
    for input in () if is_single else inputs:
        target = plan.target(input)
        if (other := writers.setdefault(str(target), input)) is not input:
            raise CracError(f"{other.source} and {input.source} would both be written to {target}")
        if not plan.is_zip:
            _check_target(target, originals)
    return plan


def write_outputs(plan: Plan, parts: Iterable[Part], renderer: Renderer) -> None:
    """Write the parts as they come. A file or zip appears when it is complete."""
    with ExitStack() as stack:
        if plan.is_zip:
            draft = stack.enter_context(atomic_path(plan.output.resolve()))
            archive = stack.enter_context(zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED))
        outputs = groupby(parts, lambda p: (plan.target(p.input), plan.format_for(p.input)))
        for (target, format), own in outputs:
            with (
                archive.open(target.as_posix(), "w", force_zip64=True)
                if plan.is_zip
                else _open(target)
            ) as file:
                for text in renderer.render(own, format, is_merged=plan.is_merged):
                    file.writelines(text.encode().splitlines(keepends=True))
                    file.flush()


@contextmanager
def _open(target: Path) -> Iterator[IO[bytes]]:
    if target == STREAM:
        yield sys.stdout.buffer
    elif is_stream(target):
        with target.open("ab") as stream:
            yield stream
    else:
        with atomic_path(target.resolve()) as draft, draft.open("wb") as file:
            yield file


def _can_merge(format: str) -> bool:
    return format == jsonl.FORMAT.name or not FORMATS[format].is_annotated


def _check_target(target: Path, originals: set[tuple[int, int] | None]) -> None:
    """An input that standard output is redirected to would be read as it grows."""
    if _identity(Path("/dev/stdout") if target == STREAM else target) in originals:
        name = "standard output" if target == STREAM else target
        raise CracError(f"{name} is an input and would be overwritten: name another output")
    if not is_stream(target):
        check_writable(target)


def _identity(path: Path) -> tuple[int, int] | None:
    if not path.is_file():
        return None
    status = path.stat()
    return status.st_dev, status.st_ino


def check_writable(target: Path) -> None:
    if target.is_dir():
        raise CracError(f"cannot write {target}: it is a folder")
    folder = next(parent for parent in target.resolve().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise CracError(f"cannot write {target}: {folder} is not a folder you may write to")

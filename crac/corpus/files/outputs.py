"""Where each input's result goes, in which format, and writing it there whole."""

import logging
import os
import sys
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from crac.corpus.document import Document
from crac.corpus.files.inputs import STREAM, Input, is_collection
from crac.corpus.formats.table import FORMATS, fit, format_documents, format_of, write_documents
from crac.corpus.zeros import has_empty_nodes
from crac.errors import CracError
from crac.files import atomic_path, write_text

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Plan:
    output: Path
    """A file, a folder, a zip, or STREAM."""
    formats: list[str]
    targets: list[Path]
    """For each input, its own file; or its name in the zip."""

    @property
    def is_zip(self) -> bool:
        return self.output.suffix.lower() == ".zip"


def plan_outputs(
    path: Path,
    inputs: Sequence[Input],
    destination: str,
    format: str | None = None,
    *,
    skeleton: Path | None = None,
) -> Plan:
    """Decide on names and formats, and refuse now whatever would fail or do harm later.

    The format is the one named, or that of the output's suffix, or the input's own; text, which
    cannot hold coreference, then becomes JSON Lines.
    """
    output = Path(destination)
    is_single = _is_stream(output) or not (
        is_collection(output)
        or destination.endswith(("/", os.sep))
        or (is_collection(path) and not format_of(output.name))
    )
    if is_single and len(inputs) > 1:
        raise CracError(f"{path} holds {len(inputs)} files: name a folder or zip with -o")
    format = format or (format_of(output.name) if is_single else None)
    formats = [format or (i.format if FORMATS[i.format].is_annotated else "jsonl") for i in inputs]
    plan = Plan(output, formats, [])
    for input, own in zip(inputs, formats, strict=True):
        name = input.place
        if name.suffix.lower() not in FORMATS[own].suffixes:
            name = name.with_suffix(FORMATS[own].suffixes[0])
        plan.targets.append(output if is_single else Path(name) if plan.is_zip else output / name)

    writers: dict[Path, Input] = {}
    for input, target in zip(inputs, plan.targets, strict=True):
        if (other := writers.setdefault(target, input)) is not input:
            raise CracError(f"{other.source} and {input.source} would both be written to {target}")
    read = [] if path == STREAM else [path, *(input.source.path for input in inputs)]
    read += [skeleton] if skeleton else []
    read += [input.skeleton.path for input in inputs if input.skeleton]
    originals = set(map(_identity, read)) - {None}
    for target in [output] if plan.is_zip else plan.targets:
        if not _is_stream(target):
            if _identity(target) in originals:
                raise CracError(
                    f"{target} is an input and would be overwritten: name another output"
                )
            check_writable(target)
    return plan


def render(
    input: Input, documents: Sequence[Document], format: str, *, singletons: bool = True
) -> str:
    """An input's documents as a file, with a warning of whatever the format cannot hold."""
    if format == "conllu" and input.skeleton:
        return write_documents(input.skeleton, documents, format=format)
    is_rewritten = format == input.format and FORMATS[format].rewrite is not None
    # A file holds whatever was read from it, but not always the zeros that were predicted for it.
    if is_rewritten and (format == "conllu" or not any(map(has_empty_nodes, documents))):
        return write_documents(input.source, documents, format=format)
    documents, losses = fit(documents, format)
    if not singletons:  # an entity may have lost all its other mentions
        documents = [
            d.with_entities(tuple(e for e in d.entities if len(e.mentions) > 1)) for d in documents
        ]
    if not is_rewritten and (unread := FORMATS[input.format].describe_unread(input.source)):
        losses.append(unread)
    if losses:
        logger.warning("%s: writing %s loses %s", input.source, format, "; ".join(losses))
    if is_rewritten:
        return write_documents(input.source, documents, format=format)
    return format_documents(documents, format)


def write_outputs(plan: Plan, texts: Iterable[str]) -> None:
    """Write each file as soon as its text comes; a zip appears when it is complete."""
    results = zip(plan.targets, texts, strict=True)
    if plan.is_zip:
        with (
            atomic_path(plan.output.resolve()) as draft,
            zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive,
        ):
            for target, text in results:
                archive.writestr(target.as_posix(), text)
        return
    for target, text in results:
        if target == STREAM:
            sys.stdout.buffer.writelines(text.encode().splitlines(keepends=True))
            sys.stdout.buffer.flush()
        elif _is_stream(target):
            with target.open("ab") as stream:
                stream.write(text.encode())
        else:
            write_text(target.resolve(), text)


def _is_stream(target: Path) -> bool:
    """Whether it must be written to, not replaced, as a pipe or /dev/stdout must."""
    is_descriptor = target.parent in (Path("/dev"), Path("/dev/fd"))
    return target == STREAM or is_descriptor or target.is_fifo() or target.is_char_device()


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

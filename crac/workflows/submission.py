"""From CorefUD data to a validated `submission.zip`, scored where the data has gold."""

import logging
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from crac.corpus.document import Document
from crac.corpus.editions import (
    Edition,
    infer_edition,
    load_edition,
    warn_of_absent,
    warn_of_foreign,
)
from crac.corpus.files.discovery import DataFile, find_files
from crac.corpus.files.download import download_edition
from crac.corpus.files.left_out import note_left_out
from crac.corpus.files.protection import Originals, mark_as_output
from crac.corpus.files.splits import select_split
from crac.corpus.files.streams import STREAM
from crac.corpus.formats.conllu import read_conllu, write_conllu
from crac.corpus.heads import has_placeholder_heads
from crac.corpus.validation import validate, warn_of_inherited
from crac.corpus.zeros import has_empty_nodes, without_empty_nodes
from crac.errors import CracError, InputError
from crac.files import atomic_path
from crac.inference.zeros import should_predict_zeros
from crac.names import legible
from crac.progress import progress
from crac.scoring.correspondence import check_same_documents
from crac.scoring.scorer import Scores, score_documents
from crac.source import Source

if TYPE_CHECKING:
    from crac.inference.predictor import Predictor, Sources

logger = logging.getLogger(__name__)

_LAST_YEAR_OF_GOLD_NODES = 2023


@dataclass(frozen=True, slots=True)
class Submission:
    path: Path
    edition: int
    routes: dict[str, str] = field(default_factory=dict)
    """For each treebank, which model resolved it."""
    zero_shot: list[str] = field(default_factory=list)
    """The treebanks that no model was trained on."""
    scores: dict[str, Scores] = field(default_factory=dict)
    """By head match, for the treebanks that have gold annotation."""
    exact_scores: dict[str, Scores] = field(default_factory=dict)
    """By exact match instead, for those whose gold heads are placeholders."""


@dataclass(frozen=True, slots=True)
class _Input:
    treebank: str
    source: Source
    documents: list[Document]
    key: list[Document]
    """The same documents, or those of the gold file where a blind one is resolved."""


def submit(
    data: Path,
    out: Path,
    *,
    split: str = "test",
    edition: int | None = None,
    download: bool = False,
    url: str | None = None,
    model: "Sources" = None,
    recipe: str | None = None,
    overrides: Sequence[str] = (),
    device: str | None = None,
    precision: str = "auto",
    singletons: bool = True,
    zeros: str = "auto",
) -> Submission:
    """Write `out/submission.zip`. With a recipe, first train `out/model` on the same data.

    `edition` is a year; without it, the names of the files decide. With `download`, that edition's
    files are first fetched into the folder `data`, from the mirror at `url` if there is one.
    Every input is read before anything slow starts, and the zip appears whole or not at all.
    """
    if model and recipe:
        raise CracError("give --model or --recipe, not both")
    if overrides and not recipe:
        raise CracError("--set changes a recipe, so it needs --recipe")
    if download and edition is None:
        raise CracError("--download needs --edition, to know which year's files to fetch")
    if url and not download:
        raise CracError("--url names a mirror, so it needs --download")
    named = None if edition is None else load_edition(edition)
    target = out / "submission.zip"
    Originals.of([data], ()).check(target)
    if download:
        if data.is_file():
            raise InputError(data, None, "is a file, and --download needs a folder")
        download_edition(str(edition), data, url=url)
    given = find_files(data)
    originals = Originals.of([data], given)
    for output in (target, STREAM):
        originals.check(output)
    files = _choose_files(given, data, split, named)
    inputs = [_read_input(file.treebank, file) for file in files if file.treebank]
    found = _check_edition(files, named)
    submission = Submission(target, found.year)
    # In 2023 the input had the gold empty nodes, so there a file without any has none to be found.
    is_whole = found.treebanks <= {item.treebank for item in inputs}
    shows_nodes = any(has_empty_nodes(d) for item in inputs for d in item.documents)
    if zeros == "auto" and found.year == _LAST_YEAR_OF_GOLD_NODES and is_whole and shows_nodes:
        logger.info("the files of %s come with their empty nodes, so --zeros keep applies", found)
        zeros = "keep"
    if originals.would_read(out):
        mark_as_output(out)
    if recipe:
        model = _train(recipe, overrides, data, out / "model", device)

    from crac.inference.predictor import Predictor  # loads torch, which takes seconds

    predictor = Predictor.load(model, device=device, precision=precision)
    responses = [
        _resolve(item, predictor, submission, singletons=singletons, zeros=zeros) for item in inputs
    ]
    with atomic_path(submission.path) as draft, zipfile.ZipFile(draft, "w") as archive:
        for response in responses:
            entry = zipfile.ZipInfo(legible(response.name))  # undated: equal files, equal zips
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, response.read_bytes(), zipfile.ZIP_DEFLATED)
    return submission


def _choose_files(
    files: list[DataFile], data: Path, split: str, edition: Edition | None
) -> list[DataFile]:
    chosen = select_split(files, split)
    if edition:  # a folder may hold one year's test files beside another's minitest files
        chosen = [file for file in files if file.split == edition.own_name(split)] or chosen
    if not chosen:
        name = edition.own_name(split) if edition else split
        cause = f"has no file named <treebank>-corefud-{name}.conllu"
        if splits := sorted({file.split for file in files if file.split}):
            cause += f"; give --split {' or '.join(splits)}"
        raise InputError(data, None, cause)
    note_left_out(data, files)
    if unnamed := [file.source.name for file in files if file.treebank is None]:
        logger.warning("skipping files without an official name: %s", ", ".join(unnamed))
    return chosen


def _read_input(treebank: str, file: DataFile) -> _Input:
    key = read_conllu(file.source)
    if file.blind is None:
        return _Input(treebank, file.source, key, key)
    documents = read_conllu(file.blind)
    check_same_documents(key, documents, file.blind)
    return _Input(treebank, file.blind, documents, key)


def _check_edition(files: list[DataFile], named: Edition | None) -> Edition:
    """The edition that was named, or else that of the files, after a warning of what is amiss."""
    edition = named or infer_edition(files)
    if named:
        warn_of_foreign(named, files)
    else:
        logger.info("taking the files for %s, by their names", edition)
    warn_of_absent(edition, files)
    return edition


def _train(
    recipe: str, overrides: Sequence[str], data: Path, out: Path, device: str | None
) -> Path:
    from crac.training.series import load_series, train_series

    train_series(load_series(recipe, overrides), data, out, device=device)
    return out


def _resolve(
    item: _Input, predictor: "Predictor", submission: Submission, *, singletons: bool, zeros: str
) -> Source:
    """Predict and validate one file, and note its model and scores in `submission`."""
    route = predictor.route(treebank=item.treebank)
    submission.routes[item.treebank] = route.describe()
    logger.info("%s: %s", item.treebank, route.describe())
    if all(own.zero_shot for own in (route, *route.others)):
        submission.zero_shot.append(item.treebank)
    blind = [document.with_entities(()) for document in item.documents]
    finds_zeros = should_predict_zeros(
        zeros, predictor, blind, name=item.source.name, treebank=item.treebank
    )
    if finds_zeros:
        blind = list(map(without_empty_nodes, blind))  # so that the bar counts what is read
    with progress(item.treebank, sum(len(document.words) for document in blind)) as advance:
        predicted = list(
            predictor.predict(
                blind, route, singletons=singletons, zeros=finds_zeros, on_words=advance
            )
        )
    response = Source.from_bytes(item.source.name, write_conllu(item.source, predicted).encode())

    problems = validate(response, made_from=item.source)
    if ours := [problem for problem in problems if not problem.inherited]:
        raise CracError(f"no submission was written, as the output is invalid: {ours[0]}")
    warn_of_inherited(problems)

    if any(document.entities for document in item.key):
        written = read_conllu(response)  # score what the organisers would read
        if has_placeholder_heads(item.key):
            exact = score_documents(item.key, written, match="exact")
            submission.exact_scores[item.treebank] = exact
        else:
            submission.scores[item.treebank] = score_documents(item.key, written)
    return response

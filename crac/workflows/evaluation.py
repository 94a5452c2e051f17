"""Predicting for annotated data with one model after another, and scoring what was written."""

import gc
import json
import logging
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from itertools import count, product
from pathlib import Path
from typing import Any

from crac.corpus.files.annotated import STDIN, read_annotated
from crac.corpus.files.discovery import EVALUATION_FILE, DataFile
from crac.corpus.files.outputs import Plan, originals_of, plan_outputs, write_outputs
from crac.corpus.files.parts import Reader
from crac.corpus.files.protection import check_writable_folder
from crac.corpus.formats.table import fit, format_documents
from crac.errors import InputError
from crac.files import write_text
from crac.inference.files import FilePredictor, Wording, limit_kernel_cache
from crac.inference.routing import ModelTreebanks
from crac.model import storage
from crac.names import legible
from crac.progress import progress
from crac.report.score_summary import ScoreSummary
from crac.scoring.bootstrap import Comparison, paired, paired_mean
from crac.scoring.inputs import Pairing
from crac.source import Source
from crac.workflows.gold_data import GoldFile, find_gold

logger = logging.getLogger(__name__)

_DEFAULT_OUT = "runs/evaluation"
_KEY = "key"


@dataclass(frozen=True, kw_only=True)
class Options:
    """As `crac predict`, `crac score` and `crac compare` have them."""

    split: str | None = None
    treebanks: Sequence[str] = ()
    language: str | None = None
    format: str | None = None
    zeros: str = "auto"
    threshold: float | None = None
    device: str | None = None
    precision: str = "auto"
    match: str | None = None
    singletons: bool = False
    samples: int = 10_000
    seed: int = 0


@dataclass(frozen=True)
class Difference:
    """From the first model, which is A."""

    mean: Comparison
    treebanks: dict[str, Comparison]


@dataclass(frozen=True)
class Result:
    predictions: Path
    summary: ScoreSummary
    difference: Difference | None

    def to_dict(self) -> dict[str, Any]:
        comparison = {"comparison": asdict(self.difference)} if self.difference else {}
        return self.summary.to_dict() | {"predictions": str(self.predictions)} | comparison


def evaluate(
    data: str, models: Sequence[str], out: Path | None, options: Options
) -> dict[str, Result]:
    """By model; none is the bundled one. All arguments are checked before anything slow starts."""
    folders = [storage.locate(model) for model in models] or [storage.locate(None)]
    models = models or [storage.DEFAULT]
    known = ModelTreebanks(folders)
    gold = find_gold(
        data,
        split=options.split,
        treebanks=options.treebanks,
        language=options.language,
        format=options.format,
        known=known,
    )
    out = out or _unused(_DEFAULT_OUT)
    _check_out(out, data)
    inputs = [file.input for file in gold]
    names = _distinct([_KEY, *map(_folder_name, models)], "{}-{}")[1:]
    plans = [plan_outputs([Path(data)], inputs, f"{out / name}/") for name in names]
    originals = originals_of([Path(data)], inputs)
    originals.check()
    for plan, input in product(plans, (file.input for file in gold if file.has_texts)):
        originals.check(_plan_of_keys(plan).target(input))
    _hint_at_treebanks(gold, known)
    results: dict[str, Result] = {}
    for label, folder, plan in zip(_distinct(models, "{} ({})"), folders, plans, strict=True):
        logger.info("model: %s", label)
        treebanks = ModelTreebanks([folder])
        own = [file.for_model(treebanks) for file in gold]
        _predict(folder, own, plan, Reader(entities=False, treebanks=known), options)
        gc.collect()  # one model at a time is in memory
        pairing = _pairing(own, plan, known)
        summary = ScoreSummary.of(pairing, options.match, options.singletons, options.format)
        first = next(iter(results.values()), None)
        difference = _difference(first.summary, summary, options) if first else None
        results[label] = Result(plan.output, summary, difference)
    write_text(out / EVALUATION_FILE, to_json(results) + "\n")
    return results


def to_json(results: dict[str, Result]) -> str:
    return json.dumps(
        {legible(label): result.to_dict() for label, result in results.items()}, indent=2
    )


def _hint_at_treebanks(gold: Sequence[GoldFile], known: ModelTreebanks) -> None:
    """A folder may have the name of a treebank that `crac predict` would not choose for it."""
    unnamed = {f.key.treebank for f in gold if not (f.input.treebank or f.input.language)}
    if names := [name for name in known if name in unnamed]:
        options = " ".join(f"--treebank {name}" for name in names)
        logger.info("a folder's name chooses no treebank; to be sure of it, say %s", options)


def _predict(
    model: Path, gold: Sequence[GoldFile], plan: Plan, reader: Reader, options: Options
) -> None:
    survey, parts = reader.checked([file.input for file in gold])

    from crac.inference.predictor import Predictor  # loads torch, which takes seconds

    limit_kernel_cache(survey)
    predictor = FilePredictor(
        Predictor.load(model, device=options.device, precision=options.precision),
        singletons=True,
        given_mentions=False,
        zeros=options.zeros,
        threshold=options.threshold,
        wording=Wording(),
    )
    predictor.announce(survey)
    # The folder is marked first, so that its predictions are never taken for data.
    write_text(plan.output.parent / EVALUATION_FILE, "{}\n")
    with progress("words", survey.n_words) as advance:
        write_outputs(plan, predictor.predict(parts, on_words=advance), predictor.renderer)


def _plan_of_keys(plan: Plan) -> Plan:
    return replace(plan, output=plan.output.parent / _KEY / plan.output.name, format="jsonl")


def _pairing(gold: Sequence[GoldFile], plan: Plan, known: ModelTreebanks) -> Pairing:
    """What is scored is what was written, so `crac score` gives the same."""
    tokenised = [file.tokenised(known) for file in gold]
    keys = _plan_of_keys(plan)
    if any(tokenised):
        logger.info("its language changes the key's words: compare and report need %s", keys.output)
    files: dict[str, list[tuple[DataFile, ...]]] = defaultdict(list)
    for file, documents in zip(gold, tokenised, strict=True):
        key = file.key
        if any(tokenised) and file.has_texts:
            documents = documents or read_annotated(key.source, file.input.format)
            key = replace(key, source=Source.from_path(keys.target(file.input)))
            write_text(key.source.path, format_documents(fit(documents, "jsonl")[0], "jsonl"))
        response = replace(key, source=Source.from_path(plan.target(file.input)))
        files[str(key.treebank)].append((key, response))
    return Pairing(dict(sorted(files.items())), [])


def _difference(first: ScoreSummary, other: ScoreSummary, options: Options) -> Difference:
    a, b, samples, seed = first.counts, other.counts, options.samples, options.seed
    each = {name: paired(a[name], b[name], samples=samples, seed=seed) for name in a}
    return Difference(paired_mean(a, b, samples=samples, seed=seed), each)


def _check_out(out: Path, data: str) -> None:
    """Only an earlier evaluation's files are ever replaced, and never the data."""
    check_writable_folder(out)
    if data != STDIN and Path(data).resolve().is_relative_to(out.resolve()):
        raise InputError(out, None, "holds the data; choose another --out")
    is_taken = out.exists() and (not out.is_dir() or any(out.iterdir()))
    if is_taken and not (out / EVALUATION_FILE).is_file():
        raise InputError(
            out, None, "holds something other than an evaluation; choose another --out"
        )


def _unused(name: str) -> Path:
    paths = (Path(f"{name}-{number}" if number > 1 else name) for number in count(1))
    return next(path for path in paths if not path.exists())


def _folder_name(model: str) -> str:
    name = Path(model).resolve().name if model in (".", "..") else Path(model).name
    return re.sub(r"[^\w-]+", "-", name).strip("-") or "model"


def _distinct(names: Sequence[str], numbered: str) -> list[str]:
    """Also where the file system ignores case."""
    taken: dict[str, str] = {}
    for name in names:
        options = (numbered.format(name, number) if number > 1 else name for number in count(1))
        free = next(option for option in options if option.casefold() not in taken)
        taken[free.casefold()] = free
    return list(taken.values())

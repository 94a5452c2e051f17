"""A run folder: its lock, its record of how it was made, and its log."""

import json
import logging
import platform
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

import yaml
from filelock import FileLock, Timeout

import crac
from crac.errors import InputError
from crac.files import remove_drafts, write_text
from crac.model.config import Confidence, ModelConfig
from crac.names import legible
from crac.scoring.scorer import Counts
from crac.training.recipe import Recipe, flatten

FORMAT = 7
RECORD = "run.json"
EARLIER = "earlier"
"""In the folder of a series, it holds the runs before the last."""
_SCORES = "scores.json"
_LOCK = ".lock"
_LIBRARIES = ("torch", "transformers", "adapters", "peft", "accelerate", "datasets")
_MAY_CHANGE = ("recipe.checkpoint_seconds", "recipe.cache_gb")  # they leave the result as it is
_BEFORE_FORMAT: dict[int, dict[str, Any]] = {
    2: {
        "version": 1,
        "data": {"zeros_on_verbs": [], "dev_zeros": "keep"},
        "model": {"heads": {"zeros": False}, "thresholds": {"zero": 0.4}},
        "objective": {"hidden_zeros": 0.0, "bare_zeros": 0.0, "dropped_pronouns": 0.0},
        "joint": {"sampling_weights": {}, "add_zero_head": False, "zero_head_rate": None},
    },
    3: {
        "model": {
            "heads": {"modifier_features": False},
            "thresholds": {"singletons": True, "confidence": Confidence().model_dump()},
        },
        "data": {"sample": 0},
        "few_shot": {
            "start": "joint",
            "max_words": 0,
            "folds": 3,
            "words_seen": 1,
            "max_epochs": 1,
        },
        "joint": {
            "passages": 0.0,
            "add_modifier_features": False,
            "fit_confidence": False,
            "stored_rank": None,
        },
    },
    4: {
        "distillation": {"teacher": None, "raw_text": None, "raw_share": 0.5, "gold_share": 0.0},
    },
    5: {"pruning": {"keep": None, "examples": 300}},
    6: {"distillation": {"vector_weight": 0.0}},
    7: {"joint": {"link_threshold": None}},
}
"""What each format added, with the values under which a run trains as it did before."""


def as_started(folder: Path, recipe: Recipe) -> Recipe:
    """If the folder holds a run of an older format, the recipe without what was added since."""
    format = _started_record(folder).get("format", FORMAT)
    return Recipe.model_validate(_as_in_format(recipe.model_dump(mode="json"), format))


def as_experiment_started(folder: Path, recipe: Recipe) -> Recipe:
    """`as_started` for a folder of runs that are compared, which must all train alike."""
    for record in sorted(folder.rglob(RECORD)):
        recipe = as_started(record.parent, recipe)
    return recipe


def base_as_started(folder: Path) -> tuple[str, ModelConfig] | None:
    """The fingerprint and config of the model that a started run began with, and has a copy of."""
    record = _started_record(folder)
    if not record.get("base"):
        return None
    return record["base"], ModelConfig.model_validate(record["recipe"]["model"])


def groups_as_started(
    folder: Path, groups: dict[str, dict[str, float]], present: Collection[str]
) -> dict[str, dict[str, float]]:
    """The groups of a started run. The bundled groups grow, and that must not stop it resuming.

    A member that is absent from the data makes no difference. A run of format 1 also goes on
    without the members that the bundled groups did not list then.
    """
    if not (record := _started_record(folder)):
        return groups
    format, recorded = record["format"], record.get("groups", {})

    def relevant(group: dict[str, float], old: dict[str, float]) -> dict[str, float]:
        return {m: w for m, w in group.items() if m in present and (format > 1 or m in old)}

    is_same = recorded.keys() == groups.keys() and all(
        relevant(groups[name], old) == relevant(old, old) for name, old in recorded.items()
    )
    return recorded if is_same else groups


@contextmanager
def claim(folder: Path, recipe: Recipe, inputs: dict[str, Any]) -> Iterator[None]:
    """Hold a folder for a new run, or for the same run again; refuse any other."""
    if not (folder / RECORD).is_file() and {*folder.glob("[!.]*")} - {folder / EARLIER}:
        raise InputError(folder, None, "holds files that are not a run; choose another --out")
    with exclusively(folder):
        remove_drafts(folder)
        identity = {"recipe": recipe.model_dump(mode="json"), **inputs}
        # Until something has been trained, a corrected command may take the folder over.
        if record := _started_record(folder):
            _refuse_changes(folder, record, identity)
        else:
            shutil.rmtree(folder / "stages", ignore_errors=True)
            _record(folder, identity)
        with _logging_to(folder / "train.log"):
            yield


@contextmanager
def exclusively(folder: Path) -> Iterator[None]:
    """The lock goes with its process, however that ends."""
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / _LOCK, blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(folder, None, "another run is writing to this folder") from None
    try:
        yield
    finally:
        lock.release()


def read_scores(folder: Path) -> dict[str, dict[str, Any]]:
    """Each treebank's dev scores, as `calibrate` left them."""
    path = folder / _SCORES
    return json.loads(path.read_bytes()) if path.is_file() else {}


def add_scores(
    folder: Path, treebank: str, match: str, counts: list[Counts], **more: object
) -> None:
    scores = sum(counts, Counts()).scores().to_dict()
    entry = {"match": match, **scores, **more, "documents": [count.values for count in counts]}
    write_text(folder / _SCORES, json.dumps(read_scores(folder) | {treebank: entry}) + "\n")


def _has_started(folder: Path) -> bool:
    return any(any(folder.glob(p)) for p in ("checkpoints/*", "stages/[!b]*/*", "model.json"))


def _record(folder: Path, identity: dict[str, Any]) -> None:
    versions = {"crac": crac.__version__, "python": platform.python_version()}
    versions |= {name: version(name) for name in _LIBRARIES}
    record = {"format": FORMAT, **identity, "versions": versions}
    write_text(folder / RECORD, json.dumps(record, indent=1) + "\n")
    recipe = yaml.safe_dump(identity["recipe"], sort_keys=False, allow_unicode=True)
    write_text(folder / "recipe.yaml", recipe)


def _read_record(folder: Path) -> dict[str, Any]:
    """In the newest format, but with its own number."""
    try:
        record = json.loads((folder / RECORD).read_bytes())
    except ValueError as error:
        raise InputError(folder / RECORD, None, f"cannot be read: {error}") from error
    format = record.get("format") if isinstance(record, dict) else None
    if format not in range(1, FORMAT + 1):
        cause = f"has format {format}, and the newest that this crac reads is {FORMAT}"
        raise InputError(folder / RECORD, None, cause)
    return record | {"recipe": _as_in_format(record["recipe"], record["format"])}


def _as_in_format(recipe: dict[str, Any], format: int) -> dict[str, Any]:
    for later in range(format + 1, FORMAT + 1):
        recipe = _overlaid(recipe, _BEFORE_FORMAT[later])
    return recipe


def _overlaid(values: dict[str, Any], others: dict[str, Any]) -> dict[str, Any]:
    return values | {
        key: _overlaid(values.get(key, {}), other) if other and isinstance(other, dict) else other
        for key, other in others.items()
    }


def _started_record(folder: Path) -> dict[str, Any]:
    """The folder's record, or none until its run has trained something."""
    return _read_record(folder) if (folder / RECORD).is_file() and _has_started(folder) else {}


def _refuse_changes(folder: Path, record: dict[str, Any], identity: dict[str, Any]) -> None:
    old, new = flatten({key: record.get(key) for key in identity}), flatten(identity)
    changes = [
        f"{key.removeprefix('recipe.')} (was {old.get(key)}, is {new.get(key)})"
        if key.startswith(("recipe.", "treebanks", "processes"))
        else key
        for key in {**old, **new}
        if old.get(key) != new.get(key) and key not in _MAY_CHANGE
    ]
    if changes:
        shown = ", ".join(changes[:6]) + (", ..." if len(changes) > 6 else "")
        cause = f"holds a run that differs in {shown}; repeat its command or choose another --out"
        raise InputError(folder, None, cause)


class _LogFile(logging.Handler):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path
        self.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))

    def emit(self, record: logging.LogRecord) -> None:
        # On a full disk, the next checkpoint stops the run with one message.
        with suppress(OSError), self._path.open("a", encoding="utf-8") as file:
            print(legible(self.format(record)), file=file)


@contextmanager
def _logging_to(path: Path) -> Iterator[None]:
    logger, handler = logging.getLogger("crac.training"), _LogFile(path)
    level = logger.level
    logger.setLevel(logging.DEBUG)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)

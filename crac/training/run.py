"""A run folder: its lock, its record of how it was made, and its log."""

import json
import logging
import platform
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

import yaml
from filelock import FileLock, Timeout

import crac
from crac.errors import InputError
from crac.files import remove_drafts, write_text
from crac.scoring.scorer import Counts
from crac.training.recipe import Recipe, flatten

FORMAT = 1
RECORD = "run.json"
_SCORES = "scores.json"
_LOCK = ".lock"
_LIBRARIES = ("torch", "transformers", "adapters", "peft", "accelerate", "datasets")
_MAY_CHANGE = ("recipe.checkpoint_seconds", "recipe.cache_gb")  # they leave the result as it is


@contextmanager
def claim(folder: Path, recipe: Recipe, inputs: dict[str, Any]) -> Iterator[None]:
    """Hold a folder for a new run, or for the same run again; refuse any other."""
    if not (folder / RECORD).is_file() and any(folder.glob("[!.]*")):
        raise InputError(folder, None, "holds files that are not a run; choose another --out")
    with exclusively(folder):
        remove_drafts(folder)
        identity = {"recipe": recipe.model_dump(mode="json"), **inputs}
        # Until something has been trained, a corrected command may take the folder over.
        if (folder / RECORD).is_file() and _has_started(folder):
            _refuse_changes(folder, identity)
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


def _refuse_changes(folder: Path, identity: dict[str, Any]) -> None:
    try:
        record = json.loads((folder / RECORD).read_bytes())
    except ValueError as error:
        raise InputError(folder / RECORD, None, f"cannot be read: {error}") from error
    if record.get("format") != FORMAT:
        raise InputError(folder / RECORD, None, f"has format {record.get('format')}, not {FORMAT}")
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
            print(self.format(record), file=file)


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

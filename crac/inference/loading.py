"""Loading a model so that other processes can use it too, and what is known without loading."""

import hashlib
import os
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from crac.inference.routing import ModelTreebanks
from crac.model.hub import without_revision
from crac.model.sharing.exported import ExportedAdapter
from crac.model.storage import BundledName, bundled_models, locate

if TYPE_CHECKING:
    from crac.inference.predictor import Predictor, Sources


@dataclass(frozen=True)
class Origin:
    """How to load a model again."""

    sources: tuple[str, ...]
    """Without any, it is the default model."""
    device: str | None
    precision: str
    stamp: str
    """It changes with the model's files, and so does any cache key made from this object."""
    adapters: tuple[str, ...] = ()
    """The exported adapters that were added, in order."""


_lock = threading.Lock()
_in_use: "WeakValueDictionary[Origin, Predictor]" = WeakValueDictionary()
_kept: "dict[Origin, Predictor]" = {}


def load(
    source: "Sources", device: str | None, precision: str, adapters: Sequence[str | Path] = ()
) -> tuple["Predictor", Origin]:
    from crac.inference.predictor import Predictor

    _prepare_for_forks()
    added = [ExportedAdapter.open(adapter) for adapter in adapters]
    predictor = Predictor.load(source, device=device, precision=precision, adapters=added)
    names = [source] if isinstance(source, str | Path) else source or []
    stamp = _stamp([*predictor.folders, *(adapter.folder for adapter in added)])
    sources = tuple(map(_from_anywhere, names, predictor.folders))
    exports = tuple(map(_from_anywhere, adapters, (adapter.folder for adapter in added)))
    origin = Origin(sources, device, precision, stamp, exports)
    _in_use[origin] = predictor
    return predictor, origin


def reload(origin: Origin) -> "Predictor":
    """The one that this process has or has inherited, or else a new one that it then keeps."""
    with _lock:
        predictor = _in_use.get(origin)
        if predictor is None:
            predictor, _ = load(origin.sources, origin.device, origin.precision, origin.adapters)
            _in_use[origin] = _kept[origin] = predictor
        return predictor


def stored_treebanks(sources: Sequence[str] | None) -> ModelTreebanks:
    """The treebanks of these models, or else of the bundled one, without loading any."""
    return ModelTreebanks(map(locate, sources) if sources else [locate(None)])


def _from_anywhere(name: str | Path, folder: Path) -> str:
    """A name for the same files in any working directory, and after an upload to the hub."""
    if Path(name).is_dir() and not isinstance(name, BundledName):
        return str(Path(name).absolute())
    if name in bundled_models():
        return BundledName(name)
    return f"{without_revision(str(name))}@{folder.name}"


def _stamp(folders: list[Path]) -> str:
    files = (file for folder in folders for file in sorted(folder.rglob("*.safetensors")))
    descriptions = (file for folder in folders for file in sorted(folder.rglob("*.json")))
    states = [(file.stat().st_size, file.stat().st_mtime_ns) for file in (*files, *descriptions)]
    return hashlib.sha256(repr(states).encode()).hexdigest()


@cache
def _prepare_for_forks() -> None:
    """A forked child lacks its parent's pools of threads, and would wait for them for ever."""
    import torch

    def use_one_thread() -> None:
        torch.set_num_threads(1)
        os.environ["TOKENIZERS_PARALLELISM"] = "false"

    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=use_one_thread)

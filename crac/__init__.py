"""Multilingual coreference resolution.

resolver = crac.load()
document = resolver.predict("Anna suchte ihren Bruder. Sie fand ihn im Garten.", language="de")
"""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from crac.errors import CracError

if TYPE_CHECKING:
    from crac.inference.api.resolver import Resolver
    from crac.inference.api.results import Document, Entity, Mention
    from crac.inference.api.sharing import export_adapter, load_encoder

__version__ = "0.1.0"
__all__ = [
    "CracError",
    "Document",
    "Entity",
    "Mention",
    "Resolver",
    "export_adapter",
    "load",
    "load_encoder",
]

_LAZY = {"Resolver": "resolver", "Document": "results", "Entity": "results", "Mention": "results"}
_LAZY |= {"export_adapter": "sharing", "load_encoder": "sharing"}


def load(
    source: str | Path | None = None,
    *,
    device: str | None = None,
    precision: str = "auto",
) -> "Resolver":
    """Load the default model, or the one in a folder, of a bundled name or under a hub id."""
    from crac.inference.api.resolver import Resolver
    from crac.inference.loading import load

    return Resolver(*load(source, device, precision))


def __getattr__(name: str) -> object:
    if name not in _LAZY:
        raise AttributeError(f"module 'crac' has no attribute {name!r}")
    return getattr(import_module(f"crac.inference.api.{_LAZY[name]}"), name)

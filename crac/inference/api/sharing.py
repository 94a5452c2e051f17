"""The library's functions that take parts out of a model."""

from pathlib import Path
from typing import Any

from crac.model.sharing import exchange
from crac.model.storage import locate


def export_adapter(
    source: str | Path | None, out: str | Path, *, treebank: str | None = None
) -> str:
    """Write one treebank of a model as the new folder `out`, and return the treebank's name.

    By default it is the one that the model got last.
    """
    return exchange.export_adapter(source, Path(out), treebank)


def load_encoder(source: str | Path | None = None) -> Any:
    """A model's shared encoder as a plain transformers model: frozen, in fp32 and on the CPU.

    It has only the layers, heads and neurons that the model keeps, with the joint training merged
    into their weights.
    """
    from crac.model.model import Model

    return Model(locate(source)).encoder.transformer

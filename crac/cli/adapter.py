"""`crac adapter export` and `crac adapter add`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from crac.cli import console
from crac.corpus.files.protection import check_writable_folder

adapter = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    help="Export one treebank's adapter, or add one to a model.",
)

_MODEL_HELP = "A name such as large, a folder or a hub id. Without it, the default model."


@adapter.command()
def export(
    out: Annotated[Path, typer.Option("--out", "-o", help="A new folder for the adapter.")],
    model: Annotated[str | None, typer.Argument(help=_MODEL_HELP)] = None,
    treebank: Annotated[
        str | None, typer.Option(metavar="NAME", help="Default: the one that the model got last.")
    ] = None,
) -> None:
    """Write a treebank's adapter, heads and thresholds as a small folder with its own card."""
    from crac.model.sharing.exchange import export_adapter

    check_writable_folder(out)
    name = export_adapter(model, out, treebank)
    size = sum(path.stat().st_size for path in out.resolve().rglob("*") if path.is_file())
    console.out.print(f"Wrote {name} to {out} ({size / 1e6:.1f} MB).", soft_wrap=True)


@adapter.command()
def add(
    adapters: Annotated[
        list[str], typer.Argument(metavar="ADAPTER...", help="Exported folders or hub ids.")
    ],
    out: Annotated[Path, typer.Option("--out", "-o", help="A new folder for the model.")],
    model: Annotated[str | None, typer.Option(metavar="DIR", help=_MODEL_HELP)] = None,
) -> None:
    """Write a copy of a model with exported adapters, of which it serves the last by default."""
    from crac.model.sharing.exchange import add_adapters

    check_writable_folder(out)
    names = add_adapters(model, adapters, out)
    console.out.print(
        f"Wrote the model with {', '.join(names)} to {out}. To use it:",
        f"  crac predict story.txt --model {shlex.quote(str(out))}",
        sep="\n",
        soft_wrap=True,
    )

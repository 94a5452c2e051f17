"""Make a finished run one of the bundled models, with the provenance that the run recorded.

    python benchmarks/bundle.py RUN NAME
    python benchmarks/accuracy.py DATA --skip --record --model FOLDER

The run's own scores are dropped, and the second command records new ones.
"""

import argparse
import shutil
from pathlib import Path

from crac.model import storage
from crac.model.descriptions import GENERATOR, TREEBANKS
from crac.model.sharing.history import provenance_of
from crac.model.sharing.provenance import Named


def bundle(run: Path, folder: Path, name: str) -> None:
    provenance = provenance_of(run)
    for part in (TREEBANKS, GENERATOR):
        shutil.rmtree(folder / part, ignore_errors=True)
    storage.link_model(run, storage.treebank_folders(run), folder)
    renamed = {"name": name, "base": Named(name=name), "scores": {}}
    provenance.model_copy(update=renamed).write(folder)


def main() -> None:
    folders = storage.bundled_models()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument("name", choices=folders)
    options = parser.parse_args()
    if options.run.resolve() == folders[options.name].resolve():
        parser.error(f"{options.run} is that model's own folder")
    bundle(options.run, folders[options.name], f"crac-{options.name}")


if __name__ == "__main__":
    main()

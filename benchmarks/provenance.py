"""Bring the provenance.json of a model in this repository up to date with its new weights.

    crac info --relist FOLDER
    python benchmarks/provenance.py DATA RUN... [--model FOLDER --name NAME]
    python benchmarks/accuracy.py DATA --skip --record [--model FOLDER]

First copy the weights and their model.json into the model's folder, and leave its old
provenance.json there. RUN... are the run folders that led from the old weights, or from the
pretrained encoder, to the new ones, in order. Only their run.json is read. The scores are dropped;
the last command adds new ones.
"""

import argparse
from pathlib import Path

from crac.corpus.files.treebanks import find_treebanks
from crac.model import storage
from crac.model.sharing.history import name_of, pretrained_of
from crac.model.sharing.provenance import (
    PROVENANCE_FILE,
    Named,
    Provenance,
    Training,
    shared_fingerprint,
)
from crac.model.sharing.runs import corpora_of, read_record


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("runs", type=Path, nargs="+")
    parser.add_argument("--model", type=Path, default=storage.BUNDLED_MODEL)
    parser.add_argument("--name", default="crac-default")
    options = parser.parse_args()
    files, trainings = find_treebanks(options.data), []
    if read_record(options.runs[0]).base is not None:
        trainings += storage.read_json(options.model / PROVENANCE_FILE, Provenance).trainings
    for run in options.runs:
        record = read_record(run)
        for name, checksums in record.data.items():
            if name not in files or files[name].fingerprints["train"] != checksums["train"]:
                parser.error(f"{options.data} lacks the train file of {name} that {run} had")
        training = Training(
            name=name_of(run),
            start=Named(name=trainings[-1].name) if trainings else None,
            stages=record.stages,
            treebanks=record.treebanks,
            corpora=corpora_of(record, files),
        )
        if all(training.model_copy(update={"start": old.start}) != old for old in trainings):
            trainings.append(training)
    provenance = Provenance(
        name=options.name,
        fingerprint=shared_fingerprint(options.model),
        base=Named(name=options.name),
        ancestors=pretrained_of(options.model),
        trainings=tuple(trainings),
    )
    provenance.write(options.model)
    print(f"{provenance.licence}, from {', '.join(corpus.name for corpus in provenance.corpora)}")


if __name__ == "__main__":
    main()

"""What a treebank's embedding and its adapter add to the joint model, in CoNLL F1.

    python benchmarks/adapters.py DATA [--model MODEL]...

The rows are the first model's shared weights on the beginning of each train set; the same on dev,
with the neutral treebank embedding and with the treebank's own; and each model with its adapters.
The gain is over the third row, with a 95% interval from a paired bootstrap of documents.
"""

import argparse
from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

from corpora import as_responses, match_for, treebanks_to_score

from crac.corpus.document import Document
from crac.corpus.files.treebanks import find_treebanks, read_all
from crac.inference.predictor import Predictor
from crac.inference.routing import Route
from crac.model.storage import link_model, locate
from crac.scoring.bootstrap import interval, mean_interval, paired_mean
from crac.scoring.scorer import Counts, counts_by_document

TRAIN_WORDS = 8000


def beginning(documents: Sequence[Document]) -> list[Document]:
    """The first documents that reach `TRAIN_WORDS`."""
    ends = list(accumulate(len(document.words) for document in documents))
    return list(documents[: bisect_left(ends, TRAIN_WORDS) + 1])


def count(
    predictor: Predictor, data: dict[str, list[Document]], route: Callable[[str], Route]
) -> dict[str, list[Counts]]:
    counts = {}
    for name, keys in data.items():
        responses = as_responses(keys, predictor.predict(keys, route(name)))
        counts[name] = counts_by_document(keys, responses, match=match_for(keys))
    return counts


def show(
    label: str, counts: dict[str, list[Counts]], base: dict[str, list[Counts]] | None = None
) -> None:
    scores = " ".join(f"{interval(own).value:.2f}" for own in counts.values())
    line = f"{label:32}{scores}  mean {mean_interval(counts).value:.2f}"
    if base:
        gain = paired_mean(base, counts).difference
        line += f"  gain {gain.value:+.2f} {gain.bounds('.2f') or ''}"
    print(line, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", action="append")
    parser.add_argument("--precision", default="auto")
    parser.add_argument("--skip", nargs="*", help="score all but these, not the nine")
    options = parser.parse_args()
    models, files = options.model or [None], find_treebanks(options.data)
    names = treebanks_to_score(options.data, options.skip)
    dev = {name: read_all(files[name].dev) for name in names}
    print(" ".join(names))
    with TemporaryDirectory() as shared:
        link_model(locate(models[0]), {}, Path(shared))
        joint = Predictor.load(shared, precision=options.precision)
        train = {name: beginning(read_all(files[name].train)) for name in names}
        show("joint, on train", count(joint, train, joint.route))
        base = count(joint, dev, joint.route)
        show("joint, neutral embedding", count(joint, dev, lambda _: Route(None, "joint")), base)
        show("joint, own embedding", base)
    for model in models:
        predictor = Predictor.load(model, precision=options.precision)
        show(model or "bundled", count(predictor, dev, predictor.route), base)


if __name__ == "__main__":
    main()

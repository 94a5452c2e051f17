"""Dev scores of the treebanks with zeros: with gold, bare, predicted and no empty nodes.

    python benchmarks/zeros.py DATA [--model MODEL] [--no-syntax]

Bare nodes are the gold ones with only their ID and DEPS. Responses are written as CoNLL-U and read
back, as the organisers would. The last column is the time with the zero head over that without,
from runs that alternate document by document.
"""

import argparse
import time
from pathlib import Path
from statistics import mean

from accuracy import without_syntax
from corpora import as_responses

from crac.corpus.document import Document
from crac.corpus.files.treebanks import find_treebanks
from crac.corpus.formats.conllu import read_conllu, write_conllu
from crac.corpus.zeros import with_bare_nodes, without_empty_nodes
from crac.inference.predictor import Predictor
from crac.scoring.scorer import score_documents
from crac.scoring.zeros import score_zeros
from crac.source import Source

COLUMNS = ("gold", "bare", "none", "predicted", "parent F1", "zero score", "time")


def measure(predictor: Predictor, name: str, source: Source, *, syntax: bool) -> list[float]:
    keys, route = read_conllu(source), predictor.route(name)
    prepare = {"gold": lambda key: key, "bare": with_bare_nodes}
    prepare |= dict.fromkeys(["none", "predicted"], without_empty_nodes)
    responses: dict[str, list[Document]] = {way: [] for way in prepare}
    seconds = dict.fromkeys(prepare, 0.0)
    for key in keys:
        for way in prepare:
            given = prepare[way](key) if syntax else without_syntax(prepare[way](key))
            start = time.perf_counter()
            responses[way] += predictor.predict([given], route, zeros=way == "predicted")
            seconds[way] += time.perf_counter() - start
    for way in ("none", "predicted"):
        written = write_conllu(source, responses[way])
        responses[way] = read_conllu(Source.from_bytes(source.name, written.encode()))
    for way in ("gold", "bare"):
        responses[way] = as_responses(keys, responses[way])
    zeros = score_zeros(keys, responses["predicted"])
    return [
        *(score_documents(keys, documents).conll for documents in responses.values()),
        zeros.zero_parent.f1,
        zeros.zero.f1,
        seconds["predicted"] / seconds["none"],
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model")
    parser.add_argument("--precision", default="fp32")
    parser.add_argument("--no-syntax", action="store_true")
    parser.add_argument("--treebanks", nargs="+", default=["cs_faust", "hu_korkor", "es_ancora"])
    options = parser.parse_args()
    predictor = Predictor.load(options.model, precision=options.precision)
    files, rows = find_treebanks(options.data, options.treebanks, split="dev"), []
    print(" " * 12 + "".join(f"{column:>11}" for column in COLUMNS))
    for name in options.treebanks:
        rows.append(measure(predictor, name, files[name].dev[0], syntax=not options.no_syntax))
        print(f"{name:12}" + "".join(f"{value:11.2f}" for value in rows[-1]), flush=True)
    print(f"{'mean':12}" + "".join(f"{mean(values):11.2f}" for values in zip(*rows, strict=True)))


if __name__ == "__main__":
    main()

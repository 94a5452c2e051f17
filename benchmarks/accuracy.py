"""Dev CoNLL F1 of a model per treebank, with 95% intervals from a bootstrap of documents.

    python benchmarks/accuracy.py DATA [--model MODEL] [--precision int8] [--no-syntax]

`--skip` names the treebanks to leave out; by default, those outside the mean of nine.
A treebank whose gold heads are placeholders is scored by exact match.
"""

import argparse
from dataclasses import replace
from pathlib import Path

from corpora import dev_documents

from crac.corpus.document import Document, Word
from crac.corpus.files.treebanks import find_treebanks
from crac.corpus.heads import has_placeholder_heads
from crac.inference.predictor import Predictor
from crac.scoring.bootstrap import Interval, interval, mean_interval
from crac.scoring.scorer import counts_by_document


def without_syntax(document: Document) -> Document:
    words = tuple(Word(word.form, word.id, is_empty=word.is_empty) for word in document.words)
    return replace(document, words=words)


def show(label: str, score: Interval) -> None:
    print(f"{label:24}{score.value:.2f} {score.bounds() or '(one document)'}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model")
    parser.add_argument("--precision", default="fp32")
    parser.add_argument("--no-syntax", action="store_true")
    parser.add_argument("--skip", nargs="*", default=["cs_faust", "de_parcorfull", "fr_ancor"])
    options = parser.parse_args()
    predictor, counts = Predictor.load(options.model, precision=options.precision), {}
    for name in sorted({*find_treebanks(options.data, split="dev")} - {*options.skip}):
        keys = dev_documents(options.data, name)
        inputs = map(without_syntax, keys) if options.no_syntax else keys
        found = predictor.predict(inputs, predictor.route(name))
        responses = [key.with_entities(own.entities) for key, own in zip(keys, found, strict=True)]
        match = "exact" if has_placeholder_heads(keys) else "head"
        counts[name] = counts_by_document(keys, responses, match=match)
        show(name, interval(counts[name]))
    show("mean", mean_interval(counts))


if __name__ == "__main__":
    main()

"""Whole documents against independent chunks, by exact match, on a treebank's dev set.

python benchmarks/literary.py MODEL DATA TREEBANK [--chunks 2000]
"""

import argparse
from pathlib import Path

from corpora import chunks, dev_documents, moved

from crac.corpus.document import Document, Entity
from crac.inference.predictor import Predictor
from crac.scoring.scorer import score_documents


def in_chunks(predictor: Predictor, treebank: str, key: Document, n_words: int) -> Document:
    starts, parts = zip(*chunks(key, n_words), strict=True)
    results = predictor.predict(parts, predictor.route(treebank))
    entities = [
        Entity(tuple(moved(mention, start) for mention in entity.mentions))
        for start, result in zip(starts, results, strict=True)
        for entity in result.entities
    ]
    return key.with_entities(tuple(entities))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("data", type=Path)
    parser.add_argument("treebank")
    parser.add_argument("--chunks", type=int, nargs="*", default=[2000])
    options = parser.parse_args()
    predictor, treebank = Predictor.load(options.model), options.treebank
    keys = dev_documents(options.data, treebank)
    runs = {"whole": list(predictor.predict(keys, predictor.route(treebank)))}
    for size in options.chunks:
        runs[f"chunks of {size}"] = [in_chunks(predictor, treebank, key, size) for key in keys]
    for label, responses in runs.items():
        for singletons in (False, True):
            scores = score_documents(keys, responses, match="exact", singletons=singletons)
            print(f"{label}, {singletons=}: CoNLL {scores.conll:.2f}, LEA {scores.lea.f1:.2f}")
        gaps = (
            later.start - earlier.end
            for response in responses
            for entity in response.entities
            for earlier, later in zip(entity.mentions, entity.mentions[1:], strict=False)
        )
        print(f"{label}: {sum(gap > 2000 for gap in gaps)} links span over 2,000 words")


if __name__ == "__main__":
    main()

"""Dev CoNLL F1 of a model per treebank, with 95% intervals from a bootstrap of documents.

    python benchmarks/accuracy.py DATA [--model MODEL] [--precision int8] [--no-syntax]

It scores the nine treebanks of the published mean or, with `--skip`, all that are not named there.
A treebank whose gold heads are placeholders is scored by exact match. The last lines give
the precision and recall of links, and the calibration error of the confidences. That error leaves
out the first 2,500 words of each dev set, on which a recipe fits the confidences.
"""

import argparse
from collections import Counter
from dataclasses import replace
from pathlib import Path

from corpora import as_responses, dev_documents, match_for, treebanks_to_score

from crac.corpus.document import Document, Word
from crac.inference.predictor import Predictor
from crac.model.sharing.history import record_scores
from crac.model.sharing.runs import score_of
from crac.scoring.alignment import align
from crac.scoring.bootstrap import Interval, interval, mean_interval
from crac.scoring.confidence import calibration_error, decisions
from crac.scoring.errors import find_errors
from crac.scoring.links import LinkAccuracy, by_distance, find_links
from crac.scoring.scorer import counts_by_document

FITTED_WORDS = 2500


def without_syntax(document: Document) -> Document:
    words = tuple(Word(word.form, word.id, is_empty=word.is_empty) for word in document.words)
    return replace(document, words=words)


def show(label: str, score: Interval) -> None:
    print(f"{label:24}{score.value:.2f} {score.bounds() or '(one document)'}", flush=True)


def show_errors(keys: list[Document], responses: list[Document], match: str) -> None:
    """Singletons count, so a mention that was found and left alone is the linker's error."""
    errors, links, total = Counter(), [], LinkAccuracy()
    for key, response in zip(keys, responses, strict=True):
        alignment = align(key, response, match=match, singletons=True)
        errors.update(error.type.value for error in find_errors(alignment))
        links += find_links(key, response, alignment)
    for link in links:
        total.add(link)
    lost = (total.in_key - total.found, total.found - total.recalled)
    shares = [f"{100 * count / total.in_key:.1f}%" for count in lost]
    print(f"  of {total.in_key} gold links, {shares[0]} lack a mention and {shares[1]} are missed")
    by_sentences = ((n, own) for n, own in by_distance(links).items() if own.found)
    print(
        "  recall where found:",
        ", ".join(f"{n}: {own.accuracy:.0f}% of {own.found}" for n, own in by_sentences),
    )
    print("  " + ", ".join(f"{count} {kind}" for kind, count in errors.most_common()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model")
    parser.add_argument("--precision", default="fp32")
    parser.add_argument("--no-syntax", action="store_true")
    parser.add_argument("--skip", nargs="*", help="score all but these, not the nine")
    parser.add_argument("--threshold", type=float)
    parser.add_argument("--errors", action="store_true", help="where each treebank loses links")
    parser.add_argument("--record", action="store_true", help="into the model's provenance.json")
    options = parser.parse_args()
    if options.record and (options.no_syntax or options.threshold is not None):
        parser.error("--record goes with neither --no-syntax nor --threshold")
    names = treebanks_to_score(options.data, options.skip)
    predictor, counts = Predictor.load(options.model, precision=options.precision), {}
    links, judged = LinkAccuracy(), []
    for name in names:
        keys = dev_documents(options.data, name)
        inputs = map(without_syntax, keys) if options.no_syntax else keys
        found = predictor.predict(inputs, predictor.route(name), threshold=options.threshold)
        responses = as_responses(keys, found)
        match = match_for(keys)
        counts[name] = counts_by_document(keys, responses, match=match)
        show(name, interval(counts[name]))
        if options.errors:
            show_errors(keys, responses, match)
        if options.record:
            record_scores(options.model, {name: score_of(counts[name], match)})
        words_before = 0
        for key, response in zip(keys, responses, strict=True):
            alignment = align(key, response, match=match, singletons=False)
            for link in find_links(key, response, alignment):
                links.add(link)
            if words_before >= FITTED_WORDS:
                judged += decisions(key, response, match=match)
            words_before += len(key.words)
    show(f"mean of {len(counts)}", mean_interval(counts))
    print(f"links: precision {links.precision:.1f}, recall {links.recall:.1f}")
    if judged:
        print(f"calibration error: {100 * calibration_error(judged):.1f} on {len(judged)} mentions")


if __name__ == "__main__":
    main()

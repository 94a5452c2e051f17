"""Tables 2 and 9 of Anikina et al. 2023: mentions and CoNLL F1 by where the mentions come from.

    python benchmarks/mentions.py MODEL DATA [--treebank en_gum]

Mentions are scored as exact spans with singletons, and CoNLL F1 by head match without them.
"""

import argparse
from pathlib import Path

from corpora import dev_documents

from crac.inference.predictor import Predictor
from crac.scoring.scorer import score_documents


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("data", type=Path)
    parser.add_argument("--treebank", default="en_gum")
    options = parser.parse_args()
    predictor, keys = Predictor.load(options.model), dev_documents(options.data, options.treebank)

    def report(label: str, given: bool = False) -> None:
        route = predictor.route(options.treebank)
        responses = list(predictor.predict(keys, route, given_mentions=given))
        found = score_documents(keys, responses, match="exact", singletons=True).mentions
        print(
            f"{label:20} mentions R {found.recall:.2f} P {found.precision:.2f} F1 {found.f1:.2f}; "
            f"CoNLL {score_documents(keys, responses).conll:.2f}",
            flush=True,
        )

    if generator := predictor.generator:
        for use in ("replace", "add"):
            generator.config = generator.config.model_copy(update={"mentions": use})
            report(f"generated, {use}")
    predictor.generator = None
    report("extracted")
    report("gold", given=True)


if __name__ == "__main__":
    main()

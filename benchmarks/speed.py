"""Words per second of crac's models and of maverick-coref, in alternating rounds.

    python -m venv peer && peer/bin/pip install maverick-coref==1.0.7 'transformers<5'
    python benchmarks/speed.py DATA --maverick peer/bin/python

maverick-coref cannot pass its encoder's 512 positions, so every system gets documents cut to that.
`--baseline` adds another checkout of crac, with its own bundled model.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path
from statistics import median
from typing import Any

import torch
from corpora import dev_documents, part, token_lists

from crac.corpus.document import Document
from crac.inference.api.resolver import Resolver
from crac.inference.predictor import Predictor
from crac.model.features.columns import Col
from crac.model.features.windows import plan_segments
from crac.model.hardware import choose_precision

MOST_SUBWORDS = 460  # maverick-coref adds speaker tokens, and splits punctuation less thriftily
WARM_UP_ROUNDS = 2  # in which oneDNN compiles its kernels, and the whole tokenizer is built


def short_documents(predictor: Predictor, data: Path, treebank: str, count: int) -> list[Document]:
    found = []
    for document in dev_documents(data, treebank)[:count]:
        features = predictor.model.featurise(document)
        sentences = features.columns[:, Col.SENTENCE]
        first = plan_segments(features.pieces, features.piece_counts, sentences, MOST_SUBWORDS)[0]
        found.append(part(document, first.start, first.end))
    return found


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    with torch.no_grad():
        work()
    return time.perf_counter() - start


def ask(peer: subprocess.Popen, **request: object) -> float:
    print(json.dumps(request), file=peer.stdin, flush=True)
    return float(peer.stdout.readline())


def start(*command: str | Path, **options: Any) -> subprocess.Popen:
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, **options)


def end_to_end(predictor: Predictor, texts: list[Any], treebank: str) -> Callable[[], float]:
    resolver = Resolver(predictor)
    return partial(timed, lambda: list(resolver.predict_many(texts, treebank=treebank)))


def bare_encoder(predictor: Predictor, documents: list[Document]) -> Callable[[], float]:
    model = predictor.model
    segments = [segment for d in documents for segment in model.featurise(d).segments]
    return partial(timed, lambda: model.encoder(segments)[-1].cpu())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--maverick", help="the Python of an environment with maverick-coref")
    parser.add_argument("--maverick-encoder", help="by default the first model's own")
    parser.add_argument("--baseline", type=Path, help="another checkout of crac")
    parser.add_argument("--model", nargs="+", default=["default"])
    parser.add_argument("--device")
    parser.add_argument("--precision", nargs="+", default=["auto"])
    parser.add_argument("--bare", action="store_true", help="also time the encoders alone")
    parser.add_argument("--treebank", default="en_gum")
    parser.add_argument("--documents", type=int, default=12)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()

    predictors = {
        f"{name} in {precision}": Predictor.load(name, device=options.device, precision=precision)
        for name, precision in product(options.model, options.precision)
    }
    first = next(iter(predictors.values()))
    documents = short_documents(first, options.data, options.treebank, options.documents)
    texts = list(map(token_lists, documents))
    systems, peers = {}, {}
    for name, predictor in predictors.items():
        systems[name] = end_to_end(predictor, texts, options.treebank)
        for _ in range(WARM_UP_ROUNDS):
            systems[name]()
        if options.bare:
            systems[f"{name}, bare encoder"] = bare_encoder(predictor, documents)
    if options.baseline:
        script = Path(__file__).with_name("checkout_peer.py")
        environment = os.environ | {"PYTHONPATH": str(options.baseline.resolve())}
        other = start(sys.executable, script, options.precision[0], env=environment)
        peers["the baseline"] = partial(ask, other, texts=texts, treebank=options.treebank)
        peers["the baseline"]()  # warms up
    if options.maverick:
        script, device = Path(__file__).with_name("maverick_peer.py"), first.model.encoder.device
        encoder = options.maverick_encoder or first.model.config.encoder.name
        peer = start(options.maverick, script, encoder, str(device))
        gold = [[(m.start, m.end - 1) for e in d.entities for m in e.mentions] for d in documents]
        maverick = partial(ask, peer, texts=texts, mentions=gold)
        peers["maverick-coref in fp32"] = partial(maverick, bf16=False)
        if choose_precision("auto", device) == "bf16":
            peers["maverick-coref in bf16"] = partial(maverick, bf16=True)

    systems |= peers
    rounds = [{name: run() for name, run in systems.items()} for _ in range(options.rounds)]
    n_words = sum(len(document.words) for document in documents)
    print(f"{n_words} words, {torch.get_num_threads()} threads")
    print("Words per second, and times those of:", ", ".join(peers) or "no peer")
    speeds = {name: n_words / median(r[name] for r in rounds) for name in systems}
    for name, speed in speeds.items():
        print(f"{name:32}{speed:7.0f}", *(f"{speed / speeds[peer]:6.2f}" for peer in peers))


if __name__ == "__main__":
    main()

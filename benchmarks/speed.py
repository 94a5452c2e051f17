"""Words per second of crac, of its bare encoder, and of maverick-coref, in alternating rounds.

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
from pathlib import Path
from statistics import median

import torch
from corpora import dev_documents, part, token_lists

from crac.corpus.document import Document
from crac.inference.api.resolver import Resolver
from crac.inference.predictor import Predictor
from crac.model.features.columns import Col
from crac.model.features.windows import plan_segments

MOST_SUBWORDS = 460  # maverick-coref adds speaker tokens, and splits punctuation less thriftily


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--maverick", help="the Python of an environment with maverick-coref")
    parser.add_argument("--maverick-encoder", help="by default the model's own")
    parser.add_argument("--baseline", type=Path, help="another checkout of crac")
    parser.add_argument("--model")
    parser.add_argument("--device")
    parser.add_argument("--precision", default="auto")
    parser.add_argument("--treebank", default="en_gum")
    parser.add_argument("--documents", type=int, default=12)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()

    predictor = Predictor.load(options.model, device=options.device, precision=options.precision)
    model, resolver = predictor.model, Resolver(predictor)
    documents = short_documents(predictor, options.data, options.treebank, options.documents)
    texts = list(map(token_lists, documents))
    segments = [segment for d in documents for segment in model.featurise(d).segments]
    systems = {
        "crac, end to end": partial(
            timed, lambda: list(resolver.predict_many(texts, treebank=options.treebank))
        ),
        "crac, bare encoder": partial(timed, lambda: model.encoder(segments)[-1].cpu()),
    }
    if options.baseline:
        other = subprocess.Popen(
            [sys.executable, Path(__file__).with_name("checkout_peer.py"), options.precision],
            env=os.environ | {"PYTHONPATH": str(options.baseline.resolve())},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        systems["the baseline"] = partial(ask, other, texts=texts, treebank=options.treebank)
        systems["the baseline"]()  # warms up
    if options.maverick:
        script = Path(__file__).with_name("maverick_peer.py")
        encoder = options.maverick_encoder or model.config.encoder.name
        peer = subprocess.Popen(
            [options.maverick, script, encoder, str(model.encoder.device)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        gold = [[(m.start, m.end - 1) for e in d.entities for m in e.mentions] for d in documents]
        for label, bf16, layers in [
            ("as released (fp32)", False, None),
            ("in bf16", True, None),
            ("in bf16, on crac's layers only", True, model.config.encoder.layers),
        ][: 2 if options.maverick_encoder else 3]:
            systems[f"maverick-coref {label}"] = partial(
                ask, peer, texts=texts, mentions=gold, bf16=bf16, layers=layers
            )

    systems["crac, end to end"]()  # warms up, and switches to the treebank's adapter
    rounds = [{name: run() for name, run in systems.items()} for _ in range(options.rounds)]
    n_words = sum(len(document.words) for document in documents)
    print(f"{n_words} words, {torch.get_num_threads()} threads, {model.encoder.dtype}")
    speeds = {name: n_words / median(r[name] for r in rounds) for name in systems}
    for name, speed in speeds.items():
        print(f"{name:48}{speed:7.0f} words/s; crac: {speeds['crac, end to end'] / speed:.2f}x")


if __name__ == "__main__":
    main()

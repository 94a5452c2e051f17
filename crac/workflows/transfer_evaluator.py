"""Scoring any of a model's treebanks on any dev set, and remembering the scores on disk."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

from crac.corpus.files.treebanks import read_all
from crac.corpus.heads import has_placeholder_heads
from crac.files import write_text
from crac.model import storage
from crac.model.model import Model
from crac.scoring.scorer import Counts
from crac.training.context import RunContext
from crac.training.data.corpus import Corpus
from crac.training.evaluation import evaluate


class TransferEvaluator:
    def __init__(self, context: RunContext, max_words: int | None) -> None:
        self._context, self._max_words = context, max_words
        self._loaded: tuple[Path, Model, dict[str, Corpus]] | None = None

    def score(
        self, folder: Path, source: str | None, targets: list[str]
    ) -> Mapping[str, list[Counts]]:
        """The model as it serves `source` (None: the joint model), on each target's dev set."""
        context, model_id = self._context, storage.fingerprint(folder)
        results = {}
        for target in targets:
            dev_id = context.files[target].fingerprints["dev"]
            identity = (model_id, source, dev_id, self._max_words, context.distributed.precision)
            name = hashlib.sha256(repr(identity).encode()).hexdigest()[:24]
            path = context.folder / "cells" / f"{name}.json"
            if not path.is_file():
                counts = self._evaluate(folder, source, target)
                write_text(path, json.dumps([count.values for count in counts]))
            results[target] = [Counts(tuple(values)) for values in json.loads(path.read_bytes())]
        return results

    def _evaluate(self, folder: Path, source: str | None, target: str) -> list[Counts]:
        context = self._context
        if self._loaded is None or self._loaded[0] != folder:
            self._loaded = (folder, context.load_model(folder), {})
        _, model, corpora = self._loaded
        if target not in corpora:
            dev = read_all(context.files[target].dev)
            match = "exact" if has_placeholder_heads(dev) else "head"
            corpora[target] = Corpus(target, [], [(d, model.featurise(d)) for d in dev], match)
        stored = storage.treebank_folders(folder).get(source or "")
        specialisation = storage.Specialisation.read(stored) if stored else storage.Specialisation()
        model.specialise(source or "", specialisation)
        return evaluate(
            model,
            context.encodings(model.encoder),
            corpora[target],
            specialisation.thresholds or model.config.thresholds,
            context.distributed,
            max_words=self._max_words,
            as_treebank=source or "",
        )

"""Scoring a model on a dev set once: its predictions and their counts stay on disk."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import torch

from crac.corpus.files.treebanks import TreebankFiles, read_all
from crac.corpus.heads import has_placeholder_heads
from crac.files import write_text
from crac.model import storage
from crac.model.features.columns import Col
from crac.model.generator.generator import Generator
from crac.model.hardware import floating
from crac.model.memory import explaining_out_of_memory
from crac.model.model import Model
from crac.scoring.scorer import Counts
from crac.training.context import RunContext
from crac.training.data.cache import TensorCache
from crac.training.data.corpus import Corpus
from crac.training.engine.distributed import Distributed
from crac.training.evaluation import predict_dev
from crac.training.recipe import Recipe
from crac.training.stages.generation import propose_dev
from crac.workflows.predictions import keep_predictions
from crac.workflows.results import Amount, Scored

_Cell = dict[str, Any]


class Evaluator:
    """Its `key` and `predictions` arguments are folders inside the experiment's."""

    def __init__(
        self, folder: Path, recipe: Recipe, lower_cache: TensorCache, max_words: int | None = None
    ) -> None:
        self._folder, self._lower_cache, self._max_words = folder, lower_cache, max_words
        self._context = RunContext(recipe, {}, Distributed(recipe.precision), folder, lower_cache)
        self._fingerprint = cache(storage.fingerprint)
        self._loaded: tuple[str, Model, dict[str, Corpus]] | None = None

    def score(
        self,
        model: Path,
        source: str | None,
        target: TreebankFiles,
        *,
        key: Path,
        predictions: Path,
    ) -> Scored:
        """The model as it serves `source` (None: the joint model), on the target's dev set."""
        distributed, dev_id = self._context.distributed, target.fingerprints["dev"]
        max_words = self._max_words

        def compute() -> _Cell:
            loaded, corpora = self._load(model)
            if dev_id not in corpora:
                dev = read_all(target.dev)
                match = "exact" if has_placeholder_heads(dev) else "head"
                featurised = [(document, loaded.featurise(document)) for document in dev]
                corpora[dev_id] = Corpus(target.name, [], featurised, match)
            corpus = replace(corpora[dev_id], name=target.name).first_of_dev(max_words)
            return self._predict(model, source, corpus, distributed.dtype, key, predictions)

        identity = (self._fingerprint(model), source, dev_id, max_words, distributed.precision)
        return _scored(self._remembered(predictions / target.name, identity, compute))

    def score_run(
        self, run: Path, recipe: Recipe, files: TreebankFiles, *, key: Path, predictions: Path
    ) -> Scored | None:
        """A run's own treebank, as the `calibrate` stage scores it; None without a dev set."""

        def compute() -> _Cell:
            model, context = self._load(run)[0], self._context_of(recipe, files)
            corpus = context.corpus(files.name, model).first_of_dev(recipe.data.calibration_words)
            if not corpus.dev:
                return {}
            if not (run / storage.GENERATOR).is_dir():
                corpus = context.for_scoring(corpus, model)
            dtype = floating(context.distributed.dtype)
            return self._predict(run, files.name, corpus, dtype, key, predictions)

        identity = (self._fingerprint(run), files.fingerprints)
        cell = self._remembered(predictions / files.name, identity, compute)
        return _scored(cell) if "counts" in cell else None

    def trained_on(self, run: Path, recipe: Recipe, files: TreebankFiles) -> Amount:
        """How much of the treebank the run's recipe gave it to train on."""

        def compute() -> _Cell:
            splitter = self._load(run)[0].encoder.splitter
            train = self._context_of(recipe, files).read_corpus(files.name, splitter).train
            words = sum(int((d.features.columns[:, Col.EMPTY] == 0).sum()) for d in train)
            return {"documents": len(train), "words": words}

        identity = (self._fingerprint(run), files.fingerprints)
        cell = self._remembered(run / files.name, identity, compute)
        return Amount(cell["documents"], cell["words"])

    def _context_of(self, recipe: Recipe, files: TreebankFiles) -> RunContext:
        named, distributed = {files.name: files}, self._context.distributed
        return RunContext(recipe, named, distributed, self._folder, self._lower_cache)

    def _load(self, folder: Path) -> tuple[Model, dict[str, Corpus]]:
        """The model, and the dev sets that were featurised for it."""
        if self._loaded is None or self._loaded[0] != self._fingerprint(folder):
            self._loaded = (self._fingerprint(folder), self._context.load_model(folder), {})
        return self._loaded[1:]

    def _predict(
        self,
        folder: Path,
        source: str | None,
        corpus: Corpus,
        dtype: torch.dtype,
        key: Path,
        predictions: Path,
    ) -> _Cell:
        model, distributed = self._load(folder)[0], self._context.distributed
        stored = storage.treebank_folders(folder).get(source or "")
        specialisation = storage.Specialisation.read(stored) if stored else storage.Specialisation()
        model.specialise(source or "", specialisation)
        proposals = None
        if (folder / storage.GENERATOR).is_dir():
            generator = Generator.open(folder / storage.GENERATOR)
            proposals = propose_dev(generator.place(distributed.device, distributed.dtype), corpus)
        pairs = predict_dev(
            model,
            self._context.encodings(model.encoder, dtype=dtype),
            corpus,
            specialisation.thresholds or model.config.thresholds,
            distributed,
            as_treebank=source or "",
            proposals=proposals,
        )
        *files, counts = keep_predictions(list(pairs), corpus.name, corpus.match, key, predictions)
        return {
            "files": {self._name(file): _digest(file) for file in files},
            "counts": [count.values for count in counts],
            "words": sum(not word.is_empty for gold, _ in corpus.dev for word in gold.words),
            "match": corpus.match,
            "predicted_zeros": corpus.predicts_zeros,
        }

    def _remembered(self, place: Path, identity: object, compute: Callable[[], _Cell]) -> _Cell:
        """What was computed for this place, if from the same inputs and its files are unchanged."""
        name = hashlib.sha256(self._name(place).encode()).hexdigest()[:24]
        path = self._folder / "cells" / f"{name}.json"
        if path.is_file():
            cell = json.loads(path.read_bytes())
            files = cell.get("files", {}).items()
            is_intact = all(_digest(self._folder / file) == digest for file, digest in files)
            if cell["identity"] == repr(identity) and is_intact:
                return cell
        device = self._context.distributed.device
        with explaining_out_of_memory(device, "free some, or choose a smaller model"):
            cell = compute() | {"identity": repr(identity)}
        write_text(path, json.dumps(cell))
        return cell

    def _name(self, path: Path) -> str:
        return path.relative_to(self._folder).as_posix()


def _scored(cell: Mapping[str, Any]) -> Scored:
    counts = [Counts(tuple(values)) for values in cell["counts"]]
    key, predictions = cell["files"]
    dev = Amount(len(counts), cell["words"])
    return Scored(counts, dev, cell["match"], cell["predicted_zeros"], key, predictions)


def _digest(path: Path) -> str | None:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else None

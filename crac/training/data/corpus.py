"""A treebank ready for training: featurised once, and kept in the `datasets` cache."""

import hashlib
import inspect
import logging
import random
from dataclasses import dataclass, replace
from pathlib import Path

import datasets
import numpy as np
from filelock import FileLock

import crac.corpus
import crac.model.features
import crac.source
import crac.training.data.gold
from crac.corpus.document import Document
from crac.corpus.files.treebanks import TreebankFiles, read_all
from crac.corpus.heads import has_placeholder_heads
from crac.errors import InputError
from crac.files import atomic_path
from crac.model.features.columns import Col, Ints
from crac.model.features.featurise import Features, featurise
from crac.model.features.pieces import Splitter
from crac.training.data.gold import TrainingDocument, gold_mentions
from crac.training.recipe import DataSettings

logger = logging.getLogger(__name__)

_CODE_BEHIND_FEATURES = (crac.corpus, crac.model.features, crac.source, crac.training.data.gold)
_ARRAYS = ("columns", "pieces", "piece_counts", "mentions")


@dataclass(frozen=True, eq=False)
class Corpus:
    name: str
    train: list[TrainingDocument]
    dev: list[tuple[Document, Features]]
    match: str
    """How its mentions are compared in scoring: by head, or exactly if it has no real heads."""

    def mark_pronouns(self, keys: Ints) -> None:
        for features in [d.features for d in self.train] + [features for _, features in self.dev]:
            features.mark_pronouns(keys)

    def first_of_dev(self, max_words: int | None) -> "Corpus":
        """With only the first dev documents that reach so many words."""
        if max_words is None:
            return self
        ends = np.cumsum([len(key.words) for key, _ in self.dev])
        return replace(self, dev=self.dev[: np.searchsorted(ends, max_words) + 1])


def load_corpus(files: TreebankFiles, splitter: Splitter, settings: DataSettings) -> Corpus:
    held_out = settings.held_out
    train, dev = _training_documents(files, splitter), read_all(files.dev)
    if not any(len(document.mentions) for document in train):
        raise InputError(files.train[0], None, f"{files.name} has no coreference to train on")
    if not dev and held_out and len(train) > 1:
        count = min(max(1, round(held_out * len(train))), len(train) - 1)
        # Not the run's seed: a later run on this corpus must not train on this run's dev set.
        chosen = set(random.Random(0).sample(range(len(train)), count))
        dev = [document for i, document in enumerate(read_all(files.train)) if i in chosen]
        train = [document for i, document in enumerate(train) if i not in chosen]
        names = ", ".join(document.id for document in dev)
        logger.info("%s has no dev set; holding out %d documents: %s", files.name, count, names)
    elif not dev:
        logger.warning("%s has no dev set: no early stopping, thresholds or scores", files.name)
    if settings.train_documents and settings.train_documents < len(train):
        train = random.Random(0).sample(train, settings.train_documents)
    featurised = [(document, featurise(document, splitter)) for document in dev]
    return Corpus(files.name, train, featurised, "head" if train[0].has_heads else "exact")


def _training_documents(files: TreebankFiles, splitter: Splitter) -> list[TrainingDocument]:
    folder = Path(datasets.config.HF_DATASETS_CACHE, "crac", _cache_key(files, splitter))
    folder.parent.mkdir(parents=True, exist_ok=True)
    datasets.disable_progress_bars()
    with FileLock(folder.with_suffix(".lock")):
        if not folder.is_dir():
            logger.info("reading %s", files.name)
            with atomic_path(folder) as draft:
                _featurise_all(files, splitter).save_to_disk(draft)
    table = datasets.load_from_disk(folder).with_format("arrow")[:]
    documents = []
    for row in range(len(table)):
        columns, pieces, counts, mentions = (
            table[key][row].values.to_numpy().astype(np.int64) for key in _ARRAYS
        )
        name, forms, has_heads = (table[key][row].as_py() for key in ("id", "forms", "has_heads"))
        features = Features(forms, columns.reshape(-1, len(Col)), pieces, counts, splitter.window)
        mentions = mentions.reshape(-1, 4)
        documents.append(TrainingDocument(files.name, name, features, mentions, has_heads))
    return documents


def _featurise_all(files: TreebankFiles, splitter: Splitter) -> datasets.Dataset:
    documents = read_all(files.train)
    if not documents:
        raise InputError(files.train[0], None, "holds no documents to train on")
    rows: dict[str, list] = {key: [] for key in ("id", "forms", *_ARRAYS)}
    for document in documents:
        features = featurise(document, splitter)
        mentions = gold_mentions(document, features.columns[:, Col.SENTENCE])
        rows["id"].append(document.id)
        rows["forms"].append(features.forms)
        arrays = (features.columns, features.pieces, features.piece_counts, mentions)
        for key, array in zip(_ARRAYS, arrays, strict=True):
            rows[key].append(array.ravel().astype(np.int32))
    rows["has_heads"] = [not has_placeholder_heads(documents)] * len(documents)
    return datasets.Dataset.from_dict(rows)


def _cache_key(files: TreebankFiles, splitter: Splitter) -> str:
    """Changes with the data, the tokenizer, and the code that reads and featurises."""
    digest = hashlib.sha256(f"{files.fingerprints['train']} {splitter.fingerprint}".encode())
    digest.update(" ".join(source.name for source in files.train).encode("utf-8", "replace"))
    for path in code_behind_features():
        digest.update(path.read_bytes())
    return digest.hexdigest()[:32]


def code_behind_features() -> list[Path]:
    """This file, and those of the modules and packages that decide what the cache holds."""
    paths = [Path(__file__)]
    for module in _CODE_BEHIND_FEATURES:
        path = Path(inspect.getfile(module))
        paths += sorted(path.parent.rglob("*.py")) if path.name == "__init__.py" else [path]
    return paths

"""A treebank ready for training: featurised once, and kept in the `datasets` cache."""

import hashlib
import inspect
import logging
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import datasets
import numpy as np
from filelock import FileLock

import crac.corpus
import crac.model.features
import crac.source
import crac.training.data.gold
import crac.training.data.zero_views
from crac.corpus.document import Document
from crac.corpus.files.treebanks import TreebankFiles, read_all
from crac.corpus.heads import has_placeholder_heads
from crac.errors import InputError
from crac.files import atomic_path
from crac.model.features.columns import Col, Ints
from crac.model.features.featurise import Features, featurise
from crac.model.features.pieces import Splitter
from crac.training.data.gold import TrainingDocument, gold_mentions
from crac.training.data.zero_views import BARE, View, zero_views
from crac.training.recipe import DataSettings

logger = logging.getLogger(__name__)

_CODE_BEHIND_FEATURES = (
    crac.corpus,
    crac.model.features,
    crac.source,
    crac.training.data.gold,
    crac.training.data.zero_views,
)
_VALUES = ("id", "view", "forms", "has_heads", "has_zeros")
_ARRAYS = ("columns", "pieces", "piece_counts", "mentions", "zeros")


@dataclass(frozen=True, eq=False)
class Corpus:
    name: str
    train: list[TrainingDocument]
    dev: list[tuple[Document, Features]]
    match: str
    """How its mentions are compared in scoring: by head, or exactly if it has no real heads."""
    predicts_zeros: bool = False
    """Whether the features in `dev` are those of the documents without their empty nodes."""
    positions: Sequence[int] = ()
    """Where each of `train` is among the documents of the train files."""

    @property
    def n_words(self) -> int:
        return sum(len(document.features.forms) for document in self.train)

    @property
    def marks_zeros(self) -> bool:
        return any(BARE in document.views for document in self.train)

    def mark_pronouns(self, keys: Ints) -> None:
        views = [view for d in self.train for view in (d, *d.views.values())]
        for features in [view.features for view in views] + [features for _, features in self.dev]:
            features.mark_pronouns(keys)

    def first_of_dev(self, max_words: int | None) -> "Corpus":
        """With only the first dev documents that reach so many words."""
        if max_words is None:
            return self
        ends = np.cumsum([len(key.words) for key, _ in self.dev])
        return replace(self, dev=self.dev[: np.searchsorted(ends, max_words) + 1])


def load_corpus(
    files: TreebankFiles, splitter: Splitter, settings: DataSettings, *, too_small: int = 0
) -> Corpus:
    """Where there is no dev set, one is held out, unless there are only `too_small` words."""
    documents = _training_documents(files, splitter, on_verbs=files.name in settings.zeros_on_verbs)
    dev = read_all(files.dev)
    if not any(len(document.mentions) for document in documents):
        raise InputError(files.train[0], None, f"{files.name} has no coreference to train on")

    def sampled(positions: list[int]) -> list[int]:
        count = settings.train_documents or len(positions)
        rng = random.Random(settings.sample)
        return rng.sample(positions, count) if count < len(positions) else positions

    positions = sampled(everything := list(range(len(documents))))
    needs_dev = not dev and sum(len(documents[i].features.forms) for i in positions) > too_small
    if needs_dev and settings.held_out and len(documents) > 1:
        count = min(max(1, round(settings.held_out * len(documents))), len(documents) - 1)
        # Not the run's seed: a later run on this corpus must not train on this run's dev set.
        chosen = set(random.Random(0).sample(everything, count))
        dev = [document for i, document in enumerate(read_all(files.train)) if i in chosen]
        positions = sampled([i for i in everything if i not in chosen])
        names = ", ".join(document.id for document in dev)
        logger.info("%s has no dev set; holding out %d documents: %s", files.name, count, names)
    elif needs_dev:
        logger.warning("%s has no dev set: no early stopping, thresholds or scores", files.name)
    train = [documents[i] for i in positions]
    featurised = [(document, featurise(document, splitter)) for document in dev]
    has_heads = all(d.has_heads for d in documents) and not any(d.lacks_heads for d in dev)
    match = "head" if has_heads else "exact"
    return Corpus(files.name, train, featurised, match, positions=positions)


def _training_documents(
    files: TreebankFiles, splitter: Splitter, *, on_verbs: bool
) -> list[TrainingDocument]:
    key = _cache_key(files, splitter) + "-on-verbs" * on_verbs
    folder = Path(datasets.config.HF_DATASETS_CACHE, "crac", key)
    folder.parent.mkdir(parents=True, exist_ok=True)
    datasets.disable_progress_bars()
    with FileLock(folder.with_suffix(".lock")):
        if not folder.is_dir():
            logger.info("reading %s", files.name)
            with atomic_path(folder) as draft:
                _featurise_all(files, splitter, on_verbs=on_verbs).save_to_disk(draft)
    table = datasets.load_from_disk(folder).with_format("arrow")[:]
    documents: list[TrainingDocument] = []
    for row in range(len(table)):
        columns, pieces, counts, mentions, zeros = (
            table[key][row].values.to_numpy().astype(np.int64) for key in _ARRAYS
        )
        name, view, forms, has_heads, has_zeros = (table[key][row].as_py() for key in _VALUES)
        features = Features(forms, columns.reshape(-1, len(Col)), pieces, counts, splitter.window)
        targets = zeros.reshape(-1, 3) if has_zeros else None
        document = TrainingDocument(
            files.name, name, features, mentions.reshape(-1, 4), has_heads, targets
        )
        if view:
            documents[-1].views[view] = document
        else:
            documents.append(document)
    return documents


def _featurise_all(files: TreebankFiles, splitter: Splitter, *, on_verbs: bool) -> datasets.Dataset:
    """A row for each document, followed by one for each of its views."""
    documents = read_all(files.train)
    if not documents:
        raise InputError(files.train[0], None, "holds no documents to train on")
    declares_heads = not has_placeholder_heads(d for d in documents if not d.lacks_heads)
    rows: dict[str, list] = {key: [] for key in (*_VALUES, *_ARRAYS)}
    for document, others in zip(documents, zero_views(documents, on_verbs=on_verbs), strict=True):
        has_heads = declares_heads and not document.lacks_heads
        for view in (View("", document, None), *others):
            features = featurise(view.document, splitter)
            mentions = gold_mentions(view.document, features.columns[:, Col.SENTENCE])
            zeros = np.zeros(0) if view.zeros is None else view.zeros
            arrays = (features.columns, features.pieces, features.piece_counts, mentions, zeros)
            values = (document.id, view.name, features.forms, has_heads, view.zeros is not None)
            flat = (array.ravel().astype(np.int32) for array in arrays)
            for column, value in zip(rows.values(), (*values, *flat), strict=True):
                column.append(value)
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

"""Text without annotation, as documents for a teacher to label."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from crac.corpus.catalog import language_of
from crac.corpus.document import Document
from crac.corpus.files.inputs import Input, find_inputs
from crac.corpus.files.parts import Reader
from crac.corpus.text.languages import AUTO, treebank_language
from crac.corpus.zeros import without_empty_nodes
from crac.errors import InputError
from crac.inference.routing import choose_route
from crac.model.model import Model
from crac.training.data.gold import TrainingDocument
from crac.training.data.zero_views import HIDDEN


def raw_text_fingerprint(path: Path) -> str:
    digest = hashlib.sha256()
    for input in _inputs(path):
        digest.update(f"{input.language} {len(data := input.source.read_bytes())} ".encode() + data)
    return digest.hexdigest()


def read_raw_text(path: Path, excluded: Collection[str]) -> Iterator[Document]:
    """Any annotation in the files is ignored."""
    for part in Reader(entities=False).parts(_inputs(path)):
        yield from (d for d in part.documents if d.words and d.language not in excluded)


def load_raw_text(
    path: Path, model: Model, treebanks: Collection[str], excluded: Collection[str]
) -> dict[str, list[TrainingDocument]]:
    """By language. The treebanks of a language take turns in having a document."""
    by_language: dict[str, list[Document]] = defaultdict(list)
    for document in read_raw_text(path, excluded):
        by_language[document.language or ""].append(document)
    if not by_language:
        raise InputError(path, None, "holds no text to label that data.exclude leaves")
    found = {}
    for language, documents in sorted(by_language.items()):
        serving = choose_route(treebanks, None, language or None).treebank or ""
        turns = [name for name in treebanks if language_of(name) == language] or [serving]
        found[language] = [
            _unlabelled(document, model, turns[number % len(turns)])
            for number, document in enumerate(documents)
        ]
    return found


def _inputs(path: Path) -> list[Input]:
    """A name such as `de.jsonl` gives the language, which is else detected."""
    return [
        replace(input, language=input.language or _named_language(input) or AUTO)
        for input in find_inputs([path])
    ]


def _named_language(input: Input) -> str | None:
    stem = Path(input.source.name).stem
    return treebank_language(stem) if len(stem) == 2 else None


def _unlabelled(document: Document, model: Model, treebank: str) -> TrainingDocument:
    """In its one view, the teacher also predicts zeros."""
    features, nothing = model.featurise(without_empty_nodes(document)), np.zeros((0, 4), np.int64)
    plain = TrainingDocument(treebank, document.id, features, nothing, has_heads=True, is_raw=True)
    return replace(plain, views={HIDDEN: replace(plain, zeros=nothing[:, :3])})

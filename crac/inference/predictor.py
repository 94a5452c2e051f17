"""Running a stored model, or an ensemble of several, over a stream of documents."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import torch

from crac.corpus.document import Document
from crac.errors import InputError
from crac.inference.decoding.decoder import DocumentDecoder
from crac.inference.decoding.proposals import propose
from crac.inference.member import Member, open_model
from crac.inference.routing import Route
from crac.model.features.featurise import aligned_segments
from crac.model.features.windows import Segment
from crac.model.generator.generator import Generator
from crac.model.hardware import DTYPES, choose_device, choose_precision
from crac.model.model import BaseModel
from crac.model.storage import GENERATOR, locate

# How much text is sorted into batches at once: it bounds memory and how far input is read ahead.
_WORDS_AHEAD = {"cpu": 3000, "accelerator": 100_000}
_MOST_DOCUMENTS_AHEAD = 4096

Sources = str | Path | Sequence[str | Path] | None
_Item = tuple[
    DocumentDecoder, tuple[Segment, ...]
]  # a segment for each member; none ends the document


class Predictor:
    """Safe to share between threads, which take turns on the models."""

    def __init__(self, *models: BaseModel, generator: Generator | None = None) -> None:
        self.model, self.generator = models[0], generator
        self.pronouns = frozenset(word for model in models for word in model.vocabulary.pronouns)
        self._members = [Member(model) for model in models]
        self._lock = threading.RLock()

    @classmethod
    def load(
        cls, source: Sources = None, *, device: str | None = None, precision: str = "auto"
    ) -> "Predictor":
        """Several sources make an ensemble, and none is the bundled model."""
        place = choose_device(device)
        sources = [source] if isinstance(source, str | Path) else source
        folders = [locate(its) for its in sources] if sources else [locate(None)]
        dtype = DTYPES[choose_precision(precision, place)]
        generator = None
        for folder in folders:
            if (folder / GENERATOR).is_dir():
                if len(folders) > 1:
                    cause = "generates its mentions, so it cannot be part of an ensemble"
                    raise InputError(folder, None, cause)
                generator = Generator.open(folder / GENERATOR).place(place, dtype)
        return cls(*(open_model(folder, place, dtype) for folder in folders), generator=generator)

    def route(self, treebank: str | None = None, language: str | None = None) -> Route:
        first, *others = (member.route(treebank, language) for member in self._members)
        return replace(first, others=tuple(others))

    def predict(
        self,
        documents: Iterable[Document],
        route: Route,
        *,
        singletons: bool = True,
        given_mentions: bool = False,
        on_words: Callable[[int], None] | None = None,
    ) -> Iterator[Document]:
        """Yield each document with predicted entities in place of its own, lazily and in order."""
        with self._lock:
            roles = [
                (member, its.treebank, member.specialisation(its.treebank))
                for member, its in zip(self._members, (route, *route.others), strict=True)
            ]
        readings = (
            DocumentDecoder(
                document,
                [member.voice(document, name, its) for member, name, its in roles],
                given_mentions=given_mentions,
            )
            for document in documents
        )
        for items in self._chunks(readings):
            with self._lock, torch.no_grad():
                for member, treebank, specialisation in roles:
                    member.switch(treebank, specialisation)
                finished = self._read(items, singletons, generate=not given_mentions)
            if on_words is not None:
                on_words(sum(its[0].end - its[0].start for _, its in items if its))
            yield from finished

    def _read(self, items: Sequence[_Item], singletons: bool, *, generate: bool) -> list[Document]:
        """The documents that these items finish."""
        encoded = [
            iter(member.model.encoder([its[number] for _, its in items if its]))
            for number, member in enumerate(self._members)
        ]
        proposals = {}
        if self.generator is not None and generate:
            texts = [(reading.voices[0].features, its[0]) for reading, its in items if its]
            proposals = propose(self.generator, texts)
        finished = []
        for reading, its in items:
            if its:
                reading.read(its[0], [next(stream) for stream in encoded], proposals.get(its[0]))
            else:
                finished.append(reading.finish(singletons=singletons))
        return finished

    def _chunks(self, readings: Iterable[DocumentDecoder]) -> Iterator[list[_Item]]:
        budget = _WORDS_AHEAD["cpu" if self.model.encoder.device.type == "cpu" else "accelerator"]
        items: list[_Item] = []
        n_words = 0
        for reading in readings:
            for its in aligned_segments([voice.features for voice in reading.voices]):
                if n_words >= budget:
                    yield items
                    items, n_words = [], 0
                items.append((reading, its))
                n_words += its[0].end - its[0].start
            items.append((reading, ()))
            if n_words >= budget or len(items) >= _MOST_DOCUMENTS_AHEAD:
                yield items
                items, n_words = [], 0
        if items:
            yield items

"""Running a stored model over a stream of documents."""

import threading
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import torch

from crac.corpus.document import Document
from crac.inference.proposals import propose
from crac.inference.reading import Reading
from crac.inference.routing import Route, choose_route
from crac.model.generator import Generator
from crac.model.hardware import DTYPES, choose_device, choose_precision
from crac.model.model import BaseModel, LeanModel, Model
from crac.model.storage import GENERATOR, Specialisation, locate, treebank_folders
from crac.model.windows import Segment

# How much text is sorted into batches at once: it bounds memory and how far input is read ahead.
_WORDS_AHEAD = {"cpu": 3000, "accelerator": 100_000}
_MOST_DOCUMENTS_AHEAD = 4096

_Item = tuple[Reading, Segment | None]  # None ends the document


class Predictor:
    """Safe to share between threads, which take turns on the model."""

    def __init__(self, model: BaseModel, generator: Generator | None = None) -> None:
        self.model, self.generator = model, generator
        self.pronouns = frozenset(model.vocabulary.pronouns)
        self._folders = treebank_folders(model.folder)
        self._specialisations: dict[str | None, Specialisation] = {None: Specialisation()}
        self._active: Specialisation | None = None
        self._lock = threading.RLock()

    @classmethod
    def load(
        cls, source: str | Path | None = None, *, device: str | None = None, precision: str = "auto"
    ) -> "Predictor":
        place = choose_device(device)
        folder, dtype = locate(source), DTYPES[choose_precision(precision, place)]
        generator = None
        if (folder / GENERATOR).is_dir():
            generator = Generator.open(folder / GENERATOR).place(place, dtype)
        if place.type == "cpu" and (lean := LeanModel.open(folder, dtype)):
            return cls(lean, generator)
        model = Model(folder)
        model.set_precision(dtype)
        return cls(model.to(place), generator)

    @property
    def treebanks(self) -> list[str]:
        return sorted({*self._folders, *self.model.vocabulary.treebanks})

    def route(self, treebank: str | None = None, language: str | None = None) -> Route:
        has_joint = self.model.shared.description.joint
        known = self.treebanks if has_joint else self._folders
        return choose_route(known, treebank, language, has_joint=has_joint)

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
        specialisation = self._specialisation(route.treebank)
        readings = (
            Reading(
                document,
                self.model.featurise(document),
                self.model.heads,
                treebank_row=self.model.treebank_row(route.treebank),
                thresholds=specialisation.thresholds or self.model.config.thresholds,
                given_mentions=given_mentions,
            )
            for document in documents
        )
        for items in self._chunks(readings):
            segments = [segment for _, segment in items if segment is not None]
            finished = []
            with self._lock, torch.no_grad():
                if self._active is not specialisation:
                    self._active = None  # a switch that fails must not pass for the old state
                    self.model.specialise(route.treebank or "", specialisation)
                    self._active = specialisation
                encoded = iter(self.model.encoder(segments))
                proposals = {}
                if self.generator is not None and not given_mentions:
                    texts = [(r.features, segment) for r, segment in items if segment is not None]
                    proposals = propose(self.generator, texts)
                for reading, segment in items:
                    if segment is None:
                        finished.append(reading.finish(singletons=singletons))
                    else:
                        reading.read(segment, next(encoded), proposals.get(segment))
            if on_words is not None:
                on_words(sum(segment.end - segment.start for segment in segments))
            yield from finished

    def _specialisation(self, treebank: str | None) -> Specialisation:
        if treebank is None or treebank not in self._folders:
            return self._specialisations[None]
        with self._lock:
            if treebank not in self._specialisations:
                self._specialisations[treebank] = Specialisation.read(self._folders[treebank])
            return self._specialisations[treebank]

    def _chunks(self, readings: Iterable[Reading]) -> Iterator[list[_Item]]:
        budget = _WORDS_AHEAD["cpu" if self.model.encoder.device.type == "cpu" else "accelerator"]
        items: list[_Item] = []
        n_words = 0
        for reading in readings:
            for segment in reading.features.segments:
                if n_words >= budget:
                    yield items
                    items, n_words = [], 0
                items.append((reading, segment))
                n_words += segment.end - segment.start
            items.append((reading, None))
            if n_words >= budget or len(items) >= _MOST_DOCUMENTS_AHEAD:
                yield items
                items, n_words = [], 0
        if items:
            yield items

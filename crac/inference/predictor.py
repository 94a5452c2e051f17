"""Running a stored model, or an ensemble of several, over a stream of documents."""

import logging
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

import torch
from torch import Tensor

from crac.corpus.document import Document
from crac.corpus.zeros import without_empty_nodes
from crac.errors import CracError, InputError
from crac.inference.decoding.decoder import DocumentDecoder
from crac.inference.decoding.proposals import Proposal, propose
from crac.inference.member import EnsembleMember, open_model
from crac.inference.routing import ModelTreebanks, Route
from crac.inference.threads import map_on_cores, n_workers
from crac.model.features.featurise import aligned_segments
from crac.model.features.windows import Segment, cpu_batches
from crac.model.generator.generator import Generator
from crac.model.hardware import DTYPES, choose_device, choose_precision
from crac.model.memory import BatchLimit, explaining_out_of_memory
from crac.model.model import BaseModel, CpuModel
from crac.model.sharing.exported import ExportedAdapter
from crac.model.storage import GENERATOR, TREEBANKS, locate, read_description

logger = logging.getLogger(__name__)

# How much text is sorted into batches at once: it bounds memory and how far input is read ahead.
_WORDS_PER_WORKER, _WORDS_PER_ACCELERATOR = 3000, 100_000
_MOST_DOCUMENTS_AHEAD = 4096
_TO_SAVE_MEMORY = "free some, or choose a smaller model or the device cpu"

Sources = str | Path | Sequence[str | Path] | None
_Item = tuple[DocumentDecoder, tuple[Segment, ...]]
"""A segment as each member of the ensemble cuts it. An item without any ends its document."""
_Encoded = tuple[tuple[Tensor, ...], Proposal | None]
"""Each member's word vectors of a segment, and the generator's mentions."""


class Predictor:
    """Safe to share between threads, which take turns on the models."""

    def __init__(
        self,
        *models: BaseModel,
        generator: Generator | None = None,
        adapters: Sequence[ExportedAdapter] = (),
    ) -> None:
        self.model, self.generator = models[0], generator
        self.pronouns = frozenset(word for model in models for word in model.vocabulary.pronouns)
        self._members = [EnsembleMember(model, adapters) for model in models]
        self.treebanks = ModelTreebanks(self.folders, adapters)
        self.added = [adapter.name for adapter in adapters]
        self._lock = threading.RLock()

    @classmethod
    def load(
        cls,
        source: Sources = None,
        *,
        device: str | None = None,
        precision: str = "auto",
        adapters: Sequence[ExportedAdapter] = (),
    ) -> "Predictor":
        """Several sources make an ensemble, and none is the bundled model."""
        place = choose_device(device)
        sources = [source] if isinstance(source, str | Path) else source
        folders = [locate(name) for name in sources] if sources else [locate(None)]
        dtype = DTYPES[choose_precision(precision, place)]
        generator = None
        for folder in folders:
            has_generator = (folder / GENERATOR).is_dir()
            if has_generator and len(folders) > 1:
                cause = "generates its mentions, so it cannot be part of an ensemble"
                raise InputError(folder, None, cause)
            if not read_description(folder).files:
                _warn_of_lost_treebanks(folder)
            for adapter in adapters:
                adapter.check_base(folder)
            if has_generator:
                generator = Generator.open(folder / GENERATOR)
        with explaining_out_of_memory(place, _TO_SAVE_MEMORY):
            generator = generator and generator.place(place, dtype)
            models = [open_model(folder, place, dtype, adapters) for folder in folders]
        return cls(*models, generator=generator, adapters=adapters)

    def route(self, treebank: str | None = None, language: str | None = None) -> Route:
        first, *others = (member.treebanks.route(treebank, language) for member in self._members)
        return replace(first, others=tuple(others))

    @property
    def folders(self) -> list[Path]:
        return [member.model.folder for member in self._members]

    @property
    def words_ahead(self) -> int:
        if self.model.encoder.device.type != "cpu":
            return _WORDS_PER_ACCELERATOR
        return _WORDS_PER_WORKER * (n_workers() if self._uses_workers else 1)

    @property
    def _uses_workers(self) -> bool:
        return self.generator is None and all(isinstance(m.model, CpuModel) for m in self._members)

    @property
    def has_zero_head(self) -> bool:
        return all(member.model.config.heads.zeros for member in self._members)

    def was_trained_with_zeros(self, treebank: str) -> bool:
        with self._lock:
            return any(member.was_trained_with_zeros(treebank) for member in self._members)

    def check_zeros(self, *, given_mentions: bool) -> None:
        """Refuse to predict zeros where that cannot be done."""
        if given_mentions:
            raise CracError("zeros cannot be predicted when the mentions are given")
        for member in self._members:
            if not member.model.config.heads.zeros:
                cause = "has no zero head, so it cannot predict zeros; train one with the recipe "
                raise InputError(member.model.folder, None, cause + "add-zeros")

    def predict(
        self,
        documents: Iterable[Document],
        route: Route,
        *,
        singletons: bool = True,
        given_mentions: bool = False,
        zeros: bool = False,
        threshold: float | None = None,
        on_words: Callable[[int], None] | None = None,
    ) -> Iterator[Document]:
        """Yield each document with predicted entities in place of its own, lazily and in order.

        With `zeros`, predicted zeros also take the place of its empty nodes. With a `threshold`, a
        mention joins its likeliest entity if, and only if, its confidence is at least that.
        """
        if zeros:
            self.check_zeros(given_mentions=given_mentions)
            documents = map(without_empty_nodes, documents)
        with self._lock:
            choices = [
                (member, own.treebank, member.specialisation(own.treebank))
                for member, own in zip(self._members, (route, *route.others), strict=True)
            ]
        decoders = (
            DocumentDecoder(
                document,
                [member.inputs(document, name, weights) for member, name, weights in choices],
                given_mentions=given_mentions,
                zeros=zeros,
                threshold=threshold,
            )
            for document in documents
        )
        device, limit = self.model.encoder.device, BatchLimit("segments")
        for items in self._chunks(decoders):
            with self._lock, torch.no_grad(), explaining_out_of_memory(device, _TO_SAVE_MEMORY):
                for member, treebank, specialisation in choices:
                    member.switch(treebank, specialisation)
                finished = self._decode(items, limit, singletons, generate=not given_mentions)
            if on_words is not None:
                on_words(sum(cut[0].end - cut[0].start for _, cut in items if cut))
            yield from finished

    def _decode(
        self, items: Sequence[_Item], limit: BatchLimit, singletons: bool, *, generate: bool
    ) -> list[Document]:
        """The documents that these items finish."""
        finished = []
        with self._encoding([item for item in items if item[1]], limit, generate) as batches:
            encoded = chain.from_iterable(batches)
            for decoder, cut in items:
                if cut:
                    decoder.decode(cut[0], *next(encoded))
                else:
                    finished.append(decoder.finish(singletons=singletons))
        return finished

    def _encoding(
        self, items: Sequence[_Item], limit: BatchLimit, generate: bool
    ) -> AbstractContextManager[Iterator[list[_Encoded]]]:
        """Batch by batch, as they are asked for. Encoding has no effects, so it can be retried."""
        encode = partial(self._encode, generate=generate)
        if not self._uses_workers:
            return nullcontext(limit.map(encode, items))
        # These batches hold about one window, so there is nothing to halve if memory runs out.
        batches = cpu_batches(items, lambda item: int(item[1][0].piece_counts.sum()))
        return map_on_cores(encode, batches)

    @torch.no_grad()
    def _encode(self, items: Sequence[_Item], *, generate: bool) -> list[_Encoded]:
        encoded = [
            member.model.encoder([cut[number] for _, cut in items])
            for number, member in enumerate(self._members)
        ]
        proposals = {}
        if self.generator is not None and generate:
            texts = [(decoder.models[0].features, cut[0]) for decoder, cut in items]
            proposals = propose(self.generator, texts)
        by_item = zip(items, zip(*encoded, strict=True), strict=True)
        return [(vectors, proposals.get(cut[0])) for (_, cut), vectors in by_item]

    def _chunks(self, decoders: Iterable[DocumentDecoder]) -> Iterator[list[_Item]]:
        budget = self.words_ahead
        items: list[_Item] = []
        n_words = 0
        for decoder in decoders:
            for cut in aligned_segments([model.features for model in decoder.models]):
                if n_words >= budget:
                    yield items
                    items, n_words = [], 0
                items.append((decoder, cut))
                n_words += cut[0].end - cut[0].start
            items.append((decoder, ()))
            if n_words >= budget or len(items) >= _MOST_DOCUMENTS_AHEAD:
                yield items
                items, n_words = [], 0
        if items:
            yield items


def _warn_of_lost_treebanks(folder: Path) -> None:
    """A model of an older format cannot tell a lost folder from one that its owner removed."""
    from crac.model.sharing.history import lost_treebanks

    if lost := lost_treebanks(folder):
        paths = ", ".join(f"{TREEBANKS}/{name}" for name in lost)
        logger.warning("%s lacks %s, which its training made; it may be half copied", folder, paths)

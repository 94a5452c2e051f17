"""What the stages of one run share: its settings, encoder, corpora, processes and cache."""

from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor

from crac.corpus.files.treebanks import TreebankFiles
from crac.corpus.zeros import without_empty_nodes
from crac.model.config import EncoderConfig, Pin
from crac.model.encoder.transformer import Encoder
from crac.model.features.pieces import Splitter
from crac.model.model import Model
from crac.model.storage import read_description
from crac.training.data.cache import TensorCache
from crac.training.data.corpus import Corpus, load_corpus
from crac.training.data.encodings import Encodings
from crac.training.engine.distributed import Distributed
from crac.training.engine.history import LossHistory
from crac.training.engine.job import Job
from crac.training.engine.trainer import Trainer
from crac.training.recipe import Recipe


class RunContext:
    def __init__(
        self,
        recipe: Recipe,
        files: Mapping[str, TreebankFiles],
        distributed: Distributed,
        folder: Path,
        cache: TensorCache | None = None,
    ) -> None:
        self.recipe, self.files, self.distributed, self.folder = recipe, files, distributed, folder
        self._corpora: dict[str, Corpus] = {}
        self._lower_cache = cache or TensorCache(recipe.cache_gb)
        self._encoder: Encoder | None = None

    def with_corpus(self, corpus: Corpus, recipe: Recipe, folder: Path) -> "RunContext":
        """For training on a part of a treebank. The encoder and the cache are shared."""
        other = copy(self)
        other.recipe, other.folder = recipe, folder
        other._corpora = self._corpora | {corpus.name: corpus}
        return other

    def encoder(self, config: EncoderConfig, pin: Pin | None = None) -> Encoder:
        """The pretrained encoder. It is loaded once, and taken from whatever model had it."""
        if (
            self._encoder is None
            or self._encoder.config != config
            or pin not in (None, self._encoder.pin)
        ):
            self._encoder = None  # let the last one go first
            # On a CPU, plain attention has a backward pass twice as fast as the fused kernel's.
            device = self.distributed.device
            self._encoder = Encoder(config, pin, eager=device.type == "cpu").to(device)
        self._encoder.reset()
        return self._encoder

    def load_model(self, folder: Path) -> Model:
        """Every job starts from stored weights, so a restart between two jobs changes nothing."""
        description = read_description(folder)
        return Model(folder, self.encoder(description.config.encoder, description.pin))

    def read_corpus(self, name: str, splitter: Splitter) -> Corpus:
        if name not in self._corpora:
            self._corpora[name] = load_corpus(
                self.files[name],
                splitter,
                self.recipe.data,
                too_small=self.recipe.few_shot.max_words,
            )
        return self._corpora[name]

    def corpus(self, name: str, model: Model) -> Corpus:
        corpus = self.read_corpus(name, model.encoder.splitter)
        corpus.mark_pronouns(model.pronoun_keys)
        return corpus

    def for_scoring(self, corpus: Corpus, model: Model) -> Corpus:
        """The corpus with its dev set's zeros left to the model, if the recipe says so."""
        can_predict = model.config.heads.zeros and corpus.marks_zeros
        if not can_predict or self.recipe.data.dev_zeros == "keep":
            return corpus
        dev = [(key, model.featurise(without_empty_nodes(key))) for key, _ in corpus.dev]
        return replace(corpus, dev=dev, predicts_zeros=True)

    def encodings(
        self,
        encoder: Encoder,
        *,
        lora: Mapping[str, Tensor] | None = None,
        dtype: torch.dtype | None = None,
    ) -> Encodings:
        dtype = dtype or self.distributed.dtype
        return Encodings(encoder, dtype, self.recipe, self._lower_cache, lora or {})

    def train(self, job: Job) -> LossHistory:
        seconds = self.recipe.checkpoint_seconds
        return Trainer(job, self.distributed, self.folder, checkpoint_seconds=seconds).run()

"""What the stages of one run share: its settings, corpora, processes and cache."""

import gc
from collections.abc import Mapping
from pathlib import Path

import torch

from crac.corpus.files.treebanks import TreebankFiles
from crac.model.features.pieces import Splitter
from crac.model.model import Model
from crac.training.data.corpus import Corpus, load_corpus
from crac.training.data.encodings import Encodings, TensorCache
from crac.training.engine.distributed import Distributed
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
        self._lower = cache or TensorCache(recipe.cache_gb)

    def load_model(self, folder: Path) -> Model:
        """Every job starts from disk, so it is the same after a restart as without one."""
        gc.collect()  # the previous job's encoder
        # On a CPU, plain attention has a backward pass twice as fast as the fused kernel's.
        return Model(folder, eager=self.distributed.device.type == "cpu").to(
            self.distributed.device
        )

    def read_corpus(self, name: str, splitter: Splitter) -> Corpus:
        if name not in self._corpora:
            self._corpora[name] = load_corpus(self.files[name], splitter, self.recipe.data)
        return self._corpora[name]

    def corpus(self, name: str, model: Model) -> Corpus:
        corpus = self.read_corpus(name, model.encoder.splitter)
        corpus.mark_pronouns(model.pronoun_keys)
        return corpus

    def encodings(self, model: Model, dtype: torch.dtype | None = None) -> Encodings:
        model.set_precision(dtype or self.distributed.dtype)
        return Encodings(model, self._lower, self.recipe)

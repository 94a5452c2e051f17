"""What the model that a treebank's stages start from has for that treebank."""

import logging
from collections import Counter
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from crac.corpus.files.treebanks import read_all
from crac.corpus.text.detection import with_language
from crac.corpus.text.languages import AUTO, treebank_language
from crac.inference.routing import ModelTreebanks
from crac.model import storage
from crac.model.storage import Specialisation
from crac.training.context import RunContext
from crac.training.trials import Served

logger = logging.getLogger(__name__)

_SAMPLED = 9


class Origin:
    def __init__(
        self, context: RunContext, name: str, shared: Path, *, is_fine_tuning: bool
    ) -> None:
        self._context, self._name, self._shared = context, name, shared
        self._is_fine_tuning = is_fine_tuning
        self._description = storage.read_description(shared)
        self._folders = storage.treebank_folders(shared)
        self._known = ModelTreebanks([shared])
        self.folder = self._folders.get(name)
        """The stored treebank that its stages start from, unless they choose one."""
        if self._folders and not self._known.has_joint and self.folder is None:
            # Without a joint stage, all that a model has learned is in its treebanks.
            logger.info("%s starts from %s", name, self.serving)
            self.folder = self._folders[self.serving or ""]

    @cached_property
    def serving(self) -> str | None:
        """The treebank that serves this one before it is trained; None for the joint model."""
        if self._name in self._known or treebank_language(self._name):
            return self._known.route(self._name, None).treebank
        return self._known.route(None, self._language).treebank

    @cached_property
    def _language(self) -> str | None:
        """By its name, or else by its first documents."""
        if self._name in self._known or treebank_language(self._name):
            return self._known.language(self._name)
        documents = read_all(self._context.files[self._name].train[:_SAMPLED])[:_SAMPLED]
        found = Counter(d.language or with_language(d, AUTO).language for d in documents)
        return found.most_common(1)[0][0] if found else None

    @property
    def chooses_start(self) -> bool:
        is_new = self._description.joint and self._name not in self._known
        return self._is_fine_tuning and is_new and self._context.recipe.few_shot.start == "best"

    def before(self) -> Served | None:
        """What fine-tuning is compared with."""
        if not self._is_fine_tuning:
            return None
        folder = self._folders.get(self.serving or "")
        return Served(Specialisation.read(folder) if folder else Specialisation(), self.serving)

    def is_small(self) -> bool:
        if not (most := self._context.recipe.few_shot.max_words):
            return False
        description = self._description
        splitter = self._context.encoder(description.config.encoder, description.pin).splitter
        return self._context.read_corpus(self._name, splitter).n_words <= most

    def stamp(self, result: Specialisation) -> Specialisation:
        """A fine-tuned treebank is marked as the model's newest, and with its language."""
        if not self._is_fine_tuning:
            return result
        generations = (storage.read_treebank(f).generation for f in self._folders.values())
        return replace(result, generation=1 + max(generations, default=0), language=self._language)

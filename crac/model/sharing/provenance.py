"""`provenance.json`: what a model was made from, and what it scored. It holds no local path."""

import hashlib
import logging
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, Self, TypeVar

from crac.files import write_text
from crac.model.descriptions import PROVENANCE_FILE, SHARED_WEIGHTS, read_json
from crac.model.inventory import read_file
from crac.model.sharing.credits import Credit
from crac.model.sharing.licences import LICENCES, inherited
from crac.settings import Settings

logger = logging.getLogger(__name__)

FORMAT = 1

_T = TypeVar("_T")


class Named(Settings):
    name: str
    """Its hub id, or the last part of its path."""
    is_on_hub: bool = False


class Ancestor(Named):
    """Weights whose training is not recorded here."""

    role: Literal["encoder", "generator", "model"]
    licence: str | None = None


class Corpus(Credit):
    name: str
    documents: int | None = None
    words: int | None = None
    languages: tuple[str, ...] = ()
    is_part_of_crac: bool = False
    """Whether it is crac's own, which adds no terms to a model."""


class Training(Settings):
    """One run."""

    name: str
    start: Named | None
    """The model that it went on from; None for the pretrained encoder."""
    stages: tuple[str, ...]
    treebanks: tuple[str, ...]
    corpora: tuple[Corpus, ...]
    """Those of `treebanks`, and whatever else it drew examples from."""


class Score(Settings):
    """CoNLL F1 without singletons, and its 95% interval unless there was only one document."""

    conll: float
    low: float | None = None
    high: float | None = None
    before: float | None = None
    """That of the model that the training started from."""
    documents: int
    match: str
    estimate: str = "dev"
    predicted_zeros: bool = False


class Provenance(Settings):
    format: int = FORMAT
    name: str
    fingerprint: str
    """Of the shared weights."""
    base: Named
    """The model that first had those weights, or a copy of it on the hub."""
    ancestors: tuple[Ancestor, ...]
    trainings: tuple[Training, ...] = ()
    """The oldest first."""
    scores: dict[str, Score] = {}  # noqa: RUF012 (pydantic copies it)

    @property
    def corpora(self) -> list[Corpus]:
        """Each once. A known one has the greatest size in which it was used."""
        found: dict[object, Corpus] = {}
        for corpus in (corpus for training in self.trainings for corpus in training.corpora):
            key = (corpus.name, corpus.title, corpus.licence) if corpus.title else corpus
            if key not in found or (corpus.words or 0) >= (found[key].words or 0):
                found[key] = corpus
        return sorted(found.values(), key=lambda corpus: (corpus.is_part_of_crac, corpus.name))

    @property
    def licence(self) -> str:
        return inherited(licence for _, licence in self._terms())

    @property
    def unknown_terms(self) -> list[str]:
        """A phrase for each thing that it was made from and whose licence is not known."""
        return [*unique(phrase for phrase, licence in self._terms() if licence not in LICENCES)]

    def _terms(self) -> list[tuple[str, str | None]]:
        corpora = [corpus for corpus in self.corpora if not corpus.is_part_of_crac]
        return [
            *((f"the {a.role} {a.name}", a.licence) for a in self.ancestors),
            *((f"the corpus {corpus.name}", corpus.licence) for corpus in corpora),
        ]

    def of_treebank(self, name: str) -> Self:
        """All that came before its last training counts, as it may have started from any of it."""
        own = [n for n, training in enumerate(self.trainings, 1) if name in training.treebanks]
        scores = {name: self.scores[name]} if name in self.scores else {}
        trainings = self.trainings[: max(own, default=len(self.trainings))]
        return self.model_copy(update={"name": name, "trainings": trainings, "scores": scores})

    def with_treebank(self, name: str, own: "Provenance") -> Self:
        scores = {treebank: score for treebank, score in self.scores.items() if treebank != name}
        return self.model_copy(
            update={
                "ancestors": unique([*self.ancestors, *own.ancestors]),
                "trainings": unique([*self.trainings, *own.trainings]),
                "scores": scores | own.scores,
            }
        )

    def write(self, folder: Path) -> None:
        write_text(folder / PROVENANCE_FILE, self.model_dump_json(indent=1) + "\n")


def read_provenance(folder: Path, fingerprint: str) -> Provenance | None:
    """None if the folder has none that describes the shared weights with this fingerprint."""
    if not (path := folder / PROVENANCE_FILE).is_file():
        return None
    provenance = read_json(path, Provenance)
    if provenance.fingerprint != fingerprint:
        logger.warning("%s describes other weights, and is ignored", path)
        return None
    return provenance


def shared_fingerprint(folder: Path) -> str:
    """Of the weights that all treebanks share: only a joint stage changes it."""
    digests = (hashlib.sha256(read_file(folder / name)).digest() for name in SHARED_WEIGHTS)
    return hashlib.sha256(b"".join(digests)).hexdigest()[:16]


def unique(items: Iterable[_T]) -> tuple[_T, ...]:
    return tuple(dict.fromkeys(items))

"""Which edition of the shared task some files belong to, and whether they make a whole set."""

import logging
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Protocol

from crac.corpus.catalog import load_catalog, official_treebanks
from crac.errors import CracError

logger = logging.getLogger(__name__)


class Named(Protocol):
    """A file, with the treebank and split that its name gives."""

    @property
    def treebank(self) -> str | None: ...

    @property
    def split(self) -> str | None: ...


@dataclass(frozen=True, slots=True)
class Edition:
    year: int
    treebanks: frozenset[str]
    dev: str
    test: str

    def __str__(self) -> str:
        return f"the {self.year} edition"

    def own_name(self, split: str) -> str:
        """What this edition calls `dev` or `test`."""
        return {"dev": self.dev, "test": self.test}.get(split, split)


def load_edition(year: int) -> Edition:
    editions = load_catalog().editions
    if year not in editions:
        raise CracError(f"there is no edition of {year}: choose {', '.join(map(str, editions))}")
    splits = editions[year]
    return Edition(year, frozenset(official_treebanks(year)), splits.dev, splits.test)


def infer_edition(files: Collection[Named]) -> Edition:
    """The earliest of the editions that have the most of these treebanks.

    `minidev` and `minitest` rule out the editions without them. `dev` rules out none, since every
    release of CorefUD has that split.
    """
    treebanks = {file.treebank for file in files}
    reduced = {file.split for file in files} & {"minidev", "minitest"}

    def misfit(edition: Edition) -> tuple[int, int, int]:
        splits = reduced - {edition.dev, edition.test}
        return len(splits), len(treebanks - edition.treebanks), edition.year

    return min(map(load_edition, load_catalog().editions), key=misfit)


def warn_of_absent(edition: Edition, files: Iterable[Named]) -> None:
    """Name the edition's treebanks that a submission of these files lacks."""
    if absent := sorted(edition.treebanks.difference(file.treebank for file in files)):
        message = "%d of the %d treebanks of %s are absent: %s"
        logger.warning(message, len(absent), len(edition.treebanks), edition, ", ".join(absent))


def warn_of_foreign(edition: Edition, files: Collection[Named]) -> None:
    """Name the treebanks and splits that show these files to be of another edition."""
    if foreign := sorted({file.treebank for file in files if file.treebank} - edition.treebanks):
        logger.warning("not in %s: %s", edition, ", ".join(foreign))
    own = ("train", edition.dev, edition.test)
    if splits := sorted({file.split for file in files if file.split}.difference(own)):
        message = "%s has the splits %s and %s, not %s"
        logger.warning(message, edition, edition.dev, edition.test, " or ".join(splits))

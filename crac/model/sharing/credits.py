"""Who made the known corpora and encoders, and under which terms, from conf/credits.yaml."""

from functools import cache
from typing import Literal

from crac.resources import CONF
from crac.settings import Settings, load_yaml


class Credit(Settings):
    title: str | None = None
    authors: str | None = None
    licence: str | None = None
    """Its id on the hub; None if it is not known."""
    note: str | None = None


class _KnownCorpus(Credit):
    checksums: tuple[str, ...] = ()


class Credits(Settings):
    version: Literal[1]
    corpora: dict[str, _KnownCorpus]
    passages: Credit
    pretrained: dict[str, str]
    releases: dict[str, Credit]

    def of_corpus(self, name: str, checksum: str, *, has_official_name: bool) -> Credit:
        """A treebank's name alone proves nothing: people train their own texts under it."""
        exact = (c for c in self.corpora.values() if checksum.startswith(c.checksums))
        namesake = self.corpora.get(name)
        if known := next(exact, namesake if has_official_name else None):
            return Credit(**known.model_dump(exclude={"checksums"}))
        if namesake:
            return Credit(note=f"Named like {namesake.title}, but not known to be that corpus.")
        return Credit()


@cache
def load_credits() -> Credits:
    return load_yaml(Credits, CONF / "credits.yaml")

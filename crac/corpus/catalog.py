"""The known treebanks, their languages and their groups, from `conf/`."""

from collections import Counter
from functools import cache
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from crac.resources import CONF
from crac.settings import Settings, load_yaml


class _Treebank(Settings):
    language: str


class _Treebanks(Settings):
    version: Literal[1]
    treebanks: dict[str, _Treebank]


class Groups(Settings):
    version: Literal[1]
    groups: dict[str, dict[str, Annotated[float, Field(gt=0, allow_inf_nan=False)]]]
    """For each group, the weight of each member."""

    @model_validator(mode="after")
    def _one_group_each(self) -> Self:
        counts = Counter(name for group in self.groups.values() for name in group)
        if repeated := [name for name, count in counts.items() if count > 1]:
            raise ValueError(f"{', '.join(repeated)} cannot be in more than one group")
        return self

    def members(self, treebank: str) -> dict[str, float]:
        """The weights of its group, with 1 for the treebank itself."""
        return {**self._group(treebank), treebank: 1.0}

    def relatives(self, treebank_or_language: str) -> list[str]:
        """Other listed treebanks that can stand in: those of its language first, then by weight."""
        language = language_of(treebank_or_language)
        weights = {
            name: weight
            for group in self.groups.values()
            for name, weight in group.items()
            if language_of(name) == language
        } | self._group(treebank_or_language)
        weights.pop(treebank_or_language, None)
        return sorted(weights, key=lambda name: (language_of(name) != language, -weights[name]))

    def _group(self, treebank: str) -> dict[str, float]:
        language, groups = language_of(treebank), self.groups.values()
        own = [group for group in groups if treebank in group]
        by_language = [group for group in groups if language in map(language_of, group)]
        return (own or by_language or [{}])[0]


def official_treebanks() -> list[str]:
    return list(load_treebanks())


def language_of(treebank: str) -> str:
    known = load_treebanks().get(treebank)
    return known.language if known else treebank.partition("_")[0]


def load_groups(path: str | Path | None = None) -> Groups:
    return load_yaml(Groups, Path(path or CONF / "groups.yaml"))


@cache
def load_treebanks(path: Path = CONF / "treebanks.yaml") -> dict[str, _Treebank]:
    return load_yaml(_Treebanks, path).treebanks

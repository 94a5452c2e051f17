"""The known treebanks, with their languages, editions, zeros and groups, from `conf/`."""

from collections import Counter
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, ModelWrapValidatorHandler, model_validator

from crac.resources import CONF
from crac.settings import Settings, load_yaml

_CATALOG = CONF / "treebanks.yaml"


class _Treebank(Settings):
    language: str
    editions: tuple[int, ...] = ()
    zeros: bool = False
    stand_ins: tuple[str, ...] = ()


class _Splits(Settings):
    dev: str
    test: str


class Catalog(Settings):
    version: Literal[2]
    editions: dict[int, _Splits]
    treebanks: dict[str, _Treebank]

    @model_validator(mode="wrap")
    @classmethod
    def _from_version_1(cls, values: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        """Version 1 listed the treebanks of 2023, with only their languages."""
        if not isinstance(values, dict) or values.get("version") != 1:
            return validate(values)
        editions = {2023: {"dev": "dev", "test": "test"}}
        catalog = validate(values | {"version": 2, "editions": editions})
        treebanks = {
            name: treebank.model_copy(update={"editions": (2023,)})
            for name, treebank in catalog.treebanks.items()
        }
        return catalog.model_copy(update={"treebanks": treebanks})

    @model_validator(mode="after")
    def _names_are_listed(self) -> Self:
        for name, treebank in self.treebanks.items():
            unknown = [year for year in treebank.editions if year not in self.editions]
            strangers = [other for other in treebank.stand_ins if other not in self.treebanks]
            if unknown or strangers:
                raise ValueError(f"{name} names {[*unknown, *strangers][0]}, which is not listed")
        return self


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
        """Other treebanks that can stand in.

        Those of its language come first, then its group by weight, and last its own `stand_ins`.
        """
        language = language_of(treebank_or_language)
        weights = {
            name: weight
            for group in self.groups.values()
            for name, weight in group.items()
            if language_of(name) == language
        } | self._group(treebank_or_language)
        weights.pop(treebank_or_language, None)
        kin = sorted(weights, key=lambda name: (language_of(name) != language, -weights[name]))
        known = load_treebanks().get(treebank_or_language)
        return list(dict.fromkeys([*kin, *(known.stand_ins if known else ())]))

    def _group(self, treebank: str) -> dict[str, float]:
        language, groups = language_of(treebank), self.groups.values()
        own = [group for group in groups if treebank in group]
        by_language = [group for group in groups if language in map(language_of, group)]
        return (own or by_language or [{}])[0]


def official_treebanks(edition: int = 2023) -> list[str]:
    return [name for name, treebank in load_treebanks().items() if edition in treebank.editions]


def has_zeros(treebank: str) -> bool:
    """Whether it is known to mark dropped pronouns as empty nodes; False if it is not listed."""
    known = load_treebanks().get(treebank)
    return known is not None and known.zeros


def language_of(treebank: str) -> str:
    known = load_treebanks().get(treebank)
    return known.language if known else treebank.partition("_")[0]


def load_groups(path: str | Path | None = None) -> Groups:
    return load_yaml(Groups, Path(path or CONF / "groups.yaml"))


@cache
def load_catalog(path: Path = _CATALOG) -> Catalog:
    return load_yaml(Catalog, path)


def load_treebanks(path: Path = _CATALOG) -> dict[str, _Treebank]:
    return load_catalog(path).treebanks

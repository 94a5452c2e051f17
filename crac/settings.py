"""The base of every checked configuration."""

from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from crac.errors import InputError
from crac.strict_yaml import read_yaml

_S = TypeVar("_S", bound="Settings")


class Settings(BaseModel):
    """Immutable values that refuse an unknown key and suggest the one that was meant."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, values: Any) -> Any:
        for key in values if isinstance(values, dict) else ():
            if key not in cls.model_fields:
                close = get_close_matches(str(key), cls._key_paths(), n=1, cutoff=0.5)
                keys = ", ".join(cls.model_fields)
                hint = f"did you mean '{close[0]}'?" if close else f"the keys here are {keys}"
                raise ValueError(f"unknown key '{_shown(key)}'; {hint}")
        return values

    @classmethod
    def _key_paths(cls) -> list[str]:
        paths = list(cls.model_fields)
        for name, field in cls.model_fields.items():
            if isinstance(field.annotation, type) and issubclass(field.annotation, Settings):
                paths += [f"{name}.{path}" for path in field.annotation._key_paths()]
        return paths


def first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    place = ".".join(map(_shown, problem["loc"]))
    cause = problem["msg"].removeprefix("Value error, ")
    return f"{place}: {cause}" if place else cause


def _shown(key: object) -> str:
    """On one line, and with a no-break space or the like spelt out."""
    return repr(str(key)[:80])[1:-1]


def load_yaml(kind: type[_S], path: Path) -> _S:
    try:
        return kind.model_validate(read_yaml(path))
    except ValidationError as error:
        raise InputError(path, None, first_problem(error)) from error

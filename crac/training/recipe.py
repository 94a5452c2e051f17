"""Recipes: conf/default.yaml, a recipe file over it, and `key=value` overrides over both."""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException
from pydantic import (
    BeforeValidator,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
)

from crac.errors import CracError, InputError
from crac.model.config import AdapterConfig, GeneratorConfig, ModelConfig, Share
from crac.resources import CONF
from crac.settings import Settings, first_problem
from crac.strict_yaml import parse_yaml, read_yaml
from crac.training.engine.settings import TrainerSettings

Ranking = Literal["loss", "loss_per_word", "entropy"]
StageName = Literal["joint", "generator", "adapt", "tune", "calibrate"]
# YAML reads the code of Norwegian as false.
_Name = Annotated[str, BeforeValidator(lambda name: "no" if name is False else name)]
_DEFAULTS_OF_VERSION_1 = {"model": {"heads": {"zeros": False}}, "objective": {"bare_zeros": 0.0}}
"""Where they differ from today's, so that an older recipe trains the model that it always did."""
SERIES_KEY = "runs"
_OMEGACONF_ERRORS = (OmegaConfBaseException, RecursionError)


class DataSettings(Settings):
    groups: str | None
    exclude: tuple[_Name, ...]
    train_documents: PositiveInt | None
    sample: NonNegativeInt
    held_out: float = Field(ge=0, lt=1)
    dev_words: PositiveInt
    calibration_words: PositiveInt | None
    zeros_on_verbs: tuple[str, ...]
    dev_zeros: Literal["predict", "keep"]


class EncoderTraining(Settings):
    frozen_layers: NonNegativeInt
    lora_rank: PositiveInt
    lora_optimizer: Literal["adamw", "muon"]
    dropout: bool


class ObjectiveSettings(Settings):
    mentions: Literal["gold", "predicted", "mixed"]
    mention_cap: float = Field(gt=0)
    syntax_dropout: Share
    column_dropout: Share
    treebank_dropout: Share
    hidden_zeros: Share
    bare_zeros: Share
    dropped_pronouns: Share


class GeneratorStage(TrainerSettings, GeneratorConfig):
    empty_sentences: bool
    epochs: NonNegativeInt
    max_examples: PositiveInt | None
    prompt_rate: NonNegativeFloat
    lora_rate: NonNegativeFloat


class EncoderStage(TrainerSettings):
    encoder: Literal["frozen", "lora", "full"]
    windows: PositiveInt
    encoder_rate: NonNegativeFloat
    head_rate: NonNegativeFloat


class JointStage(EncoderStage):
    steps: PositiveInt
    sampling_exponent: NonNegativeFloat
    sampling_weights: dict[str, PositiveFloat]
    add_zero_head: bool
    add_modifier_features: bool
    link_threshold: float | None
    zero_head_rate: NonNegativeFloat | None
    excerpts: Share
    passages: Share
    fit_confidence: bool
    stored_rank: PositiveInt | None
    encoder_share: Share


class Pruning(Settings):
    keep: Annotated[float, Field(gt=0, le=1)] | None
    examples: PositiveInt


class Distillation(Settings):
    teacher: str | None
    raw_text: str | None
    raw_share: Share
    gold_share: Share
    vector_weight: NonNegativeFloat

    @property
    def labelled_text(self) -> Path | None:
        """The raw text, if any examples come from it."""
        return Path(self.raw_text) if self.raw_text is not None and self.raw_share else None


class TreebankStage(EncoderStage):
    epochs: PositiveInt
    max_examples: PositiveInt | None
    adapter: Literal["train", "frozen"]
    adapter_rate: NonNegativeFloat
    reset_mention_heads: bool
    reset_link_heads: bool
    group_examples: NonNegativeFloat
    hard_share: Share
    hard_ranking: Ranking
    stored_rank: PositiveInt | None


class FewShot(Settings):
    start: Literal["joint", "best"]
    max_words: NonNegativeInt
    folds: int = Field(ge=2)
    words_seen: PositiveInt
    max_epochs: PositiveInt


class Calibration(Settings):
    fit: tuple[Literal["mention", "link", "zero"], ...]


class Recipe(Settings):
    version: Literal[1, 2]
    seed: NonNegativeInt
    precision: Literal["auto", "bf16", "fp16", "fp32", "int8"]
    stages: tuple[StageName, ...] = Field(min_length=1)
    from_bundled: bool
    checkpoint_seconds: NonNegativeFloat
    cache_gb: NonNegativeFloat
    data: DataSettings
    model: ModelConfig
    adapter: AdapterConfig
    encoder_training: EncoderTraining
    objective: ObjectiveSettings
    joint: JointStage
    pruning: Pruning
    distillation: Distillation
    adapt: TreebankStage
    tune: TreebankStage
    calibrate: Calibration
    few_shot: FewShot
    generator: GeneratorStage


def recipe_names() -> list[str]:
    return sorted(path.stem for path in (CONF / "recipes").glob("*.yaml"))


def load_recipe(name: str | Path, overrides: Sequence[str] = ()) -> Recipe:
    """`name` is that of a recipe in conf/recipes, or the path of a YAML file."""
    return layered_recipe(find_recipe(name), overrides)


def layered_recipe(
    path: Path, overrides: Sequence[str], changes: Mapping[str, Any] | None = None, origin: str = ""
) -> Recipe:
    """`changes` lie between the file and the overrides. A message says they are from `origin`."""
    layers = [_read(CONF / "default.yaml"), _read(path)]
    if SERIES_KEY in layers[1]:
        raise InputError(path, None, "is a series of runs, and a single run's recipe is needed")
    if not OmegaConf.is_interpolation(layers[1], "version") and layers[1].get("version") == 1:
        layers.insert(1, OmegaConf.create(_DEFAULTS_OF_VERSION_1))
    _check(layers, str(path))
    if changes:
        layers.append(_layer(dict(changes), origin))
        _check(layers, origin)
    for override in overrides:
        key, equals, value = override.partition("=")
        if not (key and equals):
            raise CracError(f"'{override}' is not an override of the form key=value")
        try:
            parse_yaml(value, override)  # OmegaConf's own reader is less careful.
            layers.append(OmegaConf.from_dotlist([override]))
        except InputError as error:
            cause = error.cause.replace("not YAML", "not a YAML value")
            raise InputError(override, None, cause) from None
        except (*_OMEGACONF_ERRORS, yaml.YAMLError) as error:
            raise CracError(f"{override}: '{value}' is not a YAML value") from error
        _check(layers, override)
    return _check(layers, str(path))


def flatten(values: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested values under dotted keys."""
    flat: dict[str, Any] = {}
    for key, value in values.items():
        flat |= (
            flatten(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
        )
    return flat


def find_recipe(name: str | Path, folder: Path = Path()) -> Path:
    """A relative path starts from `folder`."""
    names = recipe_names()
    if name in names:
        return CONF / "recipes" / f"{name}.yaml"
    if (folder / name).is_file():
        return folder / name
    close = get_close_matches(str(name), names, n=1)
    hint = f"did you mean '{close[0]}'?" if close else f"choose from {', '.join(names)}"
    raise CracError(f"'{name}' is neither a recipe nor a file; {hint}")


def _read(path: Path) -> DictConfig:
    values = read_yaml(path) or {}
    if not isinstance(values, dict):
        raise InputError(path, None, "a recipe must be a YAML mapping of keys to values")
    return _layer(values, str(path))


def _layer(values: dict[str, Any], origin: str) -> DictConfig:
    try:
        return OmegaConf.create(values)
    except _OMEGACONF_ERRORS as error:
        raise InputError(origin, None, str(error).splitlines()[0]) from error


def _check(layers: list[DictConfig], origin: str) -> Recipe:
    try:
        return Recipe.model_validate(OmegaConf.to_container(OmegaConf.merge(*layers), resolve=True))
    except ValidationError as error:
        raise InputError(origin, None, first_problem(error)) from error
    except (*_OMEGACONF_ERRORS, TypeError) as error:
        raise InputError(origin, None, str(error).splitlines()[0]) from error

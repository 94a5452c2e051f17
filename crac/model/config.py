"""What a model is made of. conf/default.yaml explains each value."""

import math
from collections.abc import Iterable
from typing import Annotated, Any, Literal, Self

from pydantic import (
    Field,
    NonNegativeFloat,
    PositiveFloat,
    PositiveInt,
    SerializerFunctionWrapHandler,
    field_validator,
    model_serializer,
)

from crac.model.link_losses.table import LINK_LOSSES
from crac.settings import Settings

Share = Annotated[float, Field(ge=0, le=1)]
_Mask = Annotated[str, Field(pattern=r"^0x[1-9a-f][0-9a-f]*$")]
OutputForm = Literal["text", "indices"]

_LEAST_PROBABILITY = 1e-5


class KeptUnits(Settings):
    """What pruning left of one layer. Bit n of a mask stands for the unit n."""

    heads: _Mask
    neurons: _Mask

    @classmethod
    def of(cls, heads: Iterable[int], neurons: Iterable[int]) -> Self:
        return cls(heads=hex(sum(1 << n for n in heads)), neurons=hex(sum(1 << n for n in neurons)))

    def numbers(self) -> tuple[list[int], list[int]]:
        """Of the heads and of the neurons, in order."""
        heads, neurons = (
            [number for number, bit in enumerate(f"{int(mask, 16):b}"[::-1]) if bit == "1"]
            for mask in (self.heads, self.neurons)
        )
        return heads, neurons


class EncoderConfig(Settings):
    name: str
    layers: PositiveInt | None
    window: Annotated[int, Field(ge=8)]
    kept: tuple[KeptUnits, ...] = ()
    """For each layer of a pruned encoder."""

    @model_serializer(mode="wrap")
    def _without_empty_kept(self, serialize: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """An encoder that is whole is stored as in the formats before pruning."""
        return {key: own for key, own in serialize(self).items() if key != "kept" or self.kept}


class Pin(Settings):
    """The files of a pretrained encoder or generator that a model was trained with."""

    commit: Annotated[str, Field(pattern=r"^[0-9a-f]{40}$")] | None
    """On the hub; None for a local folder."""
    checksums: dict[str, str]
    """SHA-256 by file name; of weights, that of evenly spaced samples."""


class HeadsConfig(Settings):
    mention_width: PositiveInt
    link_width: PositiveInt
    link_rank: PositiveInt
    max_span: PositiveInt
    dropout: Annotated[float, Field(ge=0, lt=1)]
    link_loss: str
    experts: bool
    span_attention: bool
    pair_features: bool
    shortlist: PositiveInt
    syntax: bool
    treebank_embedding: bool
    characters: bool
    treebank_scales: bool = False
    zeros: bool = False
    modifier_features: bool = False

    @field_validator("link_loss")
    @classmethod
    def _is_known(cls, name: str) -> str:
        if name not in LINK_LOSSES:
            raise ValueError(f"'{name}' is no link loss; choose {' or '.join(LINK_LOSSES)}")
        return name


class PlattScaling(Settings):
    """Calibrates a probability by a linear map of its logit (Platt scaling)."""

    slope: PositiveFloat = 1.0
    bias: float = 0.0

    def __call__(self, probability: float) -> float:
        if (self.slope, self.bias) == (1, 0):
            return probability
        return (1 + math.tanh((self.slope * logit(probability) + self.bias) / 2)) / 2


def logit(probability: float) -> float:
    probability = min(max(probability, _LEAST_PROBABILITY), 1 - _LEAST_PROBABILITY)
    return math.log(probability / (1 - probability))


class Confidence(Settings):
    """For a mention that joins an entity, and for one that starts one."""

    join: PlattScaling = PlattScaling()
    start: PlattScaling = PlattScaling()


class Thresholds(Settings):
    mention: Annotated[float, Field(gt=0, lt=1)]
    link: float
    doubt: NonNegativeFloat = 0.0
    """The weight with which both mentions' log probabilities are added to a link's logit."""
    zero: Annotated[float, Field(gt=0, lt=1)] = 0.4
    syntax: bool = True
    """Whether prediction uses the input's tags and trees."""
    singletons: bool = True
    """Whether the treebank marks entities of one mention. If not, none are predicted."""
    confidence: Confidence = Confidence()


class ModelConfig(Settings):
    encoder: EncoderConfig
    heads: HeadsConfig
    thresholds: Thresholds


class AdapterConfig(Settings):
    layers: PositiveInt | None
    width: PositiveInt


class AdapterLayout(AdapterConfig):
    fused: PositiveInt = 1
    """Above 1: that many frozen adapters of this shape, under an AdapterFusion layer."""


class GeneratorConfig(Settings):
    name: str
    prompt_tokens: PositiveInt
    lora_rank: PositiveInt | None
    output: OutputForm
    max_tokens: Annotated[int, Field(ge=32)]
    constrained: bool
    mentions: Literal["replace", "add"]


class Vocabulary(Settings):
    """The treebanks, pronouns and characters that were found in the training data."""

    treebanks: tuple[str, ...]
    """Those with an embedding, from row 1 on: row 0 is the neutral one."""
    pronouns: tuple[str, ...]
    characters: str
    zero_treebanks: tuple[str, ...] = ()
    """Those of `treebanks` whose training data marks zeros."""

    def treebank_row(self, treebank: str | None) -> int:
        return self.treebanks.index(treebank) + 1 if treebank in self.treebanks else 0

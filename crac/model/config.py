"""What a model is made of. conf/default.yaml explains each value."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeFloat, PositiveInt

from crac.settings import Settings

Share = Annotated[float, Field(ge=0, le=1)]
OutputForm = Literal["text", "indices"]


class EncoderConfig(Settings):
    name: str
    layers: PositiveInt | None
    window: Annotated[int, Field(ge=8)]


class HeadsConfig(Settings):
    mention_width: PositiveInt
    link_width: PositiveInt
    link_rank: PositiveInt
    max_span: PositiveInt
    dropout: Annotated[float, Field(ge=0, lt=1)]
    link_loss: Literal["softmax", "binary"]
    experts: bool
    span_attention: bool
    pair_features: bool
    shortlist: PositiveInt
    syntax: bool
    treebank_embedding: bool
    characters: bool
    treebank_scales: bool = False


class Thresholds(Settings):
    mention: Annotated[float, Field(gt=0, lt=1)]
    link: float
    doubt: NonNegativeFloat = 0.0
    syntax: bool = True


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
    """What training learned to list."""

    treebanks: tuple[str, ...]
    """Those with an embedding, from row 1 on: row 0 is the neutral one."""
    pronouns: tuple[str, ...]
    characters: str

    def treebank_row(self, treebank: str | None) -> int:
        return self.treebanks.index(treebank) + 1 if treebank in self.treebanks else 0

"""The settings that every stage gives the trainer. conf/default.yaml explains them."""

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveInt

from crac.settings import Settings


class TrainerSettings(Settings):
    batch: PositiveInt
    weight_decay: NonNegativeFloat
    warmup: float = Field(ge=0, lt=1)
    evaluations: NonNegativeInt
    patience: PositiveInt

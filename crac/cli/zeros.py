"""The option `--zeros`, which `predict` and `submit` share."""

from enum import StrEnum
from typing import Annotated

import typer


class ZerosChoice(StrEnum):
    auto = "auto"
    keep = "keep"
    predict = "predict"


ZerosOption = Annotated[
    ZerosChoice,
    typer.Option(
        help="Dropped pronouns. keep uses the input's empty nodes, and predict replaces them. auto "
        "predicts for CoNLL-U of a treebank with zeros, if the file has no empty nodes."
    ),
]

"""The `--precision` option of the commands that predict."""

from typing import Annotated

import typer

Precision = Annotated[
    str,
    typer.Option(
        help="The number format: bf16, fp16, fp32 or int8. auto takes bf16 where the hardware has "
        "it. On an x86 processor without it, int8 is faster, and changes some predictions."
    ),
]

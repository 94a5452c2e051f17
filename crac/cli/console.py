"""The two streams: results go to stdout, progress and messages to stderr."""

import codecs
import io
import sys
from typing import Any

from rich.console import Console

from crac.corpus.files.streams import STDOUT_NAME
from crac.files import naming
from crac.names import legible


class _Results(Console):
    def print(self, *objects: Any, **options: Any) -> None:
        with naming(STDOUT_NAME):
            super().print(*objects, **options)


out = _Results(markup=False, highlight=False, emoji=False)
err = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def print_result(text: str) -> None:
    """Print as it is, for a program to read."""
    with naming(STDOUT_NAME):
        print(text, flush=True)


def escape_unprintable() -> None:
    """Let both streams show a name that is not UTF-8, and any letter that their encoding lacks."""
    codecs.register_error("crac.legible", _escape)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="crac.legible")


def _escape(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    text = legible(error.object[error.start : error.end])
    return text.encode("ascii", "backslashreplace").decode(), error.end

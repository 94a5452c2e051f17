"""Standard input and output, pipes and devices, which are read once and never replaced."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from crac.files import atomic_path, naming

STREAM = Path("-")
STDOUT_NAME = "standard output"

_DESCRIPTORS = re.compile(r"/dev|/dev/fd|/proc/[^/]+/fd")
_MAX_LINKS = 40


def is_stream(path: Path) -> bool:
    """Whether it can be read only once, and written to but not replaced, as a pipe."""
    return path == STREAM or path.is_fifo() or path.is_char_device() or _is_descriptor(path)


@contextmanager
def open_output(target: Path) -> Iterator[IO[bytes]]:
    """A stream is added to. A file, or the file that a link leads to, appears when it is whole."""
    if target == STREAM:
        with naming(STDOUT_NAME):
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
    elif is_stream(target):
        with naming(target), target.open("ab") as stream:
            yield stream
    else:
        place = target.resolve() if target.is_symlink() else target
        with atomic_path(place) as draft, draft.open("wb") as file:
            yield file


def _is_descriptor(path: Path) -> bool:
    """`/dev/stdout` and a link to it are streams even where the shell has put a file behind it."""
    for _ in range(_MAX_LINKS):
        if _DESCRIPTORS.fullmatch(path.parent.as_posix()):
            return not path.is_dir()
        if not path.is_symlink():
            break
        path = Path(os.path.normpath(path.parent.absolute() / path.readlink()))
    return False

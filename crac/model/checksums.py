"""The list of a folder's files, by which a lost, swapped or damaged one is noticed."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import NonNegativeInt, StringConstraints

from crac.errors import InputError
from crac.settings import Settings


class Checksum(Settings):
    size: NonNegativeInt
    sha256: str

    @classmethod
    def of(cls, content: bytes) -> Self:
        return cls(size=len(content), sha256=hashlib.sha256(content).hexdigest())


Files = dict[Annotated[str, StringConstraints(pattern=r"^[^./][^/]*(/[^./][^/]*)*$")], Checksum]
"""By their paths inside the folder."""


def content_of(path: Path) -> bytes:
    """Git may change the line ends of a text file, which is no damage."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(path, None, f"cannot be read: {error.strerror}") from error
    return content.replace(b"\r\n", b"\n") if path.suffix == ".json" else content


def check_presence(folder: Path, files: Mapping[str, Checksum], advice: str) -> None:
    """That each file is there, and that the weights have their sizes. Nothing is read."""
    for name, checksum in files.items():
        if not (path := folder / name).is_file():
            raise InputError(path, None, f"is missing; {advice}")
        if path.suffix != ".json" and (size := path.stat().st_size) != checksum.size:
            cause = f"has {size:,} bytes, and was saved with {checksum.size:,}; {advice}"
            raise InputError(path, None, cause)


def checked_content(path: Path, checksum: Checksum, advice: str) -> bytes:
    content = content_of(path)
    if Checksum.of(content) != checksum:
        raise InputError(path, None, f"is not the file that was saved, by its checksum; {advice}")
    return content


def parse_json(path: Path, content: bytes | None = None) -> Any:
    """`content` is that of the file, if it has been read already."""
    try:
        return json.loads(content_of(path) if content is None else content)
    except (ValueError, RecursionError) as error:
        line = getattr(error, "lineno", None)
        raise InputError(path, line, f"cannot be read: {error}") from error

"""Where input comes from: a file on disk, a member of a zip, or bytes in memory."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import IO, Self

from crac.errors import InputError

# RuntimeError is what zipfile raises for a password or an unknown compression method, and
# UnicodeDecodeError for a name that is marked as UTF-8 and is not.
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeDecodeError)

CR_END = r"\r(?:(?<!\r\r)\r*+\n)?"
"""CR, CRLF, or CR CR LF, which is what a program on Windows makes of CRLF written as text."""
LINE_END = re.compile(rf"\n|{CR_END}")
_CR_END = re.compile(CR_END)


def line_at(text: str, position: int | None = None) -> int:
    """The number, from 1, of the line that holds a position, or else the end of the text."""
    return with_lf(text[:position]).count("\n") + 1


def with_lf(text: str) -> str:
    if "\r" in text and "\r\r" not in text:
        return text.replace("\r\n", "\n").replace("\r", "\n")  # the same, but faster
    return _CR_END.sub("\n", text) if "\r" in text else text


@dataclass(frozen=True, slots=True)
class Source:
    path: Path
    """The file on disk, or only a name where `data` is given."""
    members: tuple[str, ...] = ()
    """The way down through zips, outermost first; empty for a plain file."""
    data: bytes | None = field(default=None, repr=False)
    first_line: int = 1
    """Where `data` starts in its file, if it is only some of the lines."""
    companion: "Source | None" = None
    """The file that is read with it: the text of a standoff annotation."""
    alias: str | None = None
    """The name it goes by, if it is only one version of a document in a project's export."""

    @classmethod
    def from_path(cls, path: str | Path) -> Self:
        return cls(Path(path))

    @classmethod
    def from_bytes(cls, name: str, data: bytes) -> Self:
        return cls(Path(name), data=data)

    @property
    def name(self) -> str:
        if self.alias is None and self.members:
            return PurePosixPath(self.members[-1].replace("\\", "/")).name
        return self.alias or self.path.name

    def __str__(self) -> str:
        return "/".join((str(self.path), *self.members))

    def member(self, name: str) -> Self:
        return replace(self, members=(*self.members, name))

    def beside(self, suffix: str) -> "Source":
        """The file on disk of the same name but for its suffix."""
        return Source(Path(str(self)).with_suffix(suffix))

    def is_file(self) -> bool:
        """Whether it is there and can be read more than once, as a pipe cannot."""
        return self.data is not None or self.path.is_file()

    def in_memory(self, opener: "Opener | None" = None) -> Self:
        """A copy that can be read again, and that does not change."""
        data = opener.read(self) if opener else self.read_bytes()
        companion = self.companion and self.companion.in_memory(opener)
        return replace(self, path=Path(str(self)), members=(), data=data, companion=companion)

    def read_bytes(self) -> bytes:
        if self.members:
            with Source(self.path, self.members[:-1], self.data).open_zip() as archive:
                return archive.read(self.members[-1])
        if self.data is not None:
            return self.data
        try:
            return self.path.read_bytes()
        except OSError as error:
            raise InputError(self, None, error.strerror or str(error)) from None

    def read_text(self) -> str:
        """The UTF-8 text without its BOM; line ends are left as they are."""
        try:
            text = self.read_bytes().decode("utf-8-sig")
        except UnicodeDecodeError as error:
            before = error.object[: error.start].decode()
            raise self._not_utf8(
                before, f"byte 0x{error.object[error.start]:02x} is not UTF-8"
            ) from None
        if (nul := text.find("\0")) >= 0:
            raise self._not_utf8(text[:nul], "has a NUL byte, as UTF-16 and damaged files do")
        return text

    def read_lines(self) -> list[str]:
        """The lines without their ends, and without the BOMs that joined files have inside.

        Unlike `str.splitlines`, it ends no line at a form feed or at one of Unicode's separators.
        """
        return with_lf(self.read_text()).replace("\n\ufeff", "\n").split("\n")

    def _not_utf8(self, before: str, cause: str) -> InputError:
        line = self.first_line + line_at(before) - 1
        return InputError(self, line, f"{cause}; save the file as UTF-8")

    @contextmanager
    def open_zip(self) -> Iterator[zipfile.ZipFile]:
        on_disk = not self.members and self.data is None
        try:
            with zipfile.ZipFile(self.path if on_disk else io.BytesIO(self.read_bytes())) as zipped:
                yield zipped
        except _ZIP_ERRORS as error:
            raise InputError(self, None, f"damaged or unreadable zip ({error})") from None


class Opener(ExitStack):
    """Opens sources in turn. It keeps the last zip open, as opening one takes time per member."""

    def __init__(self) -> None:
        super().__init__()
        self._archives: dict[Source, zipfile.ZipFile] = {}

    @contextmanager
    def open(self, source: Source) -> Iterator[IO[bytes]]:
        try:
            with self._open(source) as stream:
                yield stream
        except OSError as error:
            raise InputError(source, None, error.strerror or str(error)) from None
        except _ZIP_ERRORS as error:
            raise InputError(source, None, f"damaged or unreadable zip ({error})") from None

    def read(self, source: Source, size: int = -1) -> bytes:
        with self.open(source) as stream:
            return stream.read(size)

    def _open(self, source: Source) -> IO[bytes]:
        if not source.members:
            return source.path.open("rb") if source.data is None else io.BytesIO(source.data)
        archive = Source(source.path, source.members[:-1], source.data)
        if archive not in self._archives:
            self.close()
            self._archives = {archive: self.enter_context(archive.open_zip())}
        return self._archives[archive].open(source.members[-1])

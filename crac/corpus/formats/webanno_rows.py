"""The layers, rows and text of a WebAnno TSV 3 file."""

import re
from dataclasses import dataclass, field

from crac.corpus.formats.names import named
from crac.corpus.formats.notes import quoted
from crac.corpus.limits import MAX_DOCUMENT_CHARACTERS
from crac.corpus.text.edits import Offsets
from crac.errors import InputError
from crac.source import Source

_VERSION = re.compile(r"#FORMAT=WebAnno TSV 3\b")
_LAYER = re.compile(r"#T_(SP|CH|RL)=(.*)")
_ROW = re.compile(r"(\d++-\d++)(\.\d++)?\t(\d{1,10})-(\d{1,10})\t(.*)")
_ESCAPE = re.compile(r"\\(->|[\\\[\]|_;*tnrfb])")
_CONTROLS = dict(zip("tnrfb", "\t\n\r\f\b", strict=True))


@dataclass(frozen=True, slots=True)
class Layer:
    kind: str
    """SP for spans, CH for chains, RL for relations."""
    type: str
    features: tuple[str, ...]
    """The name of each of its columns."""
    first_column: int

    @property
    def name(self) -> str:
        return self.type.rpartition(".")[2]


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    token: str
    """Its address, such as `2-5`. A sub-token has that of its token here."""
    suffix: str
    """Of a sub-token, such as `.1`."""
    offsets: Offsets
    """In code points."""
    form: str
    cells: list[str]


@dataclass
class Table:
    layers: list[Layer] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    text: str = ""
    """Rebuilt: the file has the length of what stands between sentences, but not its characters."""


def unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda match: _CONTROLS.get(match[1], match[1]), text)


def read_table(source: Source) -> Table:
    lines = source.read_lines()
    first = next((number for number, line in enumerate(lines) if line.strip()), 0)
    if not _VERSION.match(lines[first].strip()):
        cause = "expected '#FORMAT=WebAnno TSV 3.3' or another version 3; export as WebAnno TSV v3"
        raise InputError(source, first + 1, cause)
    reader = _Reader(source)
    for number, line in enumerate(lines, 1):
        reader.read(number, line)
    return Table(reader.layers, reader.rows, "".join(reader.pieces))


class _Reader:
    def __init__(self, source: Source) -> None:
        self.layers: list[Layer] = []
        self.rows: list[Row] = []
        self.pieces: list[str] = []
        self._source, self._n_columns = source, 0
        self._token: Row | None = None
        self._addresses: set[str] = set()
        self._counted = (0, 0)  # the last token's offsets, as the file has them
        self._text_lines: list[str] = []
        self._sentence, self._position = "", 0  # what #Text= has, and how far it has been read

    def read(self, number: int, line: str) -> None:
        if line.startswith("#Text="):
            self._text_lines.append(unescaped(line.removeprefix("#Text=")))
        elif layer := _LAYER.fullmatch(line.strip()):
            if self.rows:
                raise InputError(self._source, number, "a second header; a file is one document")
            type, *features = layer[2].removesuffix("|").split("|")
            self.layers.append(Layer(layer[1], type, tuple(features or [""]), self._n_columns))
            self._n_columns += len(self.layers[-1].features)
        elif row := _ROW.fullmatch(line):
            self._row(number, row)
        elif line.strip() and not line.startswith("#"):
            cause = "expected a token's row, such as '1-1<tab>0-4<tab>Anna'"
            raise InputError(self._source, number, f"{cause}, not {quoted(line)}")

    def _row(self, number: int, match: re.Match[str]) -> None:
        address, suffix, start, end = match[1], match[2] or "", int(match[3]), int(match[4])
        form, *cells = match[5].split("\t")
        cells = [cell.strip() for cell in cells]
        while cells and (not cells[-1] or (len(cells) > self._n_columns and cells[-1] == "_")):
            cells.pop()
        if len(cells) != self._n_columns:
            cause = f"the header declares {self._n_columns} column(s) of annotation"
            raise InputError(self._source, number, f"{cause}, and this row has {len(cells)}")
        if address + suffix in self._addresses:
            raise InputError(self._source, number, f"a second row {named(address + suffix)}")
        self._addresses.add(address + suffix)
        # Versions differ in what they escape, and the offsets show which is meant.
        fitting = (own for own in (form, unescaped(form)) if end - start in (_units(own), len(own)))
        if (found := next(fitting, None)) is None or not (found or suffix):
            cause = f"the offsets {start}-{end} do not fit the token {quoted(form)}"
            raise InputError(self._source, number, cause)
        locate = self._sub_token if suffix else self._next_token
        position = locate(number, address, found, start)
        row = Row(number, address, suffix, (position, position + len(found)), found, cells)
        self.rows.append(row)
        if not suffix:
            self._token, self._counted = row, (start, end)

    def _next_token(self, number: int, address: str, form: str, start: int) -> int:
        """Only the gaps are taken from the offsets, which count UTF-16 units."""
        last, size = self._token, start - self._counted[1]
        reached = last.offsets[1] if last else 0
        if size < 0 or reached + size > MAX_DOCUMENT_CHARACTERS:
            cause = f"the token {quoted(form)} cannot start at {start}"
            raise InputError(self._source, number, f"{cause}, after one up to {self._counted[1]}")
        if last is None or last.token.partition("-")[0] != address.partition("-")[0]:
            self._sentence, self._text_lines = "\n".join(self._text_lines).lstrip(), []
            gap, self._position = " " if size == 1 else "\n" * size, 0
        else:
            gap = self._sentence[self._position : self._position + size]
            self._position += size
            if gap.strip() or not self._sentence.startswith(form, self._position):
                gap = " " * size
        self._position += len(form)
        self.pieces += gap, form
        return reached + size

    def _sub_token(self, number: int, address: str, form: str, start: int) -> int:
        token, skipped = self._token, start - self._counted[0]
        if token and token.token == address and skipped >= 0:
            before = token.form.encode("utf-16-le")[: 2 * skipped].decode("utf-16-le", "ignore")
            for count in (len(before), skipped):
                if token.form.startswith(form, count):
                    return token.offsets[0] + count
        if token and not form:  # a span without characters may stand between tokens
            return token.offsets[1]
        cause = f"the sub-token {quoted(form)} at {start} is no part of the token above it"
        raise InputError(self._source, number, cause)


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2

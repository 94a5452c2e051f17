"""The layout of a CoNLL-U file: documents of sentence blocks, with every column as written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from crac.corpus.formats.notes import quoted
from crac.errors import InputError
from crac.source import Source

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)

_NEWDOC = re.compile(r"#\s*newdoc(?:\s+id\b)?(?:\s*=\s*|\s+|$)(.*)")
_OTHER_ID = re.compile(r"([0-9]{1,9})([-.])([1-9][0-9]{0,8})")


@dataclass(slots=True)
class Block:
    """One sentence. Its rows are on consecutive lines, from `first_row_line`."""

    line: int
    comments: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    first_row_line: int = 0

    def value(self, key: str) -> str | None:
        """The value of its comment `# key = value`."""
        for comment in self.comments:
            if key in comment and comment_key(comment) == key:
                return comment.partition("=")[2].strip() or None
        return None

    def newdoc(self) -> tuple[int, str] | None:
        """Which comment starts a document, and the id it gives (empty if none)."""
        for index, comment in enumerate(self.comments):
            if "newdoc" in comment and (match := _NEWDOC.fullmatch(comment)):
                return index, match[1].rstrip()
        return None

    def nodes(self) -> list[list[str]]:
        """The rows of words and empty nodes."""
        return [row for row in self.rows if "-" not in row[ID]]


def comment_key(comment: str) -> str:
    return comment[1:].partition("=")[0].strip()


def read_blocks(source: Source) -> Iterator[list[Block]]:
    """Yield the sentences of each document, whatever the line ends and blank lines."""
    document: list[Block] = []
    for block in _sentences(source):
        _check_ids(source, block)
        if document and block.newdoc():
            yield document
            document = []
        document.append(block)
    if not document:
        raise InputError(source, None, "holds no sentences")
    yield document


def _sentences(source: Source) -> Iterator[Block]:
    block, has_words = Block(0), False
    for number, line in enumerate(source.read_lines(), 1):
        line = line.lstrip("\ufeff \t")
        stripped = line.rstrip()
        is_row = bool(stripped) and stripped[0] != "#"
        restarts = has_words and stripped.startswith(("1\t", "1-", "0.1\t"))
        if (restarts or not is_row) and block.rows:
            yield block
            block, has_words = Block(0), False
        if not stripped:
            continue
        block.line = block.line or number
        if is_row:
            row = stripped.split("\t")
            if len(row) != 10:
                raise InputError(source, number, _column_fault(row))
            if len(stripped) < len(line):
                row[MISC] += _end_of_value(row[MISC], line[len(stripped) :])
            block.first_row_line = block.first_row_line or number
            block.rows.append(row)
            has_words = has_words or row[ID] == "1"
        elif comment_key(line) == "sent_id" and block.value("sent_id") not in (
            None,
            line.partition("=")[2].strip(),
        ):
            raise InputError(source, number, "a second sent_id, with no words since the first")
        else:
            block.comments.append(line)
    if block.rows:
        yield block
    elif block.newdoc() or block.value("sent_id") or block.value("text"):
        raise InputError(source, block.line, "a sentence without words; is the file cut short?")


def _end_of_value(misc: str, spaces: str) -> str:
    """Which of the spaces that end a row are a value's, as is a no-break space in SpacesAfter."""
    key, equals, _ = misc.rpartition("|")[2].partition("=")
    is_free_text = equals and key.strip() not in ("Entity", "SpaceAfter")
    return spaces.partition("\t")[0].rstrip(" ") if is_free_text else ""


def _column_fault(row: list[str]) -> str:
    if (
        len(row) < 10
        and row[0][:1].isdigit()
        and len(" ".join(row).split()) >= 10
        and (" " in row[0] or len(row) == 1)
    ):
        return "columns are separated by spaces; CoNLL-U needs tabs"
    return f"expected 10 tab-separated columns of CoNLL-U, found {len(row)}"


def _check_ids(source: Source, block: Block) -> None:
    n_words = last_empty = token_end = 0
    for line, row in enumerate(block.rows, block.first_row_line):
        if not row[FORM]:
            raise InputError(source, line, "the FORM column is empty")
        if row[ID] == str(n_words + 1):
            n_words, last_empty = n_words + 1, 0
            continue
        match = _OTHER_ID.fullmatch(row[ID])
        if match and match[2] == "." and int(match[1]) == n_words and int(match[3]) > last_empty:
            last_empty = int(match[3])
        elif match and match[2] == "-" and n_words + 1 == int(match[1]) <= int(match[3]):
            token_end = int(match[3])
        else:
            cause = f"ID {quoted(row[ID])} is out of sequence: expected word {n_words + 1}"
            raise InputError(source, line, cause)
    if n_words < max(token_end, 1):
        raise InputError(source, line, f"the sentence ends before its word {n_words + 1}")

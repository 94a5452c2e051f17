"""CoNLL-2012 and its relatives: a word a row, with bracketed coreference in the last column.

Rows start `document part number word` (OntoNotes, LitBank, TüBa-D/Z, DROC) or `number word`
(SemEval-2010). The tags and trees in between are not Universal Dependencies and are not read.
"""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from crac.corpus.document import Document, Entity, Mention, Sentence, Word
from crac.corpus.formats.base import Format, Losses
from crac.corpus.formats.fitting import count_respaced, without_crossings, words_only
from crac.corpus.formats.names import named
from crac.corpus.text.offsets import writable
from crac.errors import InputError
from crac.source import LINE_END, Source

logger = logging.getLogger(__name__)

_BEGIN = re.compile(r"#\s*begin document\b(.*)", re.IGNORECASE)
_END = re.compile(r"#\s*end document\b", re.IGNORECASE)
_PART = re.compile(r";\s*part\s+([0-9]{1,9})$")
_PART_ID = re.compile(r"(.+)_part([1-9][0-9]{0,8})")
_BRACKET = re.compile(r"(\()([0-9]+)(\)?)|([0-9]+)\)")
_COREFERENCE = re.compile(r"(?:(?:\([0-9]++\)?+|[0-9]++\))\|?+)++")
_BLANKS = ("", "-", "_", "*")
_SPEAKER_COLUMN = 9


@dataclass(slots=True)
class _Row:
    line: int
    cells: list[str]

    @property
    def coreference_column(self) -> int:
        """The last, which LitBank leaves empty; but a stray tab after it makes no column."""
        filled = last = len(self.cells) - 1
        while not (cell := self.cells[filled]):
            filled -= 1
        return filled if filled == last or cell == "-" or _COREFERENCE.fullmatch(cell) else last


@dataclass(slots=True)
class _Part:
    id: str
    line: int
    sentences: list[list[_Row]] = field(default_factory=list)

    @property
    def rows(self) -> list[_Row]:
        return [row for sentence in self.sentences for row in sentence]


def read_conll2012(source: Source, *, entities: bool = True) -> list[Document]:
    """Each part is a document: `name` for part 0, then `name_part1` and so on."""
    documents = []
    for part in _parts(source.read_lines(), str(source)):
        word_column = _word_column(part, str(source))
        words: list[Word] = []
        sentences = []
        speakers = _speakers(part) if word_column == 3 else [None] * len(part.sentences)
        for rows, speaker in zip(part.sentences, speakers, strict=True):
            end = len(words) + len(rows)
            sentences.append(Sentence(len(words), end, speaker=speaker, line=rows[0].line))
            words += (Word(row.cells[word_column], str(n)) for n, row in enumerate(rows, 1))
        cells = _coreference_cells(part, word_column, str(source))
        found = _entities(cells, str(source)) if entities else ()
        documents.append(Document(part.id, tuple(words), tuple(sentences), found))
    return documents


def write_conll2012(source: Source, documents: Iterable[Document]) -> str:
    """The text of `source` with the documents' entities in its coreference column."""
    lines, ends = source.read_lines(), LINE_END.findall(source.read_text())
    for part, document in zip(list(_parts(lines, str(source))), documents, strict=True):
        rows = part.rows
        old_cells = (row.cells[row.coreference_column] for row in rows)
        blank = next((cell for cell in old_cells if cell in _BLANKS), "-")
        for row, cell in zip(rows, _brackets(document), strict=True):
            lines[row.line - 1] = _with_coreference(lines[row.line - 1], row, cell, blank)
    return "".join(line + end for line, end in zip(lines, [*ends, ""], strict=True))


def format_conll2012(documents: Iterable[Document]) -> str:
    """The twelve columns of OntoNotes, for documents without empty nodes or gaps in mentions."""
    lines = []
    for document in documents:
        name, part = _cell(document.id).lstrip("#\ufeff") or "_", 0
        if match := _PART_ID.fullmatch(name):
            name, part = match[1], int(match[2])
        lines.append(f"#begin document ({name}); part {part:03}")
        brackets = _brackets(document)
        for sentence in document.sentences:
            speaker = _cell(sentence.speaker or "-")
            for number, index in enumerate(range(sentence.start, sentence.end)):
                form, cell = _cell(document.words[index].form), brackets[index] or "-"
                lines.append(
                    f"{name}\t{part}\t{number}\t{form}\t-\t*\t-\t-\t-\t{speaker}\t*\t{cell}"
                )
            lines.append("")
        lines.append("#end document")
    return "".join(line + "\n" for line in lines)


def _fit(document: Document, lost: Losses) -> Document:
    fitted = words_only(document, lost)
    count_respaced(document, "_", lost)
    fitted = without_crossings(fitted, lost)
    lost["the heads of {} mention(s)"] += sum(m.head != m.start for m in fitted.mentions)
    return fitted


def _describe_unread(source: Source) -> str | None:
    for part in _parts(source.read_lines(), str(source)):
        first = _word_column(part, str(source)) + 1
        for rows, speaker in zip(part.sentences, _speakers(part), strict=True):
            cells = {cell for row in rows for cell in row.cells[first : row.coreference_column]}
            if cells - {*_BLANKS, speaker}:
                return "the columns other than word, speaker and coreference"
    return None


def _parts(lines: list[str], name: str) -> Iterator[_Part]:
    part: _Part | None = None
    in_sentence = False
    for number, line in enumerate(lines, 1):
        stripped = line.strip().lstrip("\ufeff")
        is_comment = stripped.startswith("#")
        if is_comment and (begin := _BEGIN.match(stripped)):
            if part:
                break
            part, in_sentence = _Part(_document_id(begin[1].strip()), number), False
        elif is_comment and _END.match(stripped):
            if not part:
                raise InputError(name, number, "'#end document' without '#begin document'")
            yield part
            part = None
        elif not stripped:
            in_sentence = False
        elif not is_comment:
            if not part:
                cause = "expected '#begin document' before this row; is the file CoNLL-2012?"
                raise InputError(name, number, cause)
            if not in_sentence:
                part.sentences.append([])
                in_sentence = True
            part.sentences[-1].append(_Row(number, _split(line)))
    if part:
        raise InputError(name, part.line, f"document {named(part.id)} has no '#end document'")


def _split(line: str) -> list[str]:
    if "\t" in line.strip():
        cells = line.lstrip(" \t").split("\t")
        return [cell.strip(" ") for cell in cells] if " " in line else cells
    return [cell for cell in line.strip(" \t").split(" ") if cell]


def _document_id(header: str) -> str:
    part = _PART.search(header)
    name = header[: part.start() if part else None].removesuffix(";").strip()
    if name.startswith("(") and name.endswith(")"):
        name = name[1:-1]
    return f"{name}_part{int(part[1])}" if part and int(part[1]) else name


def _word_column(part: _Part, name: str) -> int:
    """Tell the two layouts apart by which column counts the words."""
    rows = part.rows
    misfit = next((row for row in rows if not _is_ontonotes(row.cells)), None)
    if misfit is None:
        return 3
    if rows[0].cells[0] in ("0", "1"):
        misfit = next(_uncounted(part), None)
        if misfit is None:
            return 1
    cause = "expected 'document part number word ... coreference' or 'number word ... coreference'"
    if any(re.search(r"[^\S ]", cell) for cell in misfit.cells):
        cause += "; a no-break space or its like separates no columns"
    raise InputError(name, misfit.line, cause)


def _is_ontonotes(cells: list[str]) -> bool:
    return len(cells) >= 5 and cells[1].isdecimal() and cells[2].isdecimal() and bool(cells[3])


def _uncounted(part: _Part) -> Iterator[_Row]:
    for rows in part.sentences:
        for number, row in enumerate(rows, 0 if rows[0].cells[0] == "0" else 1):
            if len(row.cells) < 3 or row.cells[0] != str(number) or not row.cells[1]:
                yield row


def _speakers(part: _Part) -> list[str | None]:
    """Corpora put other things in the tenth column; speakers stay the same through a sentence."""
    names: list[str | None] = []
    n_changing = 0
    for rows in part.sentences:
        cells = [row.cells[_SPEAKER_COLUMN] if len(row.cells) >= 12 else "-" for row in rows]
        n_changing += len(set(cells)) > 1
        is_name = cells[0] not in _BLANKS and not cells[0].startswith(("(", "*"))
        names.append(cells[0] if is_name else None)
    return names if n_changing * 10 <= len(names) else [None] * len(names)


def _coreference_cells(part: _Part, word_column: int, name: str) -> list[tuple[int, str]]:
    """Each row's line and last cell. Any other content there is a column we must not overwrite."""
    cells = []
    for row in part.rows:
        cell = row.cells[max(row.coreference_column, word_column + 1)]
        if cell not in _BLANKS and not _COREFERENCE.fullmatch(cell):
            cause = f"the last column must be coreference, such as (1|(2) or -, not {cell[:40]!r}"
            raise InputError(name, row.line, cause)
        cells.append((row.line, cell))
    return cells


def _entities(cells: list[tuple[int, str]], name: str) -> tuple[Entity, ...]:
    spans: dict[str, set[tuple[int, int]]] = {}
    opened: dict[str, list[int]] = defaultdict(list)
    unmatched = []
    for index, (line, cell) in enumerate(cells):
        for opens, opened_id, closes, closed_id in _BRACKET.findall(cell):
            id = opened_id or closed_id
            spans.setdefault(id, set())
            if opens:
                opened[id].append(index)
            if (closes or closed_id) and opened[id]:
                spans[id].add((opened[id].pop(), index + 1))
            elif closed_id:
                unmatched.append(line)
    unmatched += (cells[start][0] for starts in opened.values() for start in starts)
    if unmatched:  # published corpora have a few
        message = "%s:%d: ignoring %d coreference bracket(s) without a partner, the first here"
        logger.warning(message, name, min(unmatched), len(unmatched))
    return tuple(
        Entity(
            tuple(
                Mention(tuple(range(start, end)), start)
                for start, end in sorted(entity, key=lambda span: (span[0], -span[1]))
            )
        )
        for entity in spans.values()
        if entity
    )


def _brackets(document: Document) -> list[str]:
    """Each word's coreference cell: the mentions it opens, those it is, and those it closes."""
    marks: list[list[tuple[int, int, str]]] = [[] for _ in document.words]
    for number, entity in enumerate(document.entities):
        for mention in entity.mentions:
            first, last = mention.start, mention.end - 1
            if first == last:
                marks[first].append((1, 0, f"({number})"))
            else:
                marks[first].append((0, -last, f"({number}"))
                marks[last].append((2, -first, f"{number})"))
    return ["|".join(mark for *_, mark in sorted(word_marks)) for word_marks in marks]


def _with_coreference(line: str, row: _Row, cell: str, blank: str) -> str:
    old = row.cells[row.coreference_column]
    if old:
        start = line.rindex(old)
        filler = blank if "\t" in line else blank or "-"
        return line[:start] + (cell or filler) + line[start + len(old) :]
    return line + cell


def _cell(text: str) -> str:
    return "_".join(writable(text).split()) or "_"


FORMAT = Format(
    name="conll2012",
    suffixes=(".conll", ".conll2012", ".gold_conll", ".v4_gold_conll", ".v4_auto_conll"),
    opening=re.compile(r"\s*# ?begin document\b"),
    read=lambda source, options: read_conll2012(source, entities=options.entities),
    fit=_fit,
    write=format_conll2012,
    rewrite=write_conll2012,
    describe_unread=_describe_unread,
)

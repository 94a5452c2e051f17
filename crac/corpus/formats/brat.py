"""brat's standoff format: an `.ann` file beside its `.txt` file. It is only read."""

import codecs
import re
from dataclasses import replace
from itertools import pairwise
from pathlib import PurePath

from crac.corpus.document import Document
from crac.corpus.formats.base import Format, ReadOptions
from crac.corpus.formats.counting import in_code_points
from crac.corpus.formats.letters import tokenised
from crac.corpus.formats.names import named
from crac.corpus.formats.notes import Notes, quoted
from crac.corpus.formats.placing import Span
from crac.corpus.formats.standoff import (
    Markup,
    is_coreference,
    is_entity_feature,
    note_missing_links,
)
from crac.errors import InputError
from crac.source import Source

TEXT_SUFFIX = ".txt"

_OFFSETS = r"\d{1,10}\s++\d{1,10}"
_SPAN = re.compile(rf"(T\S++)\s++([^ \t]+)\s++({_OFFSETS}(?: *; *{_OFFSETS})*+)(?:\s(.*))?")
_ID = re.compile(r"[REAMN]\w*\d|\*")
_OPENING = re.compile(rb"(?m)^(?:\xef\xbb\xbf)?T\d+\t\S+ \d+ \d")

_Row = tuple[int, list[str]]


def read_brat(source: Source, options: ReadOptions) -> list[Document]:
    text_file = source.companion or source.beside(TEXT_SUFFIX)
    if source.companion is None and not text_file.is_file():
        raise InputError(source, None, f"brat needs the text beside it, as {text_file.name}")
    text_file = text_file.in_memory()
    text, id = text_file.read_text(), PurePath(source.name).stem
    document = tokenised(
        text, options.language, id=id, source=text_file, is_annotated=options.entities
    )
    unplaced = tuple(replace(sentence, line=None) for sentence in document.sentences)
    document = replace(document, sentences=unplaced)  # their lines are those of another file
    if not options.entities:
        return [document]
    notes, markup = Notes(source), Markup()
    quotes, rows = _read_spans(source, markup)
    has_bom = text_file.read_bytes().startswith(codecs.BOM_UTF8)
    spans = list(markup.spans.values())
    spans = in_code_points(text, spans, quotes, notes, has_bom=has_bom, is_file=True)
    markup.spans = dict(zip(markup.spans, spans, strict=True))
    _read_links(rows, markup, notes)
    document = markup.annotate(document, notes)
    note_missing_links([document], [markup], notes, is_left_out=options.only_annotated)
    notes.log()
    return [document] if document.entities or not options.only_annotated else []


def _read_spans(source: Source, markup: Markup) -> tuple[list[str | None], list[_Row]]:
    """Gives the text that each span quotes, and the fields of all other lines."""
    quotes: list[str | None] = []
    rows: list[_Row] = []
    for number, line in enumerate(source.read_lines(), 1):
        if not (line := line.strip()) or line.startswith("#"):
            continue
        if match := _SPAN.fullmatch(line):
            id, label, offsets, quote = match.groups()
            if id in markup.spans:
                cause = f"{named(id)} is also the id of line {markup.spans[id].line}"
                raise InputError(source, number, cause)
            pairs = (map(int, fragment.split()) for fragment in offsets.split(";"))
            markup.spans[id] = Span(tuple((start, end) for start, end in pairs), named(id), number)
            markup.labels[id].append(label)
            quotes.append(quote)
        elif _ID.fullmatch((fields := _fields(line))[0]) and len(fields) > 1:
            rows.append((number, fields))
        else:
            expected = "expected a line of brat, such as 'T1<tab>Person 0 4<tab>Anna'"
            raise InputError(source, number, f"{expected}, not {quoted(line)}")
    return quotes, rows


def _fields(line: str) -> list[str]:
    """Beside plain spaces, a no-break space is a part of a label."""
    return re.split("[ \t]+", line) if " " in line else line.split()


def _read_links(rows: list[_Row], markup: Markup, notes: Notes) -> None:
    """An event stands for its trigger, which is a mention only if something corefers with it."""
    triggers = {id: own.rpartition(":")[2] for _, (id, own, *_) in rows if id.startswith("E")}

    def span(argument: str, line: int) -> str:
        id = argument.rpartition(":")[2]
        if triggers.get(id, id) not in markup.spans:
            raise InputError(notes.source, line, f"there is no span {quoted(id)} in this file")
        return triggers.get(id, id)

    for line, (id, kind, *arguments) in rows:
        if id[0] in "R*" and is_coreference(kind):
            if id != "*" and len(arguments) != 2:
                cause = f"{named(id)} must have two arguments, as in 'Coreference Arg1:T2 Arg2:T1'"
                raise InputError(notes.source, line, cause)
            markup.links += pairwise([span(argument, line) for argument in arguments])
        elif id[0] in "AM":
            if is_entity_feature(kind) and len(arguments) >= 2:
                markup.entity_ids[span(arguments[0], line)] = kind, " ".join(arguments[1:])
        else:
            notes.passed_over[kind.partition(":")[0] if id[0] == "E" else kind] += 1
    linked = {id for link in markup.links for id in link} | markup.entity_ids.keys()
    for id in set(triggers.values()) - linked:
        markup.spans.pop(id, None)


FORMAT = Format(
    name="brat",
    suffixes=(".ann",),
    opening=None,
    read=read_brat,
    recognises=lambda start: bool(_OPENING.search(start)),
)

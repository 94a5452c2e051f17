"""WebAnno TSV 3, as INCEpTION and WebAnno export it: a file is one document. It is only read."""

import re
from dataclasses import replace
from itertools import groupby
from pathlib import PurePath

from crac.corpus.document import Document
from crac.corpus.formats.base import Format, ReadOptions, unmarked
from crac.corpus.formats.letters import tokenised
from crac.corpus.formats.notes import Notes
from crac.corpus.formats.standoff import note_missing_links
from crac.corpus.formats.webanno_layers import read_markup
from crac.corpus.formats.webanno_rows import Table, read_table
from crac.corpus.text.detection import with_language
from crac.corpus.text.offsets import from_tokens
from crac.corpus.text.scripts import has_unspaced
from crac.errors import InputError
from crac.source import Source

_OPENING = r"\s*#FORMAT=WebAnno TSV"
_LONGEST_UNSPACED_WORD = 8


def read_webanno(source: Source, options: ReadOptions) -> list[Document]:
    table = read_table(source)
    document = _document(table, source, options)
    if options.entities:
        notes = Notes(source)
        markup = read_markup(table, notes)
        document = markup.annotate(document, notes)
        note_missing_links([document], [markup], notes, is_left_out=options.only_annotated)
        notes.log()
    return [document] if document.entities or not options.only_annotated else []


def _document(table: Table, source: Source, options: ReadOptions) -> Document:
    """With the file's own tokens, unless they are whole clauses, as INCEpTION's are in Chinese."""
    id = PurePath(source.name).stem
    tokens = [row for row in table.rows if not row.suffix]
    long = (row.form for row in tokens if len(row.form) > _LONGEST_UNSPACED_WORD)
    if any(all(map(_is_dense, form)) for form in long):
        try:
            document = tokenised(table.text, options.language, id=id, is_annotated=options.entities)
        except InputError as error:
            raise InputError(source, None, error.cause) from None
        return replace(document, sentences=tuple(replace(s, line=None) for s in document.sentences))
    sentences = [list(rows) for _, rows in groupby(tokens, lambda row: row.token.partition("-")[0])]
    document = from_tokens([[row.form for row in own] for own in sentences], id=id, text=table.text)
    words = zip(document.words, tokens, strict=True)
    placed = zip(document.sentences, sentences, strict=True)
    document = replace(
        document,
        text=table.text,
        words=tuple(replace(word, offsets=row.offsets) for word, row in words),
        sentences=tuple(replace(sentence, line=rows[0].line) for sentence, rows in placed),
    )
    return with_language(document, options.language)


def _is_dense(character: str) -> bool:
    """Whether it is of a script without spaces. A word in katakana may well be long."""
    return has_unspaced(character) and not "\u30a0" <= character <= "\u30ff"


FORMAT = Format(
    name="webanno",
    suffixes=(".tsv",),
    opening=re.compile(_OPENING),
    read=read_webanno,
    recognises=lambda start: bool(re.match(_OPENING.encode(), unmarked(start))),
)

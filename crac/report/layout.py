"""Turning sentences into properly nested runs of words and brackets, for any kind of display."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import ClassVar

from crac.corpus.document import Document, Mention, Sentence

ZERO = "∅"


@dataclass(frozen=True, slots=True)
class Text:
    kind: ClassVar[str] = "text"
    text: str
    is_zero: bool = False
    is_head: bool = False
    """Of the innermost mention around it, if that has several words."""


@dataclass(frozen=True, slots=True)
class Edge:
    """Where the drawing of a mention begins or ends."""

    kind: str
    """`open` or `close`."""
    entity: int
    """An index into the document's `entities`."""
    mention: Mention
    bracket: str
    """`[` or `]`, with `…` where the mention has more words elsewhere. Empty where it is only
    interrupted so that a mention that crosses it can close."""


Line = list[Text | Edge]


@dataclass(slots=True)
class _Piece:
    start: int
    end: int
    entity: int
    mention: Mention = field(repr=False)

    def opening(self) -> Edge:
        bracket = "[" if self.start == self.mention.start else "[…"
        return Edge("open", self.entity, self.mention, bracket)

    def closing(self) -> Edge:
        bracket = "]" if self.end == self.mention.end else "…]"
        return Edge("close", self.entity, self.mention, bracket)


def lines(document: Document) -> Iterator[Line]:
    """One line per sentence."""
    pieces = _pieces_by_start(document)
    for sentence in document.sentences:
        yield _line(document, sentence, pieces)


def entity_labels(document: Document) -> dict[int, int]:
    """Number the entities from 1 as they appear, singletons last."""
    order = sorted(
        (len(entity.mentions) == 1, entity.mentions[0].start, -entity.mentions[0].end, index)
        for index, entity in enumerate(document.entities)
        if entity.mentions
    )
    return {index: label for label, (*_, index) in enumerate(order, 1)}


def _pieces_by_start(document: Document) -> dict[int, list[_Piece]]:
    """Each mention's runs of adjacent words within one sentence."""
    sentence_starts = {sentence.start for sentence in document.sentences}
    pieces = defaultdict(list)
    for index, entity in enumerate(document.entities):
        for mention in entity.mentions:
            piece = None
            for word in mention.words:
                if piece is None or word != piece.end or word in sentence_starts:
                    piece = _Piece(word, word, index, mention)
                    pieces[word].append(piece)
                piece.end = word + 1
    return pieces


def _line(document: Document, sentence: Sentence, pieces: Mapping[int, list[_Piece]]) -> Line:
    line: Line = []
    stack: list[_Piece] = []
    for number in range(sentence.start, sentence.end):
        for piece in sorted(pieces.get(number, ()), key=lambda piece: -piece.end):
            stack.append(piece)
            line.append(piece.opening())
        word = document.words[number]
        inner = stack[-1].mention if stack else None
        is_head = inner is not None and inner.head == number and len(inner.words) > 1
        form = ZERO + word.form.strip("_") if word.is_empty else word.form
        _add_text(line, Text(form, word.is_empty, is_head))

        interrupted = []
        while any(piece.end == number + 1 for piece in stack):
            piece = stack.pop()
            if piece.end == number + 1:
                line.append(piece.closing())
            else:
                interrupted.append(piece)
                line.append(Edge("close", piece.entity, piece.mention, ""))
        for piece in reversed(interrupted):
            stack.append(piece)
            line.append(Edge("open", piece.entity, piece.mention, ""))
        if number + 1 < sentence.end and (word.space_after or document.words[number + 1].is_empty):
            _add_text(line, Text(" "))
    return line


def _add_text(line: Line, text: Text) -> None:
    """Plain words join into one run, which keeps a long document quick to draw."""
    last = line[-1] if line else None
    if isinstance(last, Text) and not (
        last.is_zero or last.is_head or text.is_zero or text.is_head
    ):
        line[-1] = Text(last.text + text.text)
    else:
        line.append(text)

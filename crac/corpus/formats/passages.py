"""Short texts with their mentions in brackets, a text on each line.

    [1 Tom] met [2 [1 his] aunt] at [the *gate of [the park]].\\n[2 She] waved.

Mentions with one number are one entity, and a mention without a number is a singleton. The head is
the word after `*`, or else the last one. `\\n` is a line break, and `#` starts a line of comment.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePath

from crac.corpus.document import Document, Entity, Mention, mention_order
from crac.corpus.formats.notes import quoted
from crac.corpus.text.offsets import from_text
from crac.errors import InputError
from crac.source import Source

_MARK = re.compile(r"\[(?:(\d+) )?|[\]*]")


@dataclass
class _Span:
    entity: str | None
    start: int
    end: int = 0
    head: int | None = None


def read_passages(source: Source, language: str) -> Iterator[Document]:
    for number, line in enumerate(source.read_lines(), 1):
        if line.strip() and not line.startswith("#"):
            try:
                yield parse_passage(line, language, f"{PurePath(source.name).stem}-{number}")
            except ValueError as error:
                raise InputError(source, number, str(error)) from None
            except InputError as error:
                raise InputError(source, number, error.cause) from None


def parse_passage(line: str, language: str, id: str) -> Document:
    """Raises ValueError if the brackets do not pair, or do not fit the words."""
    text, spans = _unmarked(line.strip().replace("\\n", "\n"))
    document = from_text(text, language=language, id=id)
    offsets = [word.offsets or (0, 0) for word in document.words]
    starts = [start for start, _ in offsets]
    sentence_starts = [sentence.start for sentence in document.sentences]
    entities: dict[object, list[Mention]] = defaultdict(list)
    for number, span in enumerate(spans):
        first, last = (bisect_right(starts, at) - 1 for at in (span.start, span.end - 1))
        shown = text[span.start : span.end]
        # An abbreviation's full stop may lie outside the brackets.
        has_start = bool(shown) and first >= 0 and starts[first] == span.start
        if not has_start or text[span.end : offsets[last][1]].strip("."):
            raise ValueError(f"the mention {quoted(shown)} does not consist of whole words")
        if bisect_right(sentence_starts, first) != bisect_right(sentence_starts, last):
            raise ValueError(f"the mention {quoted(shown)} crosses the end of a sentence")
        head = last if span.head is None else bisect_right(starts, span.head) - 1
        if head > last:
            raise ValueError(f"the * in the mention {quoted(shown)} stands before no word of it")
        entities[span.entity or number].append(Mention(tuple(range(first, last + 1)), head))
    return document.with_entities(
        tuple(Entity(tuple(sorted(own, key=mention_order))) for own in entities.values())
    )


def _unmarked(line: str) -> tuple[str, list[_Span]]:
    text, position = "", 0
    spans: list[_Span] = []
    opened: list[_Span] = []
    for mark in _MARK.finditer(line):
        text, position = text + line[position : mark.start()], mark.end()
        if mark[0].startswith("["):
            spans.append(_Span(mark[1], len(text)))
            opened.append(spans[-1])
        elif not opened:
            raise ValueError(f"the {mark[0]} at column {mark.end()} is outside every mention")
        elif mark[0] == "*":
            opened[-1].head = len(text)
        else:
            opened.pop().end = len(text)
    if opened:
        raise ValueError("a bracket is not closed")
    return text + line[position:], spans

"""Putting the speakers that a caller or a JSON line names on a document's sentences."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from crac.corpus.document import Document, Sentence
from crac.corpus.text.offsets import writable
from crac.errors import CracError
from crac.source import LINE_END

_ANY_BREAK = re.compile(rf"{LINE_END.pattern}|[\v\f\x1c-\x1e\x85\u2028\u2029]")
"""These end lines only if the speakers do not fit otherwise: a chat's message may hold them."""


def speakers_of_tokens(
    document: Document, speakers: Sequence[object], sentences: Sequence[Sequence[str]]
) -> Document:
    """For the document of these token lists, from an item for each sentence or for each token.

    A sentence's item is a name, or a name for each of its tokens. It belongs to who starts it.
    """
    if len(speakers) == len(sentences):
        names = [item for item, tokens in zip(speakers, sentences, strict=True) if tokens]
    elif len(speakers) == len(document.words) and _are_names(speakers):
        names = [speakers[sentence.start] for sentence in document.sentences]
    else:
        raise CracError(
            f'"speakers" has {len(speakers)} item(s), and must have one for each of '
            f"{len(sentences)} sentences or for each of {len(document.words)} tokens"
        )
    return _spoken(document, names)


def speakers_of_text(document: Document, speakers: Sequence[object]) -> Document:
    """For the document of a string, from a name for each line, or else for each sentence.

    Blank lines may be counted or not. A line that has a speaker ends its last sentence.
    """
    if not _are_names(speakers):
        raise CracError('"speakers" can have a name for each token only beside token lists')
    text = document.text or ""
    candidates = [starts for end in (LINE_END, _ANY_BREAK) for starts in _line_starts(text, end)]
    for starts in candidates:
        if len(speakers) == len(starts):
            return _by_line(document, starts, speakers)
    if len(speakers) == len(document.sentences):
        return _spoken(document, speakers)
    raise CracError(
        f'"speakers" has {len(speakers)} item(s), and must have one for each of the text\'s '
        f"{len(candidates[1])} line(s) or for each of its {len(document.sentences)} sentence(s)"
    )


def _line_starts(text: str, end: re.Pattern[str]) -> tuple[list[int], list[int]]:
    """Those of all lines, and of the lines that are not blank."""
    edges = [0, *(match.end() for match in end.finditer(text)), len(text)]
    lines = [(start, text[start:stop]) for start, stop in pairwise(edges) if start < stop]
    return [start for start, _ in lines], [start for start, line in lines if line.strip()]


def _by_line(document: Document, starts: list[int], speakers: Sequence[object]) -> Document:
    lines = [bisect_right(starts, (word.offsets or (0, 0))[0]) - 1 for word in document.words]
    words = list(document.words)
    sentences: list[Sentence] = []
    for sentence in document.sentences:
        for line, group in groupby(range(sentence.start, sentence.end), lines.__getitem__):
            numbers, name = list(group), _name(speakers[line])
            sentences.append(replace(sentence, start=numbers[0], end=numbers[-1] + 1, speaker=name))
            for id, number in enumerate(numbers, 1):
                words[number] = replace(words[number], id=str(id))
    return replace(document, words=tuple(words), sentences=tuple(sentences))


def _spoken(document: Document, names: Sequence[object]) -> Document:
    pairs = zip(document.sentences, names, strict=True)
    return replace(document, sentences=tuple(replace(s, speaker=_name(n)) for s, n in pairs))


def _are_names(items: Sequence[object]) -> bool:
    return not any(isinstance(item, list | tuple) for item in items)


def _name(item: object) -> str | None:
    if isinstance(item, list | tuple):
        item = item[0] if item else None
    is_nan = item != item  # as pandas gives a missing name
    return None if is_nan or item in (None, "", "-", "_") else writable(str(item))

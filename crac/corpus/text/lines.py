"""Which line breaks end a sentence: those of chats and lists, but not those of wrapped prose."""

from collections.abc import Iterator
from itertools import pairwise
from statistics import median

import regex

from crac.corpus.text.edits import Offsets
from crac.corpus.text.sentences import is_title, openers

BULLET = r"(?:[-*+•◦▪‣·–—]|\(?\d{1,2}[.)]|\(?[a-z]\))[ \t]+"

_PARAGRAPH = regex.compile(r"(?m)^[^\S\n]*+\S.*+(?:\n[^\S\n]*+\S.*+)*+")
_ITEM = regex.compile(rf"\s*+(?:{BULLET}|#{{1,6}} |\|)")
_KEY = regex.compile(r"\s*+\**\p{L}[\w-]{0,20}(?: [\w-]{1,20}){0,2}\** ?[:：]\**(?:\s|$)")
_STOP = regex.compile(r"\p{Sentence_Terminal}(?![\p{Ll}\d])")
_LETTER = regex.compile(r"\p{L}")
_FIRST_WORD = regex.compile(r"\s*+(\p{Han}|\S+)")
_NARROWEST, _USUAL, _WIDEST = 30, 60, 130
_FULL = 0.8


def blocks(
    text: str, start: int, end: int, language: str | None, *, markdown: bool
) -> Iterator[Offsets]:
    """The paragraphs of a stretch of text, cut at the line breaks that end a sentence."""
    indent = start - text.rfind("\n", max(start - _USUAL, 0), start) - 1 if start else 0
    for paragraph in _PARAGRAPH.finditer(text[start:end]):
        first = position = start + paragraph.start()
        lines = paragraph[0].split("\n")
        if len(lines) > 1:
            ends = _ends(lines, min(indent, _USUAL) if first == start else 0, language, markdown)
            for line, is_end in zip(lines, ends, strict=False):
                position += len(line) + 1
                if is_end:
                    yield first, position - 1
                    first = position
        yield first, start + paragraph.end()


def _ends(lines: list[str], indent: int, language: str | None, markdown: bool) -> Iterator[bool]:
    """For each line but the last, whether a sentence ends with it."""
    lengths = [len(line.rstrip()) for line in lines]
    lengths[0] += indent
    width, usual = max(lengths), median(lengths[:-1])
    has_capitals = _initial(lines[0]).isupper()
    n_continued = sum(has_capitals and _initial(line).islower() for line in lines[1:])
    is_punctuated = any(_STOP.search(line) for line in lines)
    is_prose = is_punctuated or width >= _USUAL
    if width < _NARROWEST and not has_capitals:
        is_prose = False
    is_item = bool(_ITEM.match(lines[0]))
    are_items = sum(bool(_ITEM.match(line)) for line in lines) > 1
    are_keys = 2 * sum(bool(_KEY.match(line)) for line in lines) > len(lines)
    for length, (line, following) in zip(lengths, pairwise(lines), strict=False):
        last = line.split()[-1] if line.split() else " "
        word = found[1] if (found := _FIRST_WORD.match(following)) else ""
        reach = length + 1 + len(word)
        is_full = "\ufffc" in line + word or (
            reach > _FULL * usual if 2 * n_continued >= len(lines) else _FULL * width < reach
        )
        is_full = is_full and length <= _WIDEST
        if _ITEM.match(following) and not (is_prose and is_full and last[-1] != ":"):
            yield True
        elif _ITEM.match(following):
            yield are_items and (word not in "–—-" or is_item or bool(_ITEM.match(lines[1])))
        elif (are_keys and _KEY.match(following)) or line.lstrip().startswith(("# ", "##", "|")):
            yield True
        elif last[-1] == "." and is_title(last[:-1]):
            yield False
        elif last[-1] in ",，、;-(":
            yield len(line.split()) < 5 and not (is_full and is_prose) and word[:1].isupper()
        elif word[:1].islower() and (markdown or (is_item and following[0].isspace())):
            yield False
        elif not is_prose:
            yield True
        elif has_capitals and _initial(following).islower():
            yield False
        elif is_full:
            is_opener = word.istitle() and word.lower() in openers(language)
            is_opener = is_opener and word not in ("I", "Sie", "Ihr", "Ihre")
            yield is_opener and not n_continued and last[-1] not in ":."
        else:
            yield True


def _initial(line: str) -> str:
    return found[0] if (found := _LETTER.search(line)) else ""

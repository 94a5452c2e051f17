"""Who says each word, since `my sister` is someone else in another's mouth."""

import re
from typing import NamedTuple

from crac.inference.api.rewriting.passage import Passage
from crac.inference.api.rewriting.spelling import DASHES, QUOTES, SINGLE_QUOTES

_PARAGRAPH = re.compile(r"\n[^\S\n]*\n")


class Voice(NamedTuple):
    speaker: str | None
    addressee: str | None
    quotation: int
    """A number of its own for each quotation, and 0 outside them."""


def find_voices(passage: Passage) -> list[Voice]:
    """A quotation is what stands between quotes, in a line after a dash, or in one after `>`."""
    voices: list[Voice] = []
    quotation, closers = 0, frozenset[str]()
    for word, form in enumerate(passage.forms):
        gap, sentence = passage.gap(word), passage.sentences[word]
        starts_line = not word or "\n" in gap
        has_turned = bool(voices) and voices[-1].speaker != sentence.speaker
        if has_turned or (starts_line and (not closers or _PARAGRAPH.search(gap))):
            quotation, closers = 0, frozenset()
        is_block = starts_line and (">" in gap or form.startswith(">"))
        is_turn = form in DASHES and (starts_line or not passage.near(word, -1))
        if form in closers and (form in QUOTES or not gap):
            quotation, closers = 0, frozenset()
        elif not closers and form in QUOTES:
            quotation, closers = word + 1, QUOTES
        elif not closers and form in SINGLE_QUOTES and (gap or not word):
            quotation, closers = word + 1, SINGLE_QUOTES
        elif not closers and (is_block or is_turn):
            quotation = word + 1
        voices.append(Voice(sentence.speaker, sentence.addressee, quotation))
    return voices

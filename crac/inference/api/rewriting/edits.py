"""Changes to a text."""

from collections.abc import Iterable
from typing import NamedTuple


class Edit(NamedTuple):
    start: int
    end: int
    text: str
    """What takes the place of these characters."""


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Of edits that overlap or start at one place, the first and then the longest is made."""
    pieces, position, previous = [], 0, -1
    for edit in sorted(edits, key=lambda edit: (edit.start, -edit.end)):
        if edit.start >= position and edit.start > previous:
            pieces += [text[position : edit.start], edit.text]
            position, previous = edit.end, edit.start
    return "".join([*pieces, text[position:]])

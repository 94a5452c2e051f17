"""Keeping Markdown's links as they are. Other texts have none of this, and lose nothing by it."""

import re
from bisect import bisect_right

from crac.inference.api.rewriting.edits import Edit

_DEFINITION = re.compile(r"(?<![^\r\n])[ >]{0,8}\[([^\[\]\r\n]{1,200})\]:")
_LABEL = re.compile(r"\[([^\[\]\r\n]{1,200})\](?!\(|\[[^\]])")
_CLOSING_EMPHASIS = re.compile(r"[*_~]{1,6}(?=[^\W_])")


class Links:
    def __init__(self, text: str) -> None:
        self._text = text
        self._defined = {_label(found[1]) for found in _DEFINITION.finditer(text)}
        labels = _LABEL.finditer(text) if self._defined else ()
        self._labels = [found.span(1) for found in labels if _label(found[1]) in self._defined]

    def is_broken_by(self, edit: Edit) -> bool:
        """Whether it changes the label by which a link such as `[it]` finds its target."""
        before = bisect_right(self._labels, edit.end, key=lambda label: label[0])
        return before > 0 and edit.start <= self._labels[before - 1][1]

    def bracket(self, position: int, label: str) -> Edit:
        """The label in brackets, which are escaped where they would make a link."""
        if emphasis := _CLOSING_EMPHASIS.match(self._text, position):
            position = emphasis.end()  # It would not close between a bracket and a letter.
        after = self._text[position : position + 1]
        is_link = after == "(" or _label(label) in self._defined or (after == "[" and self._defined)
        return Edit(position, position, rf" \[{label}\]" if is_link else f" [{label}]")


def _label(text: str) -> str:
    return " ".join(text.casefold().split())

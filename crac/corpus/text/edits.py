"""An edited copy of a string, which knows where each of its characters came from."""

from array import array
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import regex

Offsets = tuple[int, int]
Edit = tuple[int, int, str]
"""A start, an end, and what takes the place of the characters between them."""


@dataclass(frozen=True, slots=True)
class Copy:
    text: str
    starts: Sequence[int]
    """For each character, where the stretch of the original that it stands for starts."""
    ends: Sequence[int]

    @classmethod
    def of(cls, text: str, offset: int = 0) -> Self:
        end = offset + len(text)
        return cls(text, range(offset, end), range(offset + 1, end + 1))

    def origin(self, start: int, end: int) -> Offsets:
        return self.starts[start], self.ends[end - 1]

    def edit(self, edits: Iterable[Edit]) -> Self:
        """Apply edits that are in order and do not overlap. Only spaces may be inserted."""
        pieces: list[str] = []
        starts, ends, position = array("i"), array("i"), 0
        for start, end, replacement in edits:
            pieces += self.text[position:start], replacement
            starts.extend(self.starts[position:start])
            ends.extend(self.ends[position:start])
            first, last = self.origin(start, end) if start < end else (0, 0)
            starts.extend([first] * len(replacement))
            ends.extend([last] * len(replacement))
            position = end
        if not pieces:
            return self
        starts.extend(self.starts[position:])
        ends.extend(self.ends[position:])
        return type(self)("".join(pieces) + self.text[position:], starts, ends)

    def sub(self, pattern: regex.Pattern, replacement: str | Callable[[str], str]) -> Self:
        change = (lambda _: replacement) if isinstance(replacement, str) else replacement
        return self.edit((m.start(), m.end(), change(m[0])) for m in pattern.finditer(self.text))

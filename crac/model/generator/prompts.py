"""What the mention generator reads and writes (Anikina et al. 2023, section 5.1).

    input      0 Anna 1 saw 2 her 3 dog Find all valid mentions:
    text       Anna (0-0) | her (2-2) | her dog (2-3)
    indices    0 0 | 2 2 | 2 3

Text is put together from units, which a T5 tokenizer splits independently of each other. Bare
indices stand apart because they then have the very tokens that they have in the input.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from crac.model.config import OutputForm

Span = tuple[int, int]
"""The first and the last word."""

INSTRUCTION = ("Find", "all", "valid", "mentions:")
DELIMITER = "|"
OUTCOMES = (
    "correct",
    "no_indices",
    "wrong_delimiter",
    "wrong_indices",
    "wrong_string",
    "wrong_both",
    "cut_off",
)

_PAIRS = {
    "text": re.compile(r"\((\d{1,6})-(\d{1,6})\)"),
    "indices": re.compile(r"(?<!\d)(\d{1,6})[ -]+(\d{1,6})(?!\d)"),
}


@dataclass(frozen=True)
class Item:
    """What stands between two delimiters. A sound one has exactly one pair."""

    text: str
    pairs: tuple[Span, ...]
    is_cut_off: bool = False
    """It stands for the rest of an output that reached the limit on its length."""


def harmless(form: str) -> str:
    """A word that cannot be taken for a delimiter or for indices."""
    return _PAIRS["text"].sub(r"[\1-\2]", form).replace(DELIMITER, "/")


def bracket(span: Span) -> str:
    return f"({span[0]}-{span[1]})"


def output_units(words: Sequence[str], spans: Iterable[Span], form: OutputForm) -> list[str]:
    units: list[str] = []
    for start, end in sorted(spans):
        units += [DELIMITER] * bool(units)
        if form == "text":
            units += [*words[start : end + 1], bracket((start, end))]
        else:
            units += [str(start), str(end)]
    return units


def parse(output: str, form: OutputForm) -> list[Item]:
    """Takes any string."""
    pattern = _PAIRS[form]
    return [
        Item(
            pattern.sub("", piece).strip(),
            tuple((int(start), int(end)) for start, end in pattern.findall(piece)),
        )
        for piece in output.split(DELIMITER)
        if piece.strip()
    ]


def valid_spans(items: Iterable[Item], n_words: int) -> list[Span]:
    """The indices alone decide, so a misspelt mention and two run together still count."""
    return sorted({(a, b) for item in items for a, b in item.pairs if a <= b < n_words})


def count_outcomes(
    items: Iterable[Item], words: Sequence[str], gold: Collection[Span], form: OutputForm
) -> Counter[str]:
    """How many distinct items there are of each of OUTCOMES. Spacing is not held against one."""
    strings = {span: "".join("".join(words[span[0] : span[1] + 1]).split()) for span in gold}

    def outcome(item: Item) -> str:
        if item.is_cut_off:
            return "cut_off"
        if len(item.pairs) != 1:
            return "wrong_delimiter" if item.pairs else "no_indices"
        (span,), string = item.pairs, "".join(item.text.split())
        if span in strings:
            return "correct" if form == "indices" or string == strings[span] else "wrong_string"
        return "wrong_indices" if form == "indices" or string in strings.values() else "wrong_both"

    return Counter(map(outcome, set(items)))

"""The ways in which tools count characters, and finding the one that a file's offsets follow."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from crac.corpus.formats.letters import letters
from crac.corpus.formats.notes import Notes, quoted
from crac.corpus.formats.placing import Span
from crac.errors import InputError

_ASTRAL = "[\U00010000-\U0010ffff]"
_CRLF, _NOT_TWO = r"(?<!\r)\r++\n", r"(?<!\r)(?:\r{2,}+)?\n"  # both take in CR CR LF


@dataclass(frozen=True, slots=True)
class Counting:
    description: str
    counted: list[int]
    """The offsets, as counted, from which on there is another difference."""
    differences: list[int]
    """What to add to an offset, to get one in code points."""

    def recounted(self, span: Span) -> Span:
        def offset(counted: int) -> int:
            index = bisect_right(self.counted, counted) - 1
            # A span may start on the byte-order mark, which the text lacks.
            return max(counted + self.differences[index], 0) if index >= 0 else counted

        return replace(span, fragments=tuple((offset(s), offset(e)) for s, e in span.fragments))


def countings(text: str, *, has_bom: bool = False, is_file: bool = False) -> Iterator[Counting]:
    """Those that make a difference in this text, with plain code points first.

    A text that `is_file` may have been saved with other line ends since it was annotated.
    """
    units = [("", ""), (_ASTRAL, "in UTF-16 units")]
    ends = [("", ""), (_CRLF, "with CRLF as one character")]
    ends += [(_NOT_TWO, "with each line end as two characters")] * is_file
    units, ends = ([own for own in kind if re.search(own[0], text)] for kind in (units, ends))
    for (unit, how), (end, ending), bom in product(units, ends, range(1 + has_bom)):
        counted, differences = [0], [-bom]
        pattern = "|".join(filter(None, (unit, end)))
        for match in re.finditer(pattern, text) if pattern else ():
            n_counted = 1 if end == _CRLF and match[0][-1] == "\n" else 2
            differences.append(differences[-1] + len(match[0]) - n_counted)
            counted.append(match.end() - differences[-1])
        yield Counting(" and ".join(filter(None, (how, ending))), counted, differences)


def fits(text: str, span: Span, quote: str | None = None) -> bool:
    """Whether the span has the text that its file quotes, or without a quote, whole words."""
    if not all(0 <= start <= end <= len(text) for start, end in span.fragments):
        return False
    if quote is not None:
        # Label Studio spells out the line breaks in a quote.
        return letters(_text(text, span)) in (letters(quote), letters(quote.replace("\\n", "")))
    edges = (text[e - 1 : e + 1] for fragment in span.fragments for e in fragment)
    is_cut = any(len(pair) == 2 and pair.isalnum() for pair in edges)
    return not is_cut and _text(text, span) == _text(text, span).strip()


def in_code_points(
    text: str,
    spans: Sequence[Span],
    quotes: Sequence[str | None],
    notes: Notes,
    *,
    has_bom: bool = False,
    is_file: bool = False,
) -> list[Span]:
    """The spans under the counting that fits most of them. It must fit every quote."""
    best, best_fits = list(spans), [False] * len(spans)
    for counting in countings(text, has_bom=has_bom, is_file=is_file):
        own = list(map(counting.recounted, spans))
        own_fits = [fits(text, *pair) for pair in zip(own, quotes, strict=True)]
        if sum(own_fits) > sum(best_fits):
            best, best_fits = own, own_fits
        elif sum(own_fits) == sum(best_fits) and own != best and not any(quotes):
            message = f"{spans[0].name} is taken to count code points, though nothing shows whether"
            notes.add("counting", spans[0].line, f"{message} it counts {counting.description}")
        if all(best_fits):
            break
    for span, quote, does_fit in zip(best, quotes, best_fits, strict=True):
        if quote is not None and not does_fit:
            cause = f"{span.name} quotes {quoted(quote)}, but its offsets give "
            cause += f"{quoted(_text(text, span))}; was the text changed after it was annotated?"
            raise InputError(notes.source, span.line, cause)
    return best


def _text(text: str, span: Span) -> str:
    return " ".join(text[max(start, 0) : max(end, 0)] for start, end in span.fragments)

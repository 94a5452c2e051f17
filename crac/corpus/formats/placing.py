"""From spans of characters to mentions of words.

A span's edge may lie where the tokeniser saw no boundary, as in `Berlin-based`. The word is then
split there. Between two letters, an edge is more likely a slip, and is refused.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import regex

from crac.corpus.document import Document, Entity, Mention, Word, mention_order
from crac.corpus.formats.letters import positions
from crac.corpus.formats.notes import Notes, quoted
from crac.corpus.formats.recutting import split_words, with_mentions_in_sentences
from crac.corpus.text.edits import Offsets
from crac.corpus.text.scripts import has_unspaced
from crac.errors import InputError

_GRAPHEME = regex.compile(r"\X")
_TWO_LETTERS = regex.compile(r"[\p{L}\p{M}\p{N}]{2}")
# These scripts join particles, prepositions and pronouns to their neighbours.
_WITH_CLITICS = regex.compile(r"[\p{Hangul}\p{Arabic}\p{Hebrew}]")

_Edge = tuple[int, int]  # a word, and how many of its characters come before the edge


@dataclass(frozen=True, slots=True)
class Span:
    fragments: tuple[Offsets, ...]
    """Several, if it is discontinuous."""
    name: str
    """What a message calls it."""
    line: int | None
    may_split: bool = False
    """Whether its file declares that it is a part of a word."""


def place(
    document: Document, spans: Sequence[Span], notes: Notes
) -> tuple[Document, list[Mention]]:
    """The document with its words split where the spans need it, and each span's mention."""
    placer = _Placer(document, notes)
    edges = [[placer.edges(span, *fragment) for fragment in span.fragments] for span in spans]
    pieces = {number: placer.pieces(number) for number in placer.cuts}
    starts = {number: [start for start, _ in own] for number, own in pieces.items()}
    document, firsts = split_words(document, {n: [w for _, w in own] for n, own in pieces.items()})

    def number(word: int, count: int) -> int:
        return firsts[word] + bisect_left(starts.get(word, [0]), count)

    mentions = []
    for own in edges:
        words = sorted({n for start, end in own for n in range(number(*start), number(*end))})
        mentions.append(Mention(tuple(words), words[0]))
    return document, mentions


def with_clusters(document: Document, clusters: Iterable[Iterable[Mention]]) -> Document:
    """The document with these entities, whose mentions have no heads of their own."""
    ordered = (tuple(sorted(set(cluster), key=span_order)) for cluster in clusters)
    document = document.with_entities(tuple(Entity(own) for own in ordered if own))
    return without_heads(with_mentions_in_sentences(document))


def without_heads(document: Document) -> Document:
    return replace(document, lacks_heads=any(len(m.words) > 1 for m in document.mentions))


def span_order(mention: Mention) -> tuple[int, ...]:
    """Document order, also among discontinuous mentions that have the same ends."""
    return *mention_order(mention), *mention.words


class _Placer:
    def __init__(self, document: Document, notes: Notes) -> None:
        self._words, self._text, self._notes = document.words, document.text or "", notes
        self._numbers = [n for n, word in enumerate(document.words) if word.form.strip()]
        self._offsets = [document.words[n].offsets or (0, 0) for n in self._numbers]
        self._insides: dict[int, tuple[list[int], set[int]]] = {}
        self.cuts: dict[int, set[int]] = defaultdict(set)

    def edges(self, span: Span, start: int, end: int) -> tuple[_Edge, _Edge]:
        """Spaces and invisible characters at either end do not count."""
        if not 0 <= start < end <= len(self._text):
            cause = f"is no span of the text's {len(self._text):,} characters"
            raise self._error(span, f"{cause}; they count from 0, and the end is excluded")
        first = bisect_right(self._offsets, start, key=lambda offsets: offsets[1])
        last = bisect_left(self._offsets, end, key=lambda offsets: offsets[0]) - 1
        before = after = 0
        if first <= last:
            before, after = self._count(first, start), self._count(last, end)
            if not self._form(first)[before:].strip():
                first, before = first + 1, 0
            if not self._form(last)[:after].strip():
                last, after = last - 1, len(self._form(last - 1))
        if first > last or (first == last and not self._form(first)[before:after].strip()):
            raise self._error(span, f"holds no word, only {quoted(self._text[start:end])}")
        if (form := self._form(last))[after:] == "." and form[after - 1].isalnum():
            message = f"{span.name} is read with the full stop of {quoted(form)}"
            self._notes.add("full stop", span.line, message)
            after += 1
        return self._cut(span, "starts", first, before), self._cut(span, "ends", last, after)

    def pieces(self, number: int) -> list[tuple[int, Word]]:
        """Each with its start in the word's form."""
        word, (at, _) = self._words[number], self._inside(number)
        starts = [(word.offsets or (0, 0))[0], *at[1:]]
        ends = [*(position + 1 for position in at[:-1]), (word.offsets or (0, 0))[1]]
        pieces = []
        for start, end in pairwise([0, *sorted(self.cuts[number]), len(word.form)]):
            if form := word.form[start:end].strip():
                first = word.form.index(form, start)
                last = first + len(form) - 1
                following = word.form[last + 1 : last + 2]
                piece = Word(
                    form,
                    space_after=following.isspace() if following else word.space_after,
                    offsets=(starts[first], ends[last]),
                )
                pieces.append((first, piece))
        return pieces

    def _form(self, index: int) -> str:
        return self._words[self._numbers[index]].form

    def _count(self, index: int, offset: int) -> int:
        """How many of a word's characters stand before the offset."""
        start, end = self._offsets[index]
        if offset <= start or offset >= end:
            return 0 if offset <= start else len(self._form(index))
        return bisect_left(self._inside(self._numbers[index])[0], offset)

    def _inside(self, number: int) -> tuple[list[int], set[int]]:
        """The offsets of a word's characters, and which of them start a letter or an emoji."""
        if number not in self._insides:
            word = self._words[number]
            graphemes = {match.start() for match in _GRAPHEME.finditer(word.form)}
            self._insides[number] = positions(word, self._text), graphemes
        return self._insides[number]

    def _cut(self, span: Span, verb: str, index: int, count: int) -> _Edge:
        number, form = self._numbers[index], self._form(index)
        if not 0 < count < len(form):
            return number, count
        cause = f"{verb} inside the word {quoted(form)}, after {quoted(form[:count])}"
        pair = form[:count].rstrip("\u200c\u200d")[-1:] + form[count]
        if count not in self._inside(number)[1]:
            raise self._error(span, f"{cause}, in the middle of a character")
        if _TWO_LETTERS.fullmatch(pair) and not has_unspaced(pair):
            if not (span.may_split or _WITH_CLITICS.search(pair)):
                raise self._error(span, f"{cause}; mark whole words")
            self._notes.add("split", span.line, f"{span.name} {cause}; the word is split there")
        self.cuts[number].add(count)
        return number, count

    def _error(self, span: Span, cause: str) -> InputError:
        return InputError(self._notes.source, span.line, f"{span.name} {cause}")

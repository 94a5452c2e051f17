"""A document's overt words and its mentions, as the rules see them.

Zeros take up no place here, and a word such as `l'uomo` or `Tom's` is two, whatever the tokeniser
made of it. So these words have numbers of their own.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property

from crac.corpus.document import Document, Mention, Sentence, Word
from crac.corpus.pronouns import Grammar
from crac.corpus.text.invisible import visible
from crac.inference.api.rewriting.spelling import (
    DASHES,
    QUOTES,
    SINGLE_QUOTES,
    fold,
    is_unspaced,
)
from crac.source import with_lf

_APOSTROPHE = re.compile("(?<=.)['’](?=.)")
_OPENERS = QUOTES | SINGLE_QUOTES | DASHES | set(":¿¡•")


@dataclass(frozen=True, eq=False, slots=True)
class Span:
    """A mention, as the words `start` to `end - 1`. A zero has none, and its parent as its head."""

    mention: Mention
    start: int
    end: int
    head: int
    is_continuous: bool


class Passage:
    def __init__(self, document: Document, grammar: Grammar, pronouns: Collection[str]) -> None:
        self.document, self.grammar, self.model_pronouns = document, grammar, pronouns
        self.text = document.text or ""
        self.words: list[Word] = []
        """The document's word that each of ours is, or is a part of."""
        self.offsets: list[tuple[int, int]] = []
        self.sentences: list[Sentence] = []
        """Each word's sentence."""
        self._index = [0] * (len(document.words) + 1)
        for sentence in document.sentences:
            for number in range(sentence.start, sentence.end):
                for offsets in self._parts(document.words[number]):
                    self.words.append(document.words[number])
                    self.offsets.append(offsets)
                    self.sentences.append(sentence)
                self._index[number + 1] = len(self.words)
        self.spelt = [visible(self.text[start:end]) for start, end in self.offsets]
        self.forms = [fold(word) for word in self.spelt]
        self.entities = [list(map(self._span, entity.mentions)) for entity in document.entities]

    def bounds(self, word: int) -> range:
        """The words of its sentence."""
        sentence = self.sentences[word]
        return range(self._index[sentence.start], self._index[sentence.end])

    def near(self, word: int, step: int) -> str:
        """The form of the word that is so many steps away, or nothing beyond the sentence."""
        other = word + step
        is_inside = 0 <= other < len(self.forms) and self.sentences[other] is self.sentences[word]
        return self.forms[other] if is_inside else ""

    def gap(self, word: int) -> str:
        """What lies before a word: white space, in which lines end in LF, and markup."""
        gap = self.text[self.offsets[word - 1][1] if word else 0 : self.offsets[word][0]]
        return with_lf(gap)

    def space(self, word: int) -> str:
        """What is left of its gap in a copy."""
        gap, before, form = visible(self.gap(word)), self.forms[word - 1][-1:], self.forms[word][:1]
        if not gap or (before and form and is_unspaced(before) and is_unspaced(form)):
            return " " * (gap == " ")
        if form in "',." and not gap[-1].isspace():
            return ""
        return " " * (any(map(str.isspace, gap)) or (before + form).isalnum())

    def opens(self, word: int) -> bool:
        """Whether any word would have a capital in its place."""
        before = self.near(word, -1)
        if not before or before in _OPENERS:
            return before not in DASHES or bool(self.gap(word - 1)) or not self.near(word, -2)
        is_mark = not before[0].isalnum() and not self.near(word, -2)
        return is_mark or ("\n" in self.gap(word) and self.forms[word] in self.grammar.determiners)

    def opens_clause(self, word: int) -> bool:
        before, grammar = self.near(word, -1), self.grammar
        is_joined = before in grammar.conjunctions or before in grammar.subordinators
        return is_joined or not before.lstrip("'")[:1].isalnum()

    def is_content(self, form: str) -> bool:
        return form[:1].isalnum() and form not in self.grammar.function_words

    def is_capitalised(self, word: int, step: int = 0) -> bool:
        """Whether the word so many steps away is a content word with a capital."""
        return self.is_content(self.near(word, step)) and self.spelt[word + step][0].isupper()

    def feature(self, word: int, name: str) -> str | None:
        found = re.search(rf"(?:^|\|){name}=([^|]+)", self.words[word].feats or "")
        return found[1] if found else None

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return frozenset(self.forms)

    @cached_property
    def firsts(self) -> frozenset[int]:
        """The first word of each entity."""
        return frozenset(spans[0].start for spans in self.entities)

    @cached_property
    def ends(self) -> dict[int, set[int]]:
        """For the first word of any mention, the ends of those that start with it."""
        ends: dict[int, set[int]] = {}
        for spans in self.entities:
            for span in spans:
                if span.start < span.end:
                    ends.setdefault(span.start, set()).add(span.end)
        return ends

    def is_mention(self, word: int) -> bool:
        """Whether it is one by itself."""
        return word + 1 in self.ends.get(word, ())

    def opens_mention(self, start: int, end: int) -> bool:
        """Whether these words are the first of a longer mention, as a possessor is."""
        return max(self.ends.get(start, {end})) > end

    def closes_mention(self, word: int) -> bool:
        """Whether it is the last word of a longer mention."""
        return any(word + 1 in self.ends.get(word - back, ()) for back in range(1, 7))

    def _parts(self, word: Word) -> Iterator[tuple[int, int]]:
        if word.is_empty:
            return
        start, end = word.offsets or (0, 0)
        if not word.is_verbatim and (mark := _APOSTROPHE.search(self.text[start:end])):
            joint = start + mark.start()
            if fold(self.text[start : joint + 1]) in self.grammar.function_words:
                yield start, joint + 1
                start = joint + 1
            elif re.fullmatch(self.grammar.suffixes, fold(self.text[joint:end])):
                yield start, joint
                start = joint
        yield start, end

    def _span(self, mention: Mention) -> Span:
        words, index = self.document.words, self._index
        start, end, head = index[mention.start], index[mention.end], mention.head
        if words[head].is_empty:
            parent = next((parent for parent, _ in words[head].deps if parent >= 0), head)
            return Span(mention, index[head], index[head], max(index[parent + 1] - 1, 0), True)
        size = sum(index[word + 1] - index[word] for word in mention.words)
        is_elided = self.forms[index[head]].endswith("'")
        head = index[head + 1] - 1 if is_elided else index[head]
        return Span(mention, start, end, head, size == end - start)

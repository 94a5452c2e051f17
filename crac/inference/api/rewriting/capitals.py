"""Telling a name's capital from one that a word only has for opening its sentence."""

import re
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from crac.inference.api.rewriting.passage import Passage
from crac.inference.api.rewriting.spelling import fold

_SHORTEST_STEM = 4
_GERMAN_ADJECTIVE = re.compile(r"(?P<stem>\w{2,30}?)(?P<suffix>isch|lich|ig|bar|los|iv)?e[mnrs]?")


class Capital(Enum):
    NONE = auto()
    OWN = auto()
    PASSING = auto()
    UNKNOWN = auto()


class _Stems(NamedTuple):
    """Those that a document shows to be common words, and those that it shows to be names."""

    common: set[str]
    proper: set[str]


class Capitals:
    """Judges by the lists, the tags, and how the rest of the document spells the word."""

    def __init__(self, passage: Passage) -> None:
        self._passage, self._grammar = passage, passage.grammar

    def of(self, word: int) -> Capital:
        passage, grammar = self._passage, self._grammar
        spelt, form, tag = passage.spelt[word], passage.forms[word], passage.words[word].upos
        if spelt == spelt.lower():
            return Capital.NONE
        if not passage.opens(word):
            is_article = form in grammar.articles and bool(passage.near(word, 1))
            return (
                Capital.PASSING if is_article and passage.spelt[word + 1].islower() else Capital.OWN
            )
        if form in grammar.determiners or form in grammar.numerals or form in grammar.contractions:
            return Capital.PASSING
        if tag == "PROPN" or spelt[1:] != spelt[1:].lower() or form in grammar.name_genders:
            return Capital.OWN
        if grammar.rules == "german":
            is_adjective = passage.is_capitalised(word, 1) and self._is_german_adjective(word)
            return Capital.PASSING if is_adjective else Capital.OWN
        if passage.is_capitalised(word, 1):
            is_title = form in grammar.noun_genders and grammar.rules != "english"
            return Capital.PASSING if is_title else Capital.OWN
        is_name = self.is_proper(word) or re.search(f"(?:{grammar.name_endings})$", form[-20:])
        if form in grammar.given_names or (is_name and form not in grammar.noun_genders):
            return Capital.OWN
        return (
            Capital.PASSING if tag in ("NOUN", "ADJ") or self.is_common(word) else Capital.UNKNOWN
        )

    def is_common(self, word: int) -> bool:
        """Whether there is a sign that it is no name."""
        return self.is_listed(word) or self._stem(self._passage.spelt[word]) in self._seen.common

    def is_proper(self, word: int) -> bool:
        """Whether it has a capital somewhere inside a sentence."""
        return self._stem(self._passage.spelt[word]) in self._seen.proper

    def is_listed(self, word: int) -> bool:
        """Whether the grammar knows it, or its ending, as a common noun's."""
        form, grammar = self._passage.forms[word], self._grammar
        has_ending = re.search(f"(?:{grammar.noun_endings})$", form[-20:])
        return form in grammar.noun_genders or bool(has_ending)

    def _is_german_adjective(self, word: int) -> bool:
        form = self._passage.forms[word]
        found = _GERMAN_ADJECTIVE.fullmatch(form)
        is_known = found and (found["suffix"] or found["stem"] in self._grammar.words["adjectives"])
        return bool(is_known) or (form.endswith("e") and self.is_common(word))

    @cached_property
    def _seen(self) -> _Stems:
        passage, grammar = self._passage, self._grammar
        common = {self._stem(spelt) for spelt in set(passage.spelt) if not spelt[:1].isupper()}
        proper = set()
        articles = (
            {*grammar.determiners, *grammar.contractions} if grammar.rules == "german" else ()
        )
        for word in (n for n, spelt in enumerate(passage.spelt) if spelt[:1].isupper()):
            # Every German noun has a capital. After a comma, `der` may be a relative pronoun.
            if passage.near(word, -1) in articles and passage.near(word, -2) != ",":
                common.add(self._stem(passage.spelt[word]))
            elif not passage.opens(word):
                proper.add(self._stem(passage.spelt[word]))
        return _Stems(common, proper)

    def _stem(self, spelt: str) -> str:
        """In a language with cases, a word is also seen with other endings."""
        form = fold(spelt)
        is_declined = self._grammar.rules == "declined" and len(form) > _SHORTEST_STEM
        return form[:6].rstrip("aąeęėiįouųyаеиоуыюя") if is_declined else form

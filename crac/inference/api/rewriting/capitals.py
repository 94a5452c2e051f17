"""Telling a name's capital from one that a word only has for opening its sentence."""

import re
from enum import Enum, auto

from crac.inference.api.rewriting.passage import Passage

_SHORTEST_STEM = 4


class Capital(Enum):
    NONE = auto()
    OWN = auto()
    PASSING = auto()
    UNKNOWN = auto()


class Capitals:
    """Judges by the lists, the tags, and how the rest of the document spells the word."""

    def __init__(self, passage: Passage) -> None:
        self._passage, self._grammar = passage, passage.grammar
        self._common: set[str] = set()
        self._proper: set[str] = set()
        is_german = self._grammar.rules == "german"
        determiners = self._grammar.determiners | set(self._grammar.contractions)
        for word, spelt in enumerate(passage.spelt):
            if not spelt[:1].isupper():
                self._common.add(self._stem(word))
            elif is_german and passage.near(word, -1) in determiners:
                if passage.near(word, -2) != ",":  # After a comma, it may be a relative pronoun.
                    self._common.add(self._stem(word))
            elif not passage.opens(word):
                self._proper.add(self._stem(word))

    def of(self, word: int) -> Capital:
        passage, grammar = self._passage, self._grammar
        spelt, form, tag = passage.spelt[word], passage.forms[word], passage.words[word].upos
        if spelt == spelt.lower():
            return Capital.NONE
        if not passage.opens(word):
            return Capital.OWN
        if form in grammar.determiners or form in grammar.numerals or form in grammar.contractions:
            return Capital.PASSING
        if tag == "PROPN" or spelt[1:] != spelt[1:].lower() or form in grammar.name_genders:
            return Capital.OWN
        if grammar.rules == "german":
            is_adjective = self._is_before_capital(word) and self._stem(word) in self._common
            return Capital.PASSING if is_adjective and form.endswith("e") else Capital.OWN
        if self._is_before_capital(word):
            is_title = form in grammar.noun_genders and grammar.rules != "english"
            return Capital.PASSING if is_title else Capital.OWN
        if self._stem(word) in self._proper and form not in grammar.noun_genders:
            return Capital.OWN
        return Capital.PASSING if tag in ("NOUN", "ADJ") or self.is_common(word) else Capital.UNKNOWN

    def is_common(self, word: int) -> bool:
        """Whether there is a sign that it is no name."""
        return self.is_listed(word) or self._stem(word) in self._common

    def is_listed(self, word: int) -> bool:
        """Whether the grammar knows it, or its ending, as a common noun's."""
        form, grammar = self._passage.forms[word], self._grammar
        has_ending = re.search(f"(?:{grammar.noun_endings})$", form[-20:])
        return form in grammar.noun_genders or bool(has_ending)

    def _is_before_capital(self, word: int) -> bool:
        following = self._passage.near(word, 1)
        return self._passage.is_content(following) and self._passage.spelt[word + 1][0].isupper()

    def _stem(self, word: int) -> str:
        """In a language with cases, a word is also seen with other endings."""
        form = self._passage.forms[word]
        is_declined = self._grammar.rules == "declined" and len(form) > _SHORTEST_STEM
        return form[:6].rstrip("aąeęėiįouųyаеиоуыюя") if is_declined else form

"""Norwegian, in both standards: definite endings, and possessives before and after their noun."""

import re
from dataclasses import replace

from crac.inference.api.rewriting.capitals import Capital
from crac.inference.api.rewriting.edits import Edit
from crac.inference.api.rewriting.languages.genitives import WithGenitives
from crac.inference.api.rewriting.languages.rules import PLURAL, SINGULAR, Slot, parse_slot
from crac.inference.api.rewriting.passage import Span
from crac.inference.api.rewriting.phrases import Kind, Phrase

_DEFINITE = re.compile(r"\w{2}(?:e[nt]|a|[ae]ne|erne)$")
_THING = re.compile(r"\w{3,}e[nt]")  # definite, so a common noun that opened its sentence
_IRREGULAR = re.compile(r"(?:m|el|er|[aiouyæøå])$")


class Norwegian(WithGenitives):
    def phrase(self, span: Span) -> Phrase | None:
        phrase = super().phrase(span)
        if phrase is None or phrase.determiner:
            is_stray = phrase and phrase.determiner == "det" and phrase.is_name
            return None if is_stray else phrase
        last = phrase.words[-1]
        if (
            phrase.capital is Capital.UNKNOWN
            and len(phrase.words) == 1
            and self._has_noun_stem(last.lower())
        ):
            return replace(
                phrase, words=(last.lower(),), kind=Kind.DESCRIPTION, capital=Capital.PASSING
            )
        if phrase.is_name:
            return phrase
        if last.endswith("s") and _DEFINITE.search(last[:-1]) and len(phrase.words) == 1:
            return replace(phrase, words=(last[:-1],))
        before = self.passage.near(phrase.start, -1)
        is_verb = before == "å" or (
            before in self.grammar.words["subjects"] and last.endswith(("et", "a"))
        )
        return None if is_verb else phrase

    def genders(self, phrase: Phrase) -> frozenset[str]:
        if phrase.is_coordinated:
            return PLURAL
        if phrase.is_bare_name:
            return SINGULAR
        for genders, determiners in self.grammar.genders.items():
            if phrase.determiner in determiners:
                return parse_slot(genders).genders
        head = self._head(phrase)
        if head.endswith(("ene", "ane", "erne")) or "p" in self.grammar.noun_genders.get(head, ()):
            return PLURAL
        if head.endswith("et") and not head.endswith("het"):
            return frozenset("n")
        return SINGULAR - {"n"}

    def fit(self, phrase: Phrase, slot: Slot) -> list[str] | None:
        words = list(phrase.words)
        if not self.genders(phrase) & slot.genders:
            return None
        if phrase.is_bare_name:
            return words
        if phrase.determiner in self.grammar.indefinites:
            ending, noun = self.grammar.indefinites[phrase.determiner], words[1]
            is_regular = not _IRREGULAR.search(noun) or (
                noun.endswith("er") and noun in self.grammar.noun_genders
            )
            if (
                len(phrase.nucleus) > 1
                or not is_regular
                or not noun.islower()
                or noun in self.grammar.words["indefinite"]
            ):
                return None
            return ["", noun.removesuffix("e") + ending, *words[2:]]
        has_possessor = len(phrase.nucleus) > 1 and words[0].endswith("s")
        is_titled = len(words) > 1 and all(word[0].isupper() for word in words[1:])
        is_definite = _DEFINITE.search(self._head(phrase)) and len(phrase.nucleus) <= 2
        return words if phrase.determiner or has_possessor or is_titled or is_definite else None

    def possessive(self, text: str, phrase: Phrase, slot: Slot) -> str | None:
        is_noun = len(text.split()) == 1 and text.isalpha()
        is_titled = len(phrase.words) <= 3 and all(w[0].isupper() for w in phrase.words[1:])
        if is_titled and not phrase.determiner and not phrase.is_name and text[-1].isalpha():
            return self.genitive(text)
        return self.genitive(text) if is_noun or self.is_simple_name(phrase) else None

    def replace(self, word: int, text: str, phrase: Phrase, slot: Slot) -> Edit | None:
        """After its noun, a possessive becomes `til`: `bilen hans` is `bilen til Ola`."""
        passage = self.passage
        before, after = passage.near(word, -1), passage.near(word, 1)
        is_thing = passage.forms[word] in ("den", "det") and phrase.capital is Capital.UNKNOWN
        if is_thing and _THING.fullmatch(text) and not passage.opens(word):
            text = text.lower()
        if not slot.is_possessive or passage.opens_mention(word, word + 1):
            return super().replace(word, text, phrase, slot)
        may_be_noun = _DEFINITE.search(before) or before in self.grammar.words["kin"]
        if (
            passage.is_content(before)
            and may_be_noun
            and (passage.closes_mention(word) or not passage.is_content(after))
        ):
            return self.place(word, word + 1, "til " + text)
        is_first = passage.opens_clause(word) or before in self.grammar.prepositions
        return (
            super().replace(word, text, phrase, slot)
            if is_first and passage.is_content(after)
            else None
        )

    def _head(self, phrase: Phrase) -> str:
        """Without a determiner, a definite noun comes first."""
        return phrase.words[0].lower()

    def _has_noun_stem(self, form: str) -> bool:
        stems = {re.sub("(?:e[nt]|a|[ae]ne)$", ending, form) for ending in ("", "e")} - {form}
        return any(
            stem in self.grammar.noun_genders or (len(stem) > 3 and stem in self.passage.vocabulary)
            for stem in stems
        )

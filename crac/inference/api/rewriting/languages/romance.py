"""Catalan, French, Italian, Portuguese and Spanish: gender, number and definite articles."""

import re

from crac.inference.api.rewriting.languages.rules import (
    ANY,
    PLURAL,
    SINGULAR,
    Rules,
    Slot,
    parse_slot,
)
from crac.inference.api.rewriting.passage import Span
from crac.inference.api.rewriting.phrases import Phrase
from crac.inference.api.rewriting.spelling import fold

_VOWEL = re.compile("[aeiouàáâèéêíîòóôúœ]")
_ELIDED = {"ca": ("el", "la"), "fr": ("le", "la"), "it": ("il", "lo", "la")}
# The article before these depends on their stress, or on whether their first letter is sounded.
_UNKNOWN_ARTICLE = {
    "ca": "la h?[iu]",
    "es": "la h?[aá]",
    "fr": "l[ea] (?:[hy]|onz|oui)",
    "it": r"\w+ (?:h|i[aeou])",
}


class Romance(Rules):
    def phrase(self, span: Span) -> Phrase | None:
        """A small word without a determiner is more often a verb or an adjective than a noun."""
        phrase = super().phrase(span)
        if phrase is None or phrase.is_name or phrase.determiner:
            return phrase
        is_noun = self.passage.words[span.head].upos == "NOUN" or self.capitals.is_listed(
            phrase.start
        )
        is_plural = phrase.words[0].endswith("s") or phrase.words[0] in self.grammar.numerals
        has_name = any(word[0].isupper() for word in phrase.words[1:])
        return phrase if is_noun or is_plural or has_name else None

    def genders(self, phrase: Phrase) -> frozenset[str]:
        if phrase.is_coordinated:
            return PLURAL
        genders = SINGULAR if phrase.is_bare_name else ANY
        if phrase.is_bare_name and len(phrase.words) == 1 and phrase.words[0].endswith("o"):
            return genders - {"f"}
        for key, determiners in self.grammar.genders.items():
            if phrase.determiner in determiners:
                genders = parse_slot(key).genders
        noun = self.grammar.noun_genders.get(self.passage.forms[phrase.nucleus.start])
        return genders & noun or genders if noun else genders

    def fit(self, phrase: Phrase, slot: Slot) -> list[str] | None:
        grammar, words = self.grammar, list(phrase.words)
        if not self.genders(phrase) & slot.genders:
            return None
        if phrase.is_bare_name:
            return None if fold(words[0]) in grammar.articled_names else words
        if not phrase.determiner:
            is_titled = fold(words[0]) in grammar.words["titles"] and len(words) > 1
            return words if is_titled and words[1][0].isupper() else None
        if phrase.is_coordinated and slot.cases != ("nom",):
            return None  # Each member would need the preposition.
        for number, form in enumerate(map(fold, phrase.words[:-1])):
            is_first = not number or fold(words[number - 1]) in grammar.conjunctions | {","}
            if is_first and form in grammar.indefinites:
                article = self._article(grammar.indefinites[form], fold(words[number + 1]))
                if article is None:
                    return None
                words[number] = article
        return words

    def _article(self, article: str, following: str) -> str | None:
        grammar = self.grammar
        if following in grammar.words["indefinite"] or not self.passage.is_content(following):
            return None
        is_silent = following in grammar.words.get("silent", ()) or (
            grammar.language == "ca" and re.match("h[aeo]", following)
        )
        if not is_silent and re.match(
            _UNKNOWN_ARTICLE.get(grammar.language, "(?!)"), f"{article} {following}"
        ):
            return article if following in grammar.words.get("unstressed", ()) else None
        is_elided = article in _ELIDED.get(grammar.language, ()) and (
            is_silent or _VOWEL.match(following)
        )
        return "l'" if is_elided else article

"""Czech, Hungarian, Lithuanian, Polish, Russian and Turkish: a mention must have the right case.

Nothing is declined. The case is read from the tags, or from the endings that a noun of the
pronoun's gender has.
"""

import re

from crac.inference.api.rewriting.languages.rules import PLURAL, SINGULAR, Rules, Slot, parse_slot
from crac.inference.api.rewriting.phrases import Kind, Phrase
from crac.inference.api.rewriting.spelling import fold

_LONGEST_HEAD_FINAL, _STEM = 6, 7
_NOMINATIVE = parse_slot("m f n p nom")


class Declined(Rules):
    def slots(self, phrase: Phrase) -> list[Slot]:
        slots = [parse_slot(key) for key in self.grammar.endings if self._has_endings(phrase, key)]
        return [slot for slot in slots if not (phrase.preposition and slot.cases == ("nom",))]

    def is_oblique(self, phrase: Phrase) -> bool:
        return not self._keys(phrase, _NOMINATIVE)

    def fit(self, phrase: Phrase, slot: Slot) -> list[str] | None:
        grammar, words = self.grammar, list(phrase.words)
        keys = self._keys(phrase, slot)
        # Where the head is last, nothing can be cut off, and an article inside shows a clause.
        is_clause = len(words) > _LONGEST_HEAD_FINAL or grammar.articles.intersection(words[1:])
        if is_clause and not grammar.adjectives:
            return None
        if len({fold(word)[:_STEM] for word in words[:2]}) < len(words[:2]):
            return None  # A noun in two cases is two phrases.
        if not keys or words[0] in grammar.numerals or words[0][0].isdigit():
            return None
        # Where the gender is open, a feminine nominative may be a masculine genitive.
        is_open = len(slot.genders & SINGULAR) > 1 and all(
            parse_slot(k).genders == {"f"} for k in keys
        )
        if is_open and grammar.adjectives and not self.passage.opens_clause(phrase.start):
            return None
        if phrase.determiner in grammar.indefinites:
            article = grammar.indefinites[phrase.determiner]
            is_before_vowel = article == "a" and re.match("[aáeéiíoóöőuúüű]", fold(words[1]))
            words[0] = "az" if is_before_vowel else article
            return (
                words if self.passage.is_content(fold(words[1])) and words[1][0].isalpha() else None
            )
        needs_article = grammar.articles and not phrase.determiner and words[0].islower()
        return None if needs_article else words

    def _keys(self, phrase: Phrase, slot: Slot) -> list[str]:
        """The entries in the grammar's endings that suit both."""
        tag = self.passage.feature(phrase.span.head, "Case")
        if tag and tag.lower() not in slot.cases and not self._has_lost_suffix(phrase):
            return []
        if phrase.is_coordinated:
            is_subject = self.passage.opens_clause(phrase.start) and "nom" in slot.cases
            head = self.passage.forms[phrase.start if self.grammar.adjectives else phrase.end - 1]
            keys = (key for key in self.grammar.endings if key.endswith("nom"))
            is_nominative = any(self._is_noun(head, key, phrase.is_name) for key in keys)
            return ["p nom"] if is_subject and is_nominative and slot.genders & PLURAL else []
        return [
            key
            for key in self.grammar.endings
            if parse_slot(key).genders & slot.genders
            and set(parse_slot(key).cases) & set(slot.cases)
            and self._has_endings(phrase, key)
        ]

    def _has_lost_suffix(self, phrase: Phrase) -> bool:
        return self.passage.near(phrase.end - 1, 1).startswith("'")

    def _has_endings(self, phrase: Phrase, key: str) -> bool:
        slot, forms = parse_slot(key), self.passage.forms
        is_plural, is_nominative = slot.genders <= PLURAL, slot.cases == ("nom",)
        if is_nominative and phrase.preposition and slot.genders != {"m"}:
            return False
        if not self.grammar.adjectives:
            # A Turkish name has any case after an apostrophe, which is no part of the phrase.
            if self._has_lost_suffix(phrase) or (
                self.grammar.language == "tr" and phrase.kind is Kind.NAME
            ):
                return is_nominative and not is_plural
            is_last = phrase.nucleus.stop == phrase.end
            return is_last and self._is_noun(forms[phrase.end - 1], key, phrase.is_name)
        if is_plural and phrase.kind is Kind.NAME:
            return False  # A name that looks like a plural is mostly a genitive.
        words = [n for n in range(phrase.start, phrase.nucleus.stop) if forms[n][:1].isalpha()]
        for word in words:
            form, is_last = forms[word], word == words[-1]
            is_capital = self.passage.spelt[word][0].isupper() and (
                word > phrase.start or phrase.is_name
            )
            is_fixed = self._is_invariable(word, slot, is_capital)
            is_adjective = re.search(f"(?:{self.grammar.adjectives.get(key, '(?!)')})$", form)
            if is_last and is_fixed and is_capital:
                return not slot.genders <= PLURAL
            if not is_last and (is_fixed or is_adjective or form in self.grammar.possessives):
                continue
            return self._is_noun(form, key, is_capital)
        return False

    def _is_invariable(self, word: int, slot: Slot, is_capital: bool) -> bool:
        """An initial, an acronym, a foreign name, or a woman's name that ends like a man's."""
        form, spelt = self.passage.forms[word], self.passage.spelt[word]
        if spelt.isupper() or form.endswith("."):
            return True
        if is_capital and re.fullmatch(self.grammar.invariable, form):
            return True
        is_masculine = self._is_noun(form, "m nom", False) and not self._is_noun(
            form, "f nom", False
        )
        is_title = form in self.grammar.words.get("titles", ())
        return slot.genders == {"f"} and is_masculine and (is_capital or is_title)

    def _is_noun(self, form: str, key: str, is_name: bool) -> bool:
        grammar, slot = self.grammar, parse_slot(key)
        known = grammar.noun_genders.get(form) or (
            grammar.name_genders.get(form) if is_name else None
        )
        if known and slot.cases == ("nom",):
            return bool(parse_slot(" ".join(known)).genders & slot.genders)
        return not known and bool(re.search(f"(?:{grammar.endings[key]})$", form[-20:]))

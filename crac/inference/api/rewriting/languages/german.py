"""German: a phrase is declined for the pronoun's case."""

import re
from collections.abc import Sequence

from crac.inference.api.rewriting.edits import Edit
from crac.inference.api.rewriting.languages import declension
from crac.inference.api.rewriting.languages.genitives import WithGenitives
from crac.inference.api.rewriting.languages.german_phrases import declined, readings
from crac.inference.api.rewriting.languages.rules import ANY, PLURAL, SINGULAR, Slot, parse_slot
from crac.inference.api.rewriting.phrases import Phrase

_LONGEST_CLAUSE = 12


class German(WithGenitives):
    def genders(self, phrase: Phrase) -> frozenset[str]:
        if phrase.is_coordinated:
            return PLURAL
        if phrase.determiner:
            return parse_slot(
                " ".join(gender for gender, _ in readings(self.passage, phrase))
            ).genders
        forms, after = self.passage.forms, self.passage.near(phrase.end - 1, 1)
        known = self.grammar.noun_genders.get(forms[phrase.start])
        if known:
            return parse_slot(" ".join(known)).genders
        has_plural_verb = after in self.grammar.words["plural"] or (
            self.passage.is_content(after)
            and after.endswith("en")
            and self.passage.spelt[phrase.end].islower()
        )
        is_plural = self.passage.opens(phrase.start) and has_plural_verb
        return PLURAL if is_plural else SINGULAR

    def slots(self, phrase: Phrase) -> list[Slot]:
        if self.passage.forms[phrase.start] in self.grammar.contractions:
            return []
        cases = {case for _, case in readings(self.passage, phrase)}
        # Straight after a noun, `der Firma` is a genitive.
        is_governed = phrase.preposition in self.grammar.words["genitive"]
        if "gen" in cases and (is_governed or self.passage.is_capitalised(phrase.start, -1)):
            return []
        if (
            "nom" not in cases
            and not phrase.preposition
            and self._may_precede_subject(phrase.start, phrase.end - 1)
        ):
            return []
        return [Slot(self.genders(phrase), (case,)) for case in sorted(cases - {"gen"})[-1:]]

    def is_surely_name(self, phrase: Phrase) -> bool:
        """`Das ist Anna` gives a name, and `Sie ist Anwältin` does not."""
        before = {self.passage.near(phrase.start, -back) for back in (1, 2)}
        is_introduced = not before.isdisjoint(self.grammar.words["introducing"])
        return phrase.is_name and (len(phrase.words) > 1 or is_introduced)

    def is_oblique(self, phrase: Phrase) -> bool:
        return {case for _, case in readings(self.passage, phrase)} == {"gen"}

    def label(self, phrase: Phrase) -> Sequence[str]:
        is_declined = phrase.determiner and phrase.determiner not in self.grammar.indefinites
        return (is_declined and self.fit(phrase, Slot(ANY, ("nom",)))) or phrase.words

    def fit(self, phrase: Phrase, slot: Slot) -> list[str] | None:
        words, case = list(phrase.words), slot.cases[0]
        if not self.genders(phrase) & slot.genders:
            return None
        if phrase.is_bare_name:
            return self._name(phrase, case)
        if slot.is_possessive and phrase.determiner:
            return None
        if phrase.is_coordinated or not phrase.determiner:
            is_subject = self.passage.opens(phrase.start) and not phrase.preposition
            is_definite = not any(word in self.grammar.indefinites for word in words)
            is_whole = phrase.end == phrase.span.end and words[0] not in self.grammar.numerals
            is_plural = self.genders(phrase) == PLURAL
            return (
                words
                if is_subject and is_definite and is_whole and is_plural and case == "nom"
                else None
            )
        forms = {
            declined(self.passage, phrase, gender, source, case)
            for gender, source in readings(self.passage, phrase)
            if parse_slot(gender).genders & slot.genders
        }
        only = forms.pop() if len(forms) == 1 else None
        return list(only) if only else None

    def possessive(self, text: str, phrase: Phrase, slot: Slot) -> str | None:
        is_singular = self.genders(phrase) <= SINGULAR
        # Any noun has a capital, so a word alone that could be a plural may be no name.
        may_be_plural = (
            len(phrase.words) == 1 and slot.genders & PLURAL and text.endswith(("en", "er", "e"))
        )
        if may_be_plural and not self._has_singular_verb(phrase):
            return None
        return self.genitive(text) if is_singular and self.is_simple_name(phrase) else None

    def replace(self, word: int, text: str, phrase: Phrase, slot: Slot) -> Edit | None:
        passage = self.passage
        if slot.is_possessive:
            return self._replace_possessive(word, self.possessive(text, phrase, slot))
        # A name shows no case, so before the subject it would be taken for the subject.
        is_object = (
            "nom" not in slot.cases and passage.near(word, -1) not in self.grammar.prepositions
        )
        is_early = passage.opens(word) or self._may_precede_subject(word, word)
        if is_object and phrase.is_bare_name and is_early:
            return None
        return self.place(word, word + 1, text)

    def _replace_possessive(self, word: int, name: str | None) -> Edit | None:
        """The adjectives take over the ending: `ihrem alten Hund` is `Annas altem Hund`."""
        passage, words = self.passage, [name or ""]
        ending = re.sub("^(?:sein|ihr)", "", passage.forms[word])
        for step in range(1, 5):
            if name is None or not passage.is_content(passage.near(word, step)):
                return None
            spelt = passage.spelt[word + step]
            if spelt[0].isupper():
                is_plain = not declension.is_adjectival(self.grammar, spelt)
                return self.place(word, word + step, " ".join(words)) if is_plain else None
            adjective = declension.ADJECTIVE.fullmatch(spelt)
            if adjective is None:
                return None
            words.append(adjective[1] + ending if ending else spelt)
        return None

    def _name(self, phrase: Phrase, case: str) -> list[str] | None:
        words = list(phrase.words)
        if words[0].lower() in self.grammar.articled_names:
            return None
        if phrase.preposition and len(words) == 1 and words[0].endswith(("ern", "eln")):
            return None  # It may be the dative of a plural.
        if self.genders(phrase) == PLURAL and not phrase.is_coordinated and case == "dat":
            return None
        titled = "Herr" if case == "nom" else "Herrn"
        return [titled if word in ("Herr", "Herrn") else word for word in words]

    def _may_precede_subject(self, first: int, last: int) -> bool:
        passage = self.passage
        for step in range(1, _LONGEST_CLAUSE):
            form = passage.near(last, step)
            if not form[:1].isalnum():
                break
            if form in self.grammar.words["subjects"] or passage.spelt[last + step][0].isupper():
                return passage.opens(first) or not self._follows_subject(first)
        return False

    def _follows_subject(self, word: int) -> bool:
        """Whether a subject pronoun comes earlier in the clause, or a mention opens that."""
        passage = self.passage
        for other in range(
            word - 1, max(word - _LONGEST_CLAUSE, passage.bounds(word).start - 1), -1
        ):
            if passage.forms[other] in self.grammar.words["subjects"]:
                return True
            if passage.opens_clause(other):
                is_governed = (
                    passage.forms[other] in self.grammar.prepositions
                    or passage.forms[other] in self.grammar.contractions
                )
                return other in passage.ends and not is_governed
        return False

    def _has_singular_verb(self, phrase: Phrase) -> bool:
        after = self.passage.near(phrase.end - 1, 1)
        is_word = after.isalpha() and self.passage.spelt[phrase.end].islower()
        is_verb = is_word and (after in self.grammar.verbs or self.passage.is_content(after))
        return is_verb and not after.endswith("n") and after not in self.grammar.words["plural"]

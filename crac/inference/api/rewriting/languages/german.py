"""German: a phrase is declined for the pronoun's case."""

import re
from collections.abc import Sequence

from crac.inference.api.rewriting.edits import Edit
from crac.inference.api.rewriting.languages import declension
from crac.inference.api.rewriting.languages.genitives import WithGenitives
from crac.inference.api.rewriting.languages.rules import ANY, PLURAL, SINGULAR, Slot, parse_slot
from crac.inference.api.rewriting.phrases import Phrase

_BY_ENDING = {
    "f": re.compile(r"(?:ung|heit|keit|schaft|ion|tät|rin|tin|ei|ik|ie)$"),
    "n": re.compile(r"(?:[^aeiousräüö]chen|lein|ium|ment)$"),
    "p": re.compile(r"(?:\w\wungen|heiten|keiten|schaften|ionen|innen|leute|kinder)$"),
}
_IN_NAMES = re.compile("(?:isch|tsch|lich|al|neu|rot|weiß|groß|frei|ig|vereint|igt)e[mnrs]?$")
_LONGEST_CLAUSE = 12


class German(WithGenitives):
    def genders(self, phrase: Phrase) -> frozenset[str]:
        if phrase.is_coordinated:
            return PLURAL
        if phrase.determiner:
            return parse_slot(" ".join(gender for gender, _ in self._readings(phrase))).genders
        forms, after = self.passage.forms, self.passage.near(phrase.end - 1, 1)
        known = self.grammar.noun_genders.get(forms[phrase.start])
        if known:
            return parse_slot(" ".join(known)).genders
        has_plural_verb = after in self.grammar.words["plural"] or (
            self.passage.is_content(after) and after.endswith("en") and self.passage.spelt[phrase.end].islower()
        )
        is_plural = self.passage.opens(phrase.start) and has_plural_verb
        return PLURAL if is_plural else SINGULAR

    def slots(self, phrase: Phrase) -> list[Slot]:
        if self.passage.forms[phrase.start] in self.grammar.contractions:
            return []
        readings = self._readings(phrase)
        cases = {case for _, case in readings}
        # Straight after a noun, `der Firma` is a genitive.
        is_governed = phrase.preposition in self.grammar.words["genitive"]
        if "gen" in cases and (is_governed or self.passage.is_capitalised(phrase.start, -1)):
            return []
        if "nom" not in cases and not phrase.preposition and self._may_precede_subject(phrase.start, phrase.end - 1):
            return []
        return [Slot(self.genders(phrase), (case,)) for case in sorted(cases - {"gen"})[-1:]]

    def is_oblique(self, phrase: Phrase) -> bool:
        readings = self._readings(phrase) if phrase.determiner else []
        return bool(readings) and all(case == "gen" for _, case in readings)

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
            return words if is_subject and is_definite and is_whole and is_plural and case == "nom" else None
        forms = {
            self._declined(phrase, gender, source, case)
            for gender, source in self._readings(phrase)
            if parse_slot(gender).genders & slot.genders
        }
        only = forms.pop() if len(forms) == 1 else None
        return list(only) if only else None

    def possessive(self, text: str, phrase: Phrase, slot: Slot) -> str | None:
        is_singular = self.genders(phrase) <= SINGULAR
        # Any noun has a capital, so a word alone that could be a plural may be no name.
        may_be_plural = len(phrase.words) == 1 and slot.genders & PLURAL and text.endswith(("en", "er", "e"))
        if may_be_plural and not self._has_singular_verb(phrase):
            return None
        return self.genitive(text) if is_singular and self.is_simple_name(phrase) else None

    def replace(self, word: int, text: str, phrase: Phrase, slot: Slot) -> Edit | None:
        passage = self.passage
        if slot.is_possessive:
            return self._replace_possessive(word, self.possessive(text, phrase, slot))
        # A name shows no case, so before the subject it would be taken for the subject.
        is_object = "nom" not in slot.cases and passage.near(word, -1) not in self.grammar.prepositions
        if is_object and phrase.is_bare_name and self._may_precede_subject(word, word):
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

    def _readings(self, phrase: Phrase) -> list[tuple[str, str]]:
        """The genders and cases that its determiner, adjectives and preposition allow."""
        stem, noun = declension.stem_of(phrase.determiner), self._noun(phrase)
        if stem is None or noun is None:
            return []
        forms = self.passage.forms
        adjectives = [form for form in forms[phrase.nucleus.start : noun] if declension.ADJECTIVE.fullmatch(form)]
        return [
            (gender, case)
            for gender in self._noun_genders(forms[noun], phrase.determiner)
            for case in declension.CASES[bool(phrase.preposition) :]
            if declension.determiner(stem, gender, case) == phrase.determiner
            and (gender, stem) != ("p", "ein")
            and all(a.endswith(declension.adjective_ending(stem, gender, case)) for a in adjectives[-1:])
        ]

    def _noun(self, phrase: Phrase) -> int | None:
        """The first word with a capital, unless that is an adjective, as in `die Deutsche Bank`."""
        spelt = self.passage.spelt
        noun = next((word for word in phrase.nucleus if spelt[word][0].isupper()), None)
        if noun is not None and noun + 1 in phrase.nucleus and spelt[noun + 1][0].isupper():
            return noun + bool(_IN_NAMES.search(spelt[noun].lower()))
        return noun

    def _noun_genders(self, form: str, determiner: str) -> list[str]:
        if form in self.grammar.noun_genders:
            return sorted(self.grammar.noun_genders[form])
        if known := [gender for gender, ending in _BY_ENDING.items() if ending.search(form)]:
            return known
        if form.endswith(("en", "er", "rn", "ln", "s")):
            return ["m", "n", "p"]
        return ["m", "f", "n", "p"] if form.endswith(("e", "el")) else ["m", "f", "n"]

    def _declined(self, phrase: Phrase, gender: str, source: str, target: str) -> tuple[str, ...] | None:
        stem, noun = declension.stem_of(phrase.determiner) or "", self._noun(phrase) or 0
        words, place = list(phrase.words), noun - phrase.start
        new_stem = "d" if stem == "ein" else stem
        words[0] = declension.determiner(new_stem, gender, target)
        old = declension.adjective_ending(stem, gender, source)
        new = declension.adjective_ending(new_stem, gender, target)
        if words[1] in self.grammar.words["indefinite"] and stem == "ein":
            return None
        for number in range(1, place):
            if old != new and words[number].endswith(old) and self.passage.is_content(words[number]):
                words[number] = words[number].removesuffix(old) + new
        if declension.is_adjectival(self.grammar, words[place]):
            is_regular = words[place].endswith(old)
            declined = words[place].removesuffix(old) + new if is_regular else None
        elif place + 1 < len(words) and words[place + 1] == "-":
            declined = words[place] if source == target else None
        else:
            declined = declension.noun(self.grammar, words[place], gender, source, target)
        return (*words[:place], declined, *words[place + 1 :]) if declined else None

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
        for other in range(word - 1, max(word - _LONGEST_CLAUSE, passage.bounds(word).start - 1), -1):
            if passage.forms[other] in self.grammar.words["subjects"]:
                return True
            if passage.opens_clause(other):
                is_governed = passage.forms[other] in self.grammar.prepositions or passage.forms[other] in self.grammar.contractions
                return other in passage.ends and not is_governed
        return False

    def _has_singular_verb(self, phrase: Phrase) -> bool:
        after = self.passage.near(phrase.end - 1, 1)
        is_word = after.isalpha() and self.passage.spelt[phrase.end].islower()
        is_verb = is_word and (after in self.grammar.verbs or self.passage.is_content(after))
        return is_verb and not after.endswith("n") and after not in self.grammar.words["plural"]

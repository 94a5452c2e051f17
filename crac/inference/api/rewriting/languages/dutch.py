"""Dutch: number, the choice between `de` and `het`, and the possessive of names."""

import re
from functools import cached_property
from itertools import pairwise

from crac.inference.api.rewriting.languages.genitives import WithGenitives
from crac.inference.api.rewriting.languages.rules import PLURAL, SINGULAR, Slot, parse_slot
from crac.inference.api.rewriting.phrases import Phrase

_PLURAL = re.compile(r"(?:[^e]en|e[lrnm]s|jes|'s|eurs)$")
_NEUTER = ("het", "dit", "dat", "'t")


class Dutch(WithGenitives):
    def genders(self, phrase: Phrase) -> frozenset[str]:
        if phrase.is_coordinated:
            return PLURAL
        if phrase.is_bare_name:
            is_noun = self.passage.opens(phrase.start) and _PLURAL.search(phrase.words[-1])
            has_plural_verb = self.passage.near(phrase.end - 1, 1).endswith(("en", "zijn"))
            return PLURAL if is_noun and has_plural_verb else SINGULAR
        head = self.passage.forms[phrase.nucleus[-1]]
        if phrase.determiner in _NEUTER:
            return SINGULAR
        if phrase.determiner in ("de", "deze", "die") or head in self.grammar.noun_genders:
            known = self.grammar.noun_genders.get(head)
            return parse_slot(
                " ".join(known) if known else "p" if _PLURAL.search(head) else "m f"
            ).genders
        if phrase.determiner == "een":
            return SINGULAR if self._article(phrase) == "het" else SINGULAR - {"n"}
        return PLURAL if _PLURAL.search(head) else SINGULAR

    def fit(self, phrase: Phrase, slot: Slot) -> list[str] | None:
        words = list(phrase.words)
        if not self.genders(phrase) & slot.genders:
            return None
        if phrase.is_bare_name:
            return None if words[0].lower() in self.grammar.articled_names else words
        if phrase.determiner == "een":
            article = self._article(phrase)
            is_plain = (
                not phrase.is_coordinated and words[1] not in self.grammar.words["indefinite"]
            )
            return [article, *words[1:]] if article and is_plain else None
        if words[0] in self.grammar.numerals and self.passage.is_content(words[-1]):
            return ["de " + words[0], *words[1:]] if len(phrase.nucleus) > 1 else None
        is_kind = self.passage.opens(phrase.start) and self.genders(phrase) == PLURAL
        return words if phrase.determiner or (is_kind and phrase.end == phrase.span.end) else None

    def possessive(self, text: str, phrase: Phrase, slot: Slot) -> str | None:
        if not self.is_simple_name(phrase) or not self.genders(phrase) <= SINGULAR:
            return None
        return text + "'s" if re.search("[^aeiou][aiouy]$|ia$", text) else self.genitive(text)

    def _article(self, phrase: Phrase) -> str | None:
        """An indefinite phrase's definite article, if that is known and changes no adjective."""
        forms = self.passage.forms[phrase.nucleus.start : phrase.nucleus.stop]
        if len(forms) > 1:
            return "de" if forms[-2].endswith("e") else None
        if known := self.grammar.noun_genders.get(forms[0]):
            return "het" if "n" in known else "de"
        if re.search("[^i]je$", forms[0]):
            return "het"
        return (
            "de"
            if re.search("(?:ing|heid|tie|aar|ster)$", forms[0])
            else self._articles.get(forms[0])
        )

    @cached_property
    def _articles(self) -> dict[str, str]:
        pairs = pairwise(self.passage.forms)
        return {noun: article for article, noun in pairs if article in ("de", "het")}

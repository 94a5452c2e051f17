"""English: number, definite articles, `'s` and contractions."""

import re
from dataclasses import replace

from crac.inference.api.rewriting.capitals import Capital
from crac.inference.api.rewriting.edits import Edit
from crac.inference.api.rewriting.languages.rules import PLURAL, SINGULAR, Rules, Slot, parse_slot
from crac.inference.api.rewriting.passage import Span
from crac.inference.api.rewriting.phrases import Kind, Phrase
from crac.inference.api.rewriting.spelling import uncapitalised

_PLURAL = re.compile(r"[^siu']s$|men$")
_PARTICIPLE = re.compile(r"\w{2,}[^e]ed$|\w{3,}ing$")
_LONGEST_POSSESSOR, _LONGEST_BEFORE_PARTICLE = 5, 4
_SPELT_OUT = {"'re": "are", "'ve": "have", "'ll": "will"}


class English(Rules):
    def phrase(self, span: Span) -> Phrase | None:
        phrase = super().phrase(span)
        if phrase and self._is_imperative(phrase):
            return None
        if phrase is None or (phrase.is_name and not self._may_be_plural_noun(phrase)):
            return phrase
        if phrase.is_name:
            words = (uncapitalised(phrase.words[0], "en"),)
            return replace(phrase, words=words, kind=Kind.DESCRIPTION, capital=Capital.PASSING)
        return None if self._is_verbal(phrase) else phrase

    def genders(self, phrase: Phrase) -> frozenset[str]:
        if phrase.is_coordinated:
            return PLURAL
        forms, nouns = self.passage.forms, self.grammar.noun_genders
        if phrase.is_bare_name:
            title = nouns.get(forms[phrase.start]) if len(phrase.words) > 1 else None
            return parse_slot(" ".join(title)).genders if title and "n" not in title else SINGULAR
        head = forms[self._head(phrase)]
        if head in nouns:
            return parse_slot(" ".join(nouns[head])).genders
        if _PLURAL.search(head):
            return PLURAL | {"n"} if phrase.is_name else PLURAL
        return SINGULAR

    def fit(self, phrase: Phrase, slot: Slot) -> list[str] | None:
        grammar, words = self.grammar, list(phrase.words)
        forms = self.passage.forms[phrase.start : phrase.end]
        if not self.genders(phrase) & slot.genders:
            return None
        if phrase.is_bare_name:
            if slot.genders == {"n"} and self._may_be_action(phrase):
                return None
            is_union = forms[0] == "united" and forms[-1] in ("states", "kingdom", "nations")
            if is_union or (len(forms) == 1 and forms[0] in grammar.articled_names):
                words[0] = "the " + words[0]
            return words
        if forms[0] in grammar.numerals or forms[0].isdigit():
            words[0] = "the " + words[0]
            is_counted = len(words) > 1 and self.passage.is_content(forms[1])
            return words if is_counted and self.genders(phrase) & PLURAL else None
        if not phrase.determiner and "'s" not in forms and "'" not in forms:
            # Without a determiner it is a kind, unless it is some of a kind: `she bought apples`.
            is_subject = self.passage.opens(phrase.start) or (
                self.passage.near(phrase.start, -1) in ("if", "when", "that", "because", "while")
            )
            is_kind = is_subject and phrase.end == phrase.span.end
            return words if is_kind else None
        for number, form in enumerate(forms):
            if form in grammar.indefinites and (not number or forms[number - 1] in ("and", ",")):
                if grammar.words["indefinite"].intersection(forms):
                    return None
                words[number] = "the"
        return words

    def possessive(self, text: str, phrase: Phrase, slot: Slot) -> str | None:
        rest = self.passage.forms[phrase.nucleus.stop : phrase.end]
        is_modified = self._head(phrase) < phrase.nucleus[-1] or (rest and rest[0] != "of")
        if is_modified or not (text[-1].isalnum() or text[-1] == "."):
            return None
        if (rest or phrase.is_coordinated) and len(phrase.words) > _LONGEST_POSSESSOR:
            return None
        is_plural = self.genders(phrase) & PLURAL and not phrase.is_coordinated
        return text + ("'" if text.endswith("s") and is_plural else "'s")

    def replace(self, word: int, text: str, phrase: Phrase, slot: Slot) -> Edit | None:
        after, lists = self.passage.near(word, 1), self.grammar.words
        if after in lists["particles"] and len(text.split()) > _LONGEST_BEFORE_PARTICLE:
            return None
        if not (after.startswith("'") and after[1:].isalpha()):
            return super().replace(word, text, phrase, slot)
        verb = _SPELT_OUT.get(after) or (after == "'s" and self._is_or_has(word + 1))
        return self.place(word, word + 2, f"{text} {verb}") if verb else None

    def _is_or_has(self, clitic: int) -> str | None:
        """What an `'s` stands for. Before most participles it may be either."""
        following = (self.passage.near(clitic, step) for step in range(1, 5))
        form = next((form for form in following if form not in self.grammar.adverbs), "")
        if form in ("been", "got", "had"):
            return "has"
        is_participle = form in self.grammar.verbs or re.search("(?:ed|en|[wr]n|one|ght)$", form)
        return None if is_participle or form in self.grammar.words["participles"] else "is"

    def _head(self, phrase: Phrase) -> int:
        """The last word of the nucleus, before any participle that follows a noun."""
        forms, nucleus = self.passage.forms, phrase.nucleus
        if phrase.span.head in nucleus[:-1] and not phrase.is_name:
            return phrase.span.head
        last = nucleus[-1]
        is_participle = _PARTICIPLE.match(forms[last]) and last + 1 < phrase.end
        return last - 1 if is_participle and len(nucleus) > 1 else last

    def _is_imperative(self, phrase: Phrase) -> bool:
        """A word that opens its sentence and has an object, as in `Open the file`."""
        grammar, after = self.grammar, self.passage.near(phrase.start, 1)
        has_object = after in grammar.determiners or after in grammar.words["objects"]
        return phrase.capital is Capital.UNKNOWN and len(phrase.words) == 1 and has_object

    def _may_be_action(self, phrase: Phrase) -> bool:
        """As `Run!` and `Learning French` are."""
        passage, first = self.passage, phrase.start
        if len(phrase.words) == 1:
            return phrase.capital is Capital.UNKNOWN and passage.near(first, 1) == "!"
        is_gerund = passage.opens(first) and passage.forms[first].endswith("ing")
        return is_gerund and not self.capitals.is_proper(first)

    def _may_be_plural_noun(self, phrase: Phrase) -> bool:
        """As `Dogs` in `Dogs bark`, unlike `Jones` in `Jones barks`."""
        form, after = self.passage.forms[phrase.start], self.passage.near(phrase.start, 1)
        if (
            phrase.capital is not Capital.UNKNOWN
            or len(phrase.words) > 1
            or not _PLURAL.search(form)
        ):
            return False
        return not (after.endswith("s") or after.startswith("'") or form.endswith(("as", "os")))

    def _is_verbal(self, phrase: Phrase) -> bool:
        """Whether it is a verb, an adjective or a clause, for all that the words show."""
        passage, nucleus = self.passage, phrase.nucleus
        forms = [passage.forms[word] for word in nucleus]
        if passage.words[phrase.span.head].upos in ("NOUN", "PROPN"):
            return False
        if phrase.determiner == "that" and (len(forms) > 2 or _PLURAL.search(forms[-1])):
            return True
        ends_in_verb = forms[-1].endswith("ed") and _PARTICIPLE.match(forms[-1])
        if ends_in_verb and (nucleus.stop == phrase.end or phrase.span.head == nucleus[-1]):
            return True
        is_known = self.capitals.is_listed(nucleus[-1])
        if len(forms) > 1 and self._is_plural_noun(nucleus[-2]) and not is_known:
            return not _PLURAL.search(forms[-1]) and nucleus.stop == phrase.end
        if (
            phrase.determiner
            or "'s" in forms
            or "'" in forms
            or passage.forms[phrase.start][0].isdigit()
        ):
            return False
        before = passage.near(phrase.start, -1)
        is_after_subject = before in self.grammar.words["subjects"] | self.grammar.verbs | {"to"}
        if is_after_subject and not _PLURAL.search(forms[-1]):
            return not is_known
        is_object = phrase.preposition and len(forms) == 1 and not _PARTICIPLE.match(forms[0])
        is_subject = passage.near(phrase.end - 1, 1) in self.grammar.verbs
        return not (is_known or is_object or is_subject or _PLURAL.search(forms[-1]))

    def _is_plural_noun(self, word: int) -> bool:
        form = self.passage.forms[word]
        return bool(_PLURAL.search(form)) and self.passage.spelt[word].islower() and form != "'s"

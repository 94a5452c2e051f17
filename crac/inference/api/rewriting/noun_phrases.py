"""Telling names and descriptions from pronouns, clauses and quantified phrases."""

import re

from crac.inference.api.rewriting.passage import Passage, Span

_NOT_NOUNS = ("VERB", "AUX", "ADV", "PRON", "SCONJ", "CCONJ", "INTJ")
_LONGEST_UNKNOWN_PRONOUN = 3
_CUT_INITIALS = re.compile(r"(?:[^\W\d]\.){1,3}[^\W\d]")
_MARKUP = re.compile(r"[\[\]*_`<>|\\\s]|^$")


def is_noun_phrase(passage: Passage, span: Span, core: range) -> bool:
    grammar, forms = passage.grammar, passage.forms[core.start : core.stop]
    if any(passage.words[n].is_verbatim or _MARKUP.search(passage.spelt[n]) for n in core):
        return False
    if span.head in core and passage.words[span.head].upos in _NOT_NOUNS:
        return False
    if _CUT_INITIALS.fullmatch(forms[-1]):
        return False
    if len(core) == 1:
        return _is_noun(passage, core.start)
    if forms[0] in grammar.quantifiers or "".join(forms) in grammar.pronouns:
        return False
    is_pronoun = forms[0] in grammar.pronouns or forms[0] in grammar.subordinators
    openers = (grammar.determiners, grammar.particles, grammar.name_genders)
    if is_pronoun and not any(forms[0] in words for words in openers):
        return False
    has_noun = any(map(passage.is_content, forms)) or passage.spelt[core[-1]].istitle()
    return has_noun and not _is_clause(passage, core)


def _is_noun(passage: Passage, word: int) -> bool:
    form, spelt, grammar = passage.forms[word], passage.spelt[word], passage.grammar
    if spelt[0].isupper() and form in grammar.name_genders:
        return True
    if spelt[0].isupper() and len(form) > 1 and not passage.opens(word):
        is_acronym = spelt.isupper() and form not in grammar.third  # such as `US` and `WHO`
        return is_acronym or form not in grammar.pronouns
    if _has_complement(passage, word):
        return False
    return passage.is_content(form) and (bool(grammar.rules) or not _may_be_pronoun(passage, word))


def _has_complement(passage: Passage, word: int) -> bool:
    """As a verb without its subject has: `Llamé al casero`. Some treebanks make that a mention."""
    grammar = passage.grammar
    if grammar.subjects is None or grammar.rules != "romance" or not passage.opens(word):
        return False
    following = passage.near(word, 1)
    following = grammar.contractions.get(following, following).partition(" ")[0]
    is_phrase = following in grammar.determiners or following in grammar.prepositions
    return is_phrase and following not in grammar.pronouns and following not in grammar.of


def _may_be_pronoun(passage: Passage, word: int) -> bool:
    """In a language without rules: by the model's list, or by being a very short word."""
    form, spelt = passage.forms[word], passage.spelt[word]
    if passage.words[word].upos in ("NOUN", "PROPN"):
        return False
    if form.casefold() in passage.model_pronouns:
        return True
    is_small = spelt.islower() or (spelt.istitle() and word not in passage.firsts)
    return is_small and len(form) <= _LONGEST_UNKNOWN_PRONOUN and not passage.grammar.third


def _is_clause(passage: Passage, core: range) -> bool:
    grammar, first = passage.grammar, passage.forms[core.start]
    if passage.spelt[core.start].islower() and (first in grammar.verbs or first in grammar.copulas):
        return first not in grammar.determiners
    small = [word for word in core[1:] if passage.spelt[word].islower()]
    if any(_is_out_of_place(passage, word) for word in small):
        return True
    if any(_is_conjoined_pronoun(passage, word) for word in core[1:]):
        return True
    is_first = not passage.near(core.start, -1)
    is_last = passage.near(core[-1], 1) in (".", "!", "?") and not passage.near(core[-1], 2)
    return is_first and is_last and any(passage.is_content(passage.forms[n]) for n in small)


def _is_out_of_place(passage: Passage, word: int) -> bool:
    """A verb, or the start of a second phrase: `the team won the cup`, `that he left`."""
    form, before, grammar = passage.forms[word], passage.forms[word - 1], passage.grammar
    if form in grammar.verbs:
        return before not in grammar.determiners
    if form not in grammar.determiners:
        return form in grammar.third and before in grammar.demonstratives
    if form in grammar.prepositions or form in grammar.words.get("attributes", ()):
        return False
    follows_word = passage.is_content(before) or before in grammar.demonstratives
    return follows_word and grammar.rules != "declined"


def _is_conjoined_pronoun(passage: Passage, word: int) -> bool:
    """As in `Tom and I`."""
    form, grammar = passage.forms[word], passage.grammar
    is_personal = (
        form in grammar.persons or form in grammar.third
    ) and form not in grammar.determiners
    return is_personal and passage.forms[word - 1] in grammar.conjunctions

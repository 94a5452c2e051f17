"""The names and descriptions in mentions. Pronouns, clauses and quantified phrases are neither."""

import re
from dataclasses import dataclass
from enum import IntEnum

from crac.inference.api.rewriting.capitals import Capital, Capitals
from crac.inference.api.rewriting.cores import find_core
from crac.inference.api.rewriting.passage import Passage, Span
from crac.inference.api.rewriting.spelling import uncapitalised

_NOT_NOUNS = ("VERB", "AUX", "ADV", "PRON", "SCONJ", "CCONJ", "INTJ")
_IN_NAMES = frozenset("& - . , + 's al bin da de del della der di du el la le van von".split())
_LONGEST_UNKNOWN_PRONOUN = 3
_MARKUP = re.compile(r"[\[\]*_`<>|\\\s]")


class Kind(IntEnum):
    """From the best for naming an entity to the worst."""

    NAME = 0
    LIKELY_NAME = 1
    """One with an article, or a word that opens its sentence in a language without articles."""
    DESCRIPTION = 2


@dataclass(frozen=True, slots=True)
class Phrase:
    span: Span
    start: int
    end: int
    words: tuple[str, ...]
    """As they are spelt inside a sentence. The article stands in for a contraction such as `im`."""
    kind: Kind
    capital: Capital
    determiner: str
    preposition: str
    """The one that governs it, inside the mention or before it."""
    nucleus: range
    """The words between the determiner and the first preposition."""
    is_coordinated: bool

    @property
    def is_name(self) -> bool:
        return self.kind < Kind.DESCRIPTION

    @property
    def is_bare_name(self) -> bool:
        return self.is_name and not self.determiner


def find_phrase(passage: Passage, capitals: Capitals, span: Span) -> Phrase | None:
    core = find_core(passage, span)
    if core is None or not _is_noun_phrase(passage, span, core):
        return None
    grammar, forms = passage.grammar, passage.forms
    start, end = core.start - _has_article_outside(passage, core), core.stop
    words, capital = passage.spelt[start:end], capitals.of(start)
    if capital is Capital.PASSING:
        words[0] = uncapitalised(words[0], grammar.language)
    preposition = passage.near(start, -1) if passage.near(start, -1) in grammar.prepositions else ""
    determiner = forms[start] if end - start > 1 and forms[start] in grammar.determiners else ""
    if forms[start] in grammar.contractions and capital is not Capital.OWN:
        preposition, determiner = grammar.contractions[forms[start]].split()
        words[0] = determiner
    first = start + bool(determiner)
    breaks = (n for n in range(first + 1, end) if _is_preposition(passage, n))
    nucleus = range(first, next(breaks, end))
    is_coordinated = any(
        forms[n] in grammar.conjunctions
        and (n in nucleus or passage.near(n, 1) in grammar.determiners)
        for n in range(first + 1, end - 1)
    )
    kind = _kind(passage, capitals, range(first, end), capital, determiner)
    return Phrase(
        span, start, end, tuple(words), kind, capital, determiner, preposition, nucleus, is_coordinated
    )


def _is_preposition(passage: Passage, word: int) -> bool:
    form, grammar = passage.forms[word], passage.grammar
    is_listed = form in grammar.prepositions or form in grammar.contractions
    return is_listed and passage.gap(word) != "" and not passage.spelt[word].istitle()


def _is_noun_phrase(passage: Passage, span: Span, core: range) -> bool:
    grammar, forms = passage.grammar, passage.forms
    first, is_capital = forms[core.start], passage.spelt[core.start][:1].isupper()
    if any(passage.words[n].is_verbatim or _MARKUP.search(passage.spelt[n]) for n in core):
        return False
    if span.head in core and passage.words[span.head].upos in _NOT_NOUNS:
        return False
    if len(core) == 1 and is_capital and not passage.opens(core.start) and len(first) > 1:
        return first not in grammar.pronouns or passage.spelt[core.start] in ("US", "WHO", "Ben")
    if first in grammar.quantifiers or "".join(forms[n] for n in core) in grammar.pronouns:
        return False
    if first not in grammar.determiners and first in grammar.pronouns | grammar.subordinators:
        return False
    if len(core) == 1:
        is_known = not grammar.rules and _may_be_pronoun(passage, core.start)
        is_listed = is_capital and first in grammar.verbs and first in grammar.name_genders
        return is_listed or (passage.is_content(first) and not is_known)
    has_noun = any(passage.is_content(forms[n]) or passage.spelt[n].istitle() for n in core[1:])
    if not has_noun and not passage.is_content(first):
        return False
    return not _is_clause(passage, span, core)


def _may_be_pronoun(passage: Passage, word: int) -> bool:
    """In a language without lists: by the model's list, or by being a very short small word."""
    form, spelt = passage.forms[word], passage.spelt[word]
    if passage.words[word].upos in ("NOUN", "PROPN"):
        return False
    is_short = len(form) <= _LONGEST_UNKNOWN_PRONOUN and form != form.upper()
    is_small = spelt.islower() or (spelt.istitle() and word not in passage.firsts)
    return form.casefold() in passage.model_pronouns or (is_short and is_small and not passage.grammar.third)


def _is_clause(passage: Passage, span: Span, core: range) -> bool:
    grammar, forms = passage.grammar, passage.forms
    small = [n for n in core[1:] if passage.spelt[n].islower()]
    if passage.spelt[core.start].islower() and forms[core.start] in grammar.verbs | grammar.copulas:
        return forms[core.start] not in grammar.determiners
    for word in core[1:]:
        form, before = forms[word], forms[word - 1]
        if word not in small and form not in grammar.persons:
            continue
        if form in grammar.verbs and before not in grammar.determiners:
            return True
        if form in grammar.persons | grammar.third and form not in grammar.determiners:
            if before in grammar.conjunctions or (word == core.start + 1 and before in grammar.determiners):
                return True
        is_object = form in grammar.determiners and form not in grammar.prepositions
        is_attribute = form in grammar.words.get("attributes", ())
        follows_word = passage.is_content(before) or before in grammar.demonstratives
        if is_object and follows_word and not is_attribute and grammar.rules != "declined":
            return True
    fills_sentence = passage.opens(core.start) and passage.near(core[-1], 1) in (".", "!", "?")
    is_alone = fills_sentence and not passage.near(core.start, -1) and not passage.near(core[-1], 2)
    return is_alone and any(passage.is_content(forms[n]) for n in small)


def _has_article_outside(passage: Passage, core: range) -> bool:
    """As in `im [Garten]`, but not in `the [Obama] years`."""
    grammar, start = passage.grammar, core.start
    before, after = passage.near(start, -1), passage.near(core[-1], 1)
    if passage.forms[start] in grammar.determiners or start in passage.ends.get(start - 1, ()):
        return False
    is_article = before in grammar.articles or before in grammar.indefinites
    if not (is_article or before in grammar.contractions):
        return False
    if not passage.spelt[start][0].isupper():
        return True
    is_relative = grammar.rules == "german" and passage.near(start, -2) == ","
    is_modifier = passage.is_content(after) and (
        grammar.rules == "english" or passage.spelt[core.stop][0].isupper()
    )
    return not (is_relative or is_modifier or before in grammar.prepositions)


def _kind(passage: Passage, capitals: Capitals, rest: range, capital: Capital, determiner: str) -> Kind:
    """`rest` is what follows the determiner."""
    grammar, spelt, forms = passage.grammar, passage.spelt, passage.forms
    links = _IN_NAMES | grammar.conjunctions | grammar.of | grammar.particles | grammar.articles
    is_capitalised = [spelt[n] != spelt[n].lower() or passage.words[n].upos == "PROPN" for n in rest]
    if not determiner and len(rest) == 1 and not passage.near(rest.start, -1):
        # A writer who opens a sentence without a capital gives none to names either.
        if spelt[rest.start].islower() and not capitals.is_listed(rest.start):
            return Kind.LIKELY_NAME
    is_name = any(is_capitalised) and all(
        has_capital or forms[n] in links or forms[n][:1].isdigit()
        for n, has_capital in zip(rest, is_capitalised, strict=True)
    )
    if not is_name or (not is_capitalised[0] and forms[rest.start] not in grammar.particles):
        return Kind.DESCRIPTION
    if determiner:
        is_definite = determiner in grammar.articles and grammar.rules != "german"
        is_title = len(rest) == 1 and forms[rest.start] in grammar.noun_genders
        return Kind.LIKELY_NAME if is_definite and not is_title else Kind.DESCRIPTION
    if grammar.rules == "german" and len(rest) == 1 and capitals.is_common(rest.start):
        return Kind.DESCRIPTION
    if capital is Capital.PASSING:
        return Kind.DESCRIPTION
    return Kind.LIKELY_NAME if capital is Capital.UNKNOWN and not grammar.articles else Kind.NAME

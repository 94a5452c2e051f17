"""An entity's mentions, and the phrases that can stand for it, the best first."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field

from crac.inference.api.rewriting.languages.rules import Rules
from crac.inference.api.rewriting.passage import Passage, Span
from crac.inference.api.rewriting.phrases import Kind, Phrase
from crac.inference.api.rewriting.ranking import ranked

_TRIED = 8
_FARTHEST_COPULA = 4


@dataclass(eq=False)
class Referent:
    spans: list[Span] = field(default_factory=list)
    found: dict[Span, Phrase] = field(default_factory=dict)
    """The phrase of each mention that has one."""
    defining: set[Span] = field(default_factory=set)
    """Predicates and appositions, which say what the referent is and do not refer to it."""
    phrases: list[Phrase] = field(default_factory=list)
    """The usable ones, the best first."""
    in_order: list[Phrase] = field(default_factory=list)

    def candidates(self, word: int) -> Iterator[Phrase]:
        """A few phrases for a pronoun here: the best, and then the nearest before it."""
        before = bisect_left(self.in_order, word, key=lambda phrase: phrase.start)
        for phrase in self.phrases[:_TRIED] + self.in_order[max(before - _TRIED, 0) : before][::-1]:
            is_around = phrase.span.start <= word < phrase.span.end
            if not is_around and (phrase.is_name or phrase.start < word):
                yield phrase


def find_referents(rules: Rules, spans: list[Span]) -> list[Referent]:
    """One for the entity, or one for each of its names if they have no word in common.

    Such names are often two people whom the model has confused. The mentions that follow a name go
    with that name, so that a pronoun is never given a name from further back than another.
    """
    passage, referents = rules.passage, [Referent()]
    referent, named = referents[0], dict[str, Referent]()
    for number, span in enumerate(spans):
        phrase = rules.phrase(span)
        is_defining = _is_defining(passage, span, spans[number - 1] if number else None)
        if phrase and phrase.is_name:
            is_defining |= passage.near(phrase.start, -1) in passage.grammar.naming
        if phrase and phrase.kind is Kind.NAME:
            stems = _stems(passage, phrase)
            known = next((named[stem] for stem in stems if stem in named), None)
            if known is None and named and not is_defining:
                referents.append(known := Referent())
            referent = known or referent
            named |= {stem: referent for stem in stems if stem not in named}
        referent.spans.append(span)
        if is_defining:
            referent.defining.add(span)
        if phrase:
            referent.found[span] = phrase
    for referent in referents:
        referent.in_order = _usable(rules, referent)
        referent.phrases = ranked(rules, referent.in_order)
    return referents


def _usable(rules: Rules, referent: Referent) -> list[Phrase]:
    grammar, forms, phrases = rules.grammar, rules.passage.forms, referent.found.values()
    definite = (phrase for phrase in phrases if phrase.determiner in grammar.articles)
    nouns = {tuple(forms[phrase.start + 1 : phrase.end]) for phrase in definite}

    def is_usable(phrase: Phrase) -> bool:
        if tuple(forms[phrase.start : phrase.end]) in nouns:
            return False  # A heading has `Zebra` for what the text calls `the zebra`.
        if phrase.span in referent.defining:
            return rules.is_surely_name(phrase)
        # An indefinite phrase brings its referent in. Later on, it can only describe it.
        return phrase.determiner not in grammar.indefinites or phrase.span is referent.spans[0]

    return list(filter(is_usable, phrases))


def _stems(passage: Passage, phrase: Phrase) -> list[str]:
    forms = [form for form in passage.forms[phrase.start : phrase.end] if passage.is_content(form)]
    return [form[:3] for form in forms if form not in passage.grammar.noun_genders]


def _is_defining(passage: Passage, span: Span, previous: Span | None) -> bool:
    if span.start == span.end:
        return False
    return _follows_copula(passage, span.start) or (
        previous is not None and is_attached(passage, previous, span)
    )


def is_attached(passage: Passage, first: Span, second: Span) -> bool:
    """Whether the second mention lies in the first, or is its apposition or its predicate."""
    if second.start < first.end:
        return True
    if second.start - first.end > _FARTHEST_COPULA or first.start == first.end:
        return False
    grammar, between = passage.grammar, passage.forms[first.end : second.start]
    if passage.sentences[first.head] is not passage.sentences[second.head]:
        return False
    return all(
        not form[:1].isalnum() or form in grammar.copulas or form in grammar.adverbs
        for form in between
    )


def _follows_copula(passage: Passage, word: int) -> bool:
    """Adverbs may stand between, and so may the subject, as in `Was it the dog?`."""
    grammar, back, has_subject = passage.grammar, 1, False
    while (form := passage.near(word, -back)) not in grammar.copulas:
        is_subject = form in grammar.pronouns and form not in grammar.adverbs
        if back == _FARTHEST_COPULA or not (is_subject or form in grammar.adverbs):
            return False
        back, has_subject = back + 1, has_subject or is_subject
    first = passage.forms[word]
    if first in grammar.prepositions and first not in grammar.determiners:
        return False
    if any(passage.near(word, step - back) in grammar.existentials for step in (-2, -1, 1)):
        return False
    # In `Is the dog here?` and `Gestern war der Arzt da`, the subject follows the copula.
    before = passage.near(word, -back - 1)
    is_inverted = not before or (before in grammar.adverbs and not passage.near(word, -back - 2))
    may_have_zero = grammar.subjects is not None
    return has_subject or may_have_zero or not is_inverted or first in grammar.indefinites

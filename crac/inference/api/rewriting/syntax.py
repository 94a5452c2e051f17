"""Constructions of every language in which a pronoun has to stay."""

from itertools import takewhile

from crac.inference.api.rewriting.passage import Passage, Span
from crac.inference.api.rewriting.phrases import Phrase
from crac.inference.api.rewriting.referents import Referent, is_attached

_FARTHEST_COPULA, _LONGEST_PREDICATE, _LONGEST_CLAUSE, _FARTHEST_NAME = 3, 9, 8, 20


def is_tied(passage: Passage, referent: Referent, first: Span, second: Span) -> list[Span]:
    """Those of two successive mentions that may not be spelt out, because of the other."""
    is_near = second.start - first.end <= _LONGEST_CLAUSE
    if not is_near or passage.sentences[first.head] is not passage.sentences[second.head]:
        return []
    tied, phrase = [], referent.found.get(second)
    if phrase and second.start >= first.end:
        # `He is Tom` and `He is nice, my brother`.
        is_last = passage.near(second.end - 1, 1) in ("", ".", "!", "?")
        is_afterthought = is_last and passage.near(second.start, -1) == ","
        if is_afterthought or (phrase.is_name and second in referent.defining):
            tied.append(first)
    if second.start < first.end or _is_doubled(passage, first, second):
        tied.append(second)
    return tied


def _is_doubled(passage: Passage, first: Span, second: Span) -> bool:
    """As in `My brother, he is nice`, `Jan zijn fiets` and `la niña que ∅ canta`."""
    grammar, between = passage.grammar, passage.forms[first.end : second.head]
    if first.start == first.end:
        return False
    if second.start == second.end:
        is_relative = passage.forms[first.start] in grammar.subordinators
        is_close = is_relative or not any(map(passage.is_content, between))
        return is_close and grammar.conjunctions.isdisjoint(between)
    before = passage.near(first.start, -1)
    is_topic = not before[:1].isalnum() or before in grammar.conjunctions
    has_comma = not all(form[:1].isalnum() for form in between)
    return is_attached(passage, first, second) and (is_topic or not has_comma)


def is_reflexive(passage: Passage, first: Span, second: Span) -> bool:
    """As in `Tom took it with him`."""
    if passage.near(second.head, -1) not in passage.grammar.words.get("local", ()):
        return False
    if not 0 <= second.start - first.end <= _LONGEST_CLAUSE:
        return False
    is_object = not passage.is_content(passage.near(second.head, 1))
    return is_object and not any(map(passage.opens_clause, range(first.end + 1, second.start)))


def can_stand(passage: Passage, phrase: Phrase, word: int) -> bool:
    grammar, before = passage.grammar, passage.near(word, -1)
    if _is_contracted(passage, word) and _is_named_before(passage, phrase, word):
        return False  # Undoing a contraction is not worth it where the sentence has the name.
    is_topic = before == "," and not passage.near(word, -2 - len(phrase.words))
    if is_topic and passage.near(word, -2) == passage.forms[phrase.end - 1]:
        return False  # `Anne, elle rit`, be the name linked or not.
    # One of `Tom and Ann` or of `dogs` is not `one of them`.
    amounts = (grammar.quantifiers, grammar.numerals)
    is_partitive = before in grammar.of and any(passage.near(word, -2) in own for own in amounts)
    if is_partitive and grammar.articles and (phrase.is_coordinated or not phrase.determiner):
        return False
    return not _is_own_predicate(passage, phrase, word)


def _is_contracted(passage: Passage, word: int) -> bool:
    before, after = passage.near(word, -1), passage.near(word, 1)
    return before[1:].endswith("'") or after[:-1].startswith("'")


def _is_named_before(passage: Passage, phrase: Phrase, word: int) -> bool:
    """By the phrase, or by the same pronoun, which that will replace."""
    forms = (passage.forms[phrase.end - 1], passage.forms[word])
    return any(passage.near(word, -back) in forms for back in range(1, _FARTHEST_NAME))


def _is_own_predicate(passage: Passage, phrase: Phrase, word: int) -> bool:
    """Whether it would give `the doctor is a doctor`, be the predicate linked or not."""
    grammar = passage.grammar
    following = [passage.near(word, step) for step in range(1, _LONGEST_PREDICATE)]
    clause = takewhile(lambda f: f not in (",", ";") and f not in grammar.subordinators, following)
    around = [passage.near(word, -1), *following[:_FARTHEST_COPULA]]
    has_copula = not grammar.copulas.isdisjoint(around) or following[0] in ("—", "–")
    head = phrase.span.head if phrase.span.head in phrase.nucleus else phrase.nucleus[-1]
    return passage.forms[head] in (clause if has_copula else following[:1])

"""Constructions of every language in which a pronoun has to stay."""

from crac.inference.api.rewriting.passage import Passage, Span
from crac.inference.api.rewriting.phrases import Phrase
from crac.inference.api.rewriting.referents import Referent, is_attached

_FARTHEST_COPULA, _LONGEST_PREDICATE, _LONGEST_CLAUSE = 3, 9, 8


def is_tied(passage: Passage, referent: Referent, first: Span, second: Span) -> list[Span]:
    """Those of two successive mentions that may not be spelt out, because of the other."""
    if passage.sentences[first.head] is not passage.sentences[second.head]:
        return []
    if second.start - first.end > _LONGEST_CLAUSE:
        return []
    tied, phrase = [], referent.found.get(second)
    if phrase and second.start >= first.end:
        # `He is Tom` and `He is nice, my brother`.
        is_afterthought = passage.near(second.start, -1) == "," and passage.near(second.end - 1, 1) in ("", ".", "!", "?")
        if is_afterthought or (phrase.is_name and (second in referent.defining)):
            tied.append(first)
    if _is_doubled(passage, first, second) or _is_reflexive(passage, first, second):
        tied.append(second)
    return tied


def _is_doubled(passage: Passage, first: Span, second: Span) -> bool:
    """As in `My brother, he is nice`, `Jan zijn fiets` and `la casa que ∅ tiene`."""
    if second.start < first.end:
        return True
    grammar = passage.grammar
    if second.start == second.end:
        between = passage.forms[first.end : second.head]
        is_relative = first.start < first.end and passage.forms[first.start] in grammar.subordinators
        return first.start < first.end and (is_relative or not any(map(passage.is_content, between))) and not grammar.conjunctions.intersection(between)
    if not is_attached(passage, first, second):
        return False
    before = passage.near(first.start, -1)
    is_topic = not before[:1].isalnum() or before in grammar.conjunctions
    between = passage.forms[first.end : second.start]
    return is_topic or not any(not form[:1].isalnum() for form in between)


def _is_reflexive(passage: Passage, first: Span, second: Span) -> bool:
    """As in `Tom took it with him`."""
    grammar = passage.grammar
    if second.start == second.end or first.start == first.end or passage.opens_mention(second.start, second.end):
        return False
    if passage.near(second.start, -1) not in grammar.words.get("local", ()):
        return False
    is_object = not passage.is_content(passage.near(second.end - 1, 1))
    return is_object and not any(passage.opens_clause(n) for n in range(first.end + 1, second.start))


def can_stand(passage: Passage, phrase: Phrase, word: int) -> bool:
    grammar = passage.grammar
    before, after = passage.near(word, -1), passage.near(word, 1)
    # Undoing a contraction is not worth it where the sentence has the name already.
    is_contracted = (before.endswith("'") and len(before) > 1) or (after.startswith("'") and len(after) > 1)
    if is_contracted and not passage.gap(word + after.startswith("'")):
        if any(passage.near(word, -n) == passage.forms[phrase.end - 1] for n in range(1, 20)):
            return False
        if passage.spelt[word].islower() and any(passage.near(word, -n) == passage.forms[word] and word - n + 1 in passage.ends.get(word - n, ()) for n in range(1, 20)):
            return False
    # One of `Tom and Ann` or of `dogs` is not `one of them`.
    is_partitive = before in grammar.of and passage.near(word, -2) in grammar.quantifiers | grammar.numerals
    if is_partitive and grammar.articles and (phrase.is_coordinated or not phrase.determiner):
        return False
    return not _is_own_predicate(passage, phrase, word)


def _is_own_predicate(passage: Passage, phrase: Phrase, word: int) -> bool:
    """Whether it would give `the doctor is a doctor`, be the predicate linked or not."""
    following = [passage.near(word, step) for step in range(1, _LONGEST_PREDICATE)]
    clause = next((n for n, form in enumerate(following) if form in (",", ";", "", *passage.grammar.subordinators)), len(following))
    around = [passage.near(word, -1), *following[:_FARTHEST_COPULA]]
    has_copula = any(form in passage.grammar.copulas for form in around) or following[0] in ("—", "–")
    head = phrase.span.head if phrase.span.head in phrase.nucleus else phrase.nucleus[-1]
    return (has_copula and passage.forms[head] in following[:clause]) or passage.forms[head] == following[0]

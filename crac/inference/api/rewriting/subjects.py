"""Where in its clause a dropped subject can be spelt out, judged from the words alone."""

import re
from typing import NamedTuple

from crac.corpus.pronouns import WordOrder
from crac.inference.api.rewriting.capitals import Capital
from crac.inference.api.rewriting.edits import Edit
from crac.inference.api.rewriting.languages.rules import Rules, Slot, parse_slot
from crac.inference.api.rewriting.passage import Passage, Span
from crac.inference.api.rewriting.patterns import context, matches
from crac.inference.api.rewriting.spelling import capitalised, uncapitalised

_FARTHEST_AUXILIARY, _LONGEST_CLAUSE = 4, 8


class Gap(NamedTuple):
    word: int
    """The subject goes before this word, or after it."""
    is_after: bool
    slot: Slot
    verb: int


def is_predicted(passage: Passage, zero: Span) -> bool:
    """An empty node of the input has an ID."""
    node = passage.document.words[zero.mention.head]
    return node.is_empty and not node.id


def find_gap(passage: Passage, zero: Span) -> Gap | None:
    """None for another zero than a subject, and for a verb that a name cannot be the subject of."""
    order, verb = passage.grammar.subjects, zero.head
    relations = (relation for _, relation in passage.document.words[zero.mention.head].deps)
    if (
        order is None
        or not is_predicted(passage, zero)
        or not any(r.startswith("nsubj") for r in relations)
    ):
        return None
    finite = _finite(passage, order, verb)
    if not is_third_person(passage, zero):
        return None
    form = passage.forms[finite][-30:]
    genders = next((own for shape, own in order.verbs.items() if re.fullmatch(shape, form)), None)
    if genders is None:
        return None
    slot, last = parse_slot(genders + " nom"), finite
    while last - finite < _FARTHEST_AUXILIARY and passage.near(last, 1) in order.enclitics:
        last += 1
    first = _first(passage, order, finite)
    if first is None or matches(passage.grammar.language, order.stays, context(passage, first)):
        return None
    if _follows_subject(passage, first):
        return None
    # After what was said, the speaker follows the verb: `«Sí», dijo Ana.`
    follows_speech = passage.near(first, -1) == "," and not passage.near(verb, 1)[:1].isalnum()
    if follows_speech and not order.opens_clause and first == finite == verb:
        return Gap(verb, True, slot, verb)
    return Gap(last, True, slot, verb) if last > finite else Gap(first, False, slot, verb)


def is_third_person(passage: Passage, zero: Span) -> bool:
    """Whether nothing about its verb shows the first or the second."""
    order, verb = passage.grammar.subjects, zero.head
    if passage.feature(verb, "Person") in ("1", "2"):
        return False
    if order is None:
        return True
    finite = _finite(passage, order, verb)
    forms = [passage.forms[finite][-30:]]
    if order.enclitics:
        forms += [
            form
            for step in (-2, -1, 1)
            if (form := passage.near(finite, step)) in passage.grammar.verbs
        ]
    return not any(re.fullmatch(order.others, form) for form in forms)


def shares_subject(passage: Passage, gap: Gap, previous: Span) -> bool:
    """As the second verb of `Ana llegó y cenó` does, where the name would come twice."""
    before = passage.near(gap.word, -1)
    is_joined = before in passage.grammar.conjunctions or (before == "," and not gap.is_after)
    return is_joined and passage.sentences[previous.head] is passage.sentences[gap.verb]


def _follows_subject(passage: Passage, word: int) -> bool:
    """Whether a mention fills its clause up to it, which shows that the zero is none."""
    for start in range(word - 1, max(word - _LONGEST_CLAUSE, passage.bounds(word).start - 1), -1):
        if passage.opens_clause(start):
            is_governed = passage.forms[start] in passage.grammar.prepositions
            return word in passage.ends.get(start, ()) and not is_governed
    return False


def _finite(passage: Passage, order: WordOrder, verb: int) -> int:
    finite = verb
    for back in range(1, _FARTHEST_AUXILIARY + 1):
        if passage.opens_clause(verb - back + 1):
            break
        if passage.forms[verb - back] in order.auxiliaries:
            finite = verb - back
    return finite


def _first(passage: Passage, order: WordOrder, finite: int) -> int | None:
    """The word that the subject goes before."""
    for first in range(finite, finite - _LONGEST_CLAUSE, -1):
        goes_on = (
            not passage.opens_clause(first)
            if order.opens_clause
            else passage.near(first, -1) in order.proclitics
        )
        if not goes_on:
            return first
    return None


def subject_edit(rules: Rules, gap: Gap, text: str) -> Edit | None:
    passage, language, order = rules.passage, rules.grammar.language, rules.grammar.subjects
    start, end = passage.offsets[gap.word]
    if passage.words[gap.word].is_verbatim:
        return None
    if gap.is_after:
        return Edit(end, end, " " + text)
    word = passage.text[start:end]
    if word[0].isupper() and passage.opens(gap.word):
        text, capital = capitalised(text, language), rules.capitals.of(gap.word)
        is_small = gap.word == gap.verb or not passage.is_content(passage.forms[gap.word])
        if is_small or capital is Capital.PASSING or not (order and order.opens_clause):
            word = uncapitalised(word, language)
        elif capital is Capital.UNKNOWN and not passage.near(gap.word, 1).startswith("'"):
            return None
    elif not passage.gap(gap.word) and passage.near(gap.word, -1)[-1:] in ("'", "-"):
        return None
    return Edit(start, end, f"{text} {word}")

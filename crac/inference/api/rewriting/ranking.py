"""Which of an entity's phrases names it best."""

from crac.inference.api.rewriting.languages.rules import Rules
from crac.inference.api.rewriting.phrases import Kind, Phrase

_LONGEST_FULL_NAME, _LONGEST_ACRONYM = 3, 5


def ranked(rules: Rules, phrases: list[Phrase]) -> list[Phrase]:
    """Names before descriptions, nominatives before other cases, and then the earliest first."""
    distinct: dict[tuple[str, ...], Phrase] = {}
    for phrase in phrases:
        distinct.setdefault(phrase.words, phrase)
    if len(distinct) < 2:
        return list(distinct.values())

    def rank(phrase: Phrase) -> tuple[bool, ...]:
        is_shouted = any(len(w) > _LONGEST_ACRONYM and w.isupper() for w in phrase.words)
        is_unsure = phrase.kind is not Kind.NAME
        return not phrase.is_name, rules.is_oblique(phrase), is_shouted, is_unsure

    first, *others = sorted(distinct.values(), key=rank)
    better = (p for p in others if rank(p)[:-1] == rank(first)[:-1] and _is_better(rules, p, first))
    best = next(better, first)
    return [best, *(phrase for phrase in (first, *others) if phrase is not best)]


def _is_better(rules: Rules, name: Phrase, first: Phrase) -> bool:
    """`Tim Cook` is better than a headline's `Cook`, or its `Tired Cook`."""
    if name.kind is not Kind.NAME or name.is_coordinated or not first.is_bare_name:
        return False
    if not 1 < len(name.words) <= _LONGEST_FULL_NAME or first.words[-1] not in name.words:
        return False
    passage = rules.passage
    may_be_adjective = passage.opens(first.start) and not rules.capitals.is_proper(first.start)
    is_titled = passage.forms[name.start] in rules.grammar.noun_genders
    is_sure = not passage.opens(name.start) and first.words[0] not in name.words
    return not is_titled and (len(first.words) == 1 or (may_be_adjective and is_sure))

"""Descriptions and short names that an entity's full name can take the place of."""

from collections.abc import Iterator
from itertools import pairwise

from crac.inference.api.rewriting.edits import Edit
from crac.inference.api.rewriting.languages.rules import Rules
from crac.inference.api.rewriting.passage import Passage
from crac.inference.api.rewriting.phrases import Kind, Phrase
from crac.inference.api.rewriting.referents import Referent, is_attached
from crac.inference.api.rewriting.spelling import fold

_LONGEST_DESCRIPTION = 4


def find_descriptions(passage: Passage, referent: Referent) -> Iterator[Phrase]:
    """Those that follow the name, and neither define the referent nor stand beside what does."""
    names = [phrase for phrase in referent.in_order if is_named(passage, phrase)]
    introducing = {a for a, b in pairwise(referent.spans) if is_attached(passage, a, b)}
    for phrase in referent.in_order:
        is_defining = phrase.span in referent.defining or phrase.span in introducing
        is_later = bool(names) and names[0].end <= phrase.start
        is_definite = phrase.determiner not in passage.grammar.indefinites
        if is_later and is_definite and not is_defining and not _is_part_of_name(passage, phrase):
            yield phrase


def is_named(passage: Passage, phrase: Phrase) -> bool:
    """In a script without capitals, any phrase may be a name."""
    text = "".join(phrase.words)
    return phrase.is_name or (text.lower() == text.upper() and not passage.grammar.rules)


def adds_to(passage: Passage, name: Phrase, phrase: Phrase) -> bool:
    """Whether the name says more than the phrase, in whatever case the two are."""
    size = 3 if passage.grammar.rules == "declined" else None
    own, other = (
        {fold(w)[:size] for w in p.words if passage.is_content(fold(w))} for p in (name, phrase)
    )
    return not own <= other and (phrase.is_name or name.is_name or not own & other)


def description_edits(rules: Rules, referent: Referent) -> Iterator[Edit | None]:
    passage = rules.passage
    for phrase in find_descriptions(passage, referent):
        names = [
            p for p in referent.candidates(phrase.start) if p.is_name and p.start < phrase.start
        ]
        if phrase.is_bare_name and any(set(phrase.words) <= set(name.words) for name in names):
            yield _full_name(rules, phrase, names)
        elif _is_plain_description(passage, phrase):
            yield _name(rules, phrase, names)


def _is_part_of_name(passage: Passage, phrase: Phrase) -> bool:
    """As in `Mr. [Cook]`, `[Cook] Islands` and `[Cook]-led`."""
    for word, step in ((phrase.start, -1), (phrase.end - 1, 1)):
        form = passage.near(word, step)
        if form in ("-", "/") and not passage.gap(max(word, word + step)):
            return True
        if phrase.is_name and passage.is_capitalised(word, step):
            is_title = form in passage.grammar.noun_genders
            if step < 0 and (is_title or not passage.opens(word - 1)):
                return True
            if step > 0 and passage.grammar.rules != "german":
                return True
    return False


def _full_name(rules: Rules, short: Phrase, names: list[Phrase]) -> Edit | None:
    """The short name's words are among the full one's, so the two have the same case."""
    passage, last = rules.passage, short.end - 1
    name = next((name for name in names if set(short.words) <= set(name.words)), None)
    if (
        name is None
        or not name.is_bare_name
        or name.is_coordinated
        or len(name.words) == len(short.words)
    ):
        return None
    if passage.near(short.start, -1) in passage.grammar.determiners - passage.grammar.subordinators:
        return None
    ending = passage.spelt[last].removeprefix(short.words[-1])
    has_suffix = ending or passage.near(last, 1).startswith("'")
    if has_suffix and name.words[-1] != short.words[-1] and passage.grammar.rules != "english":
        return None
    if name.words[0] in ("Herr", "Herrn"):
        return None  # The title shows a case, and the name does not.
    return rules.place(short.start, short.end, rules.spell(name, name.words) + ending)


def _is_plain_description(passage: Passage, phrase: Phrase) -> bool:
    """A definite one, with nothing that the name would lose or leave stranded."""
    grammar, span = passage.grammar, phrase.span
    is_whole = all(form.startswith("'") for form in passage.forms[phrase.end : span.end])
    is_short = len(phrase.words) <= _LONGEST_DESCRIPTION and phrase.nucleus.stop == phrase.end
    if not is_whole or not is_short or phrase.is_name or phrase.is_coordinated:
        return False
    if grammar.rules != "german" and any(map(passage.is_capitalised, phrase.nucleus[1:])):
        return False  # It has a name of its own, as `my friend Tom` has.
    after = passage.near(phrase.end - 1, 1)
    is_complete = after.startswith("'") or after in grammar.conjunctions
    if passage.opens_mention(phrase.start, span.end) and not is_complete:
        return False
    has_lost_ending = fold(phrase.words[-1]) != passage.forms[phrase.end - 1]
    if has_lost_ending or after in grammar.of or after in grammar.words.get("relatives", ()):
        return False
    if phrase.determiner:
        return phrase.determiner in grammar.articles or phrase.determiner in grammar.demonstratives
    return not grammar.articles or grammar.rules == "norwegian"


def _name(rules: Rules, description: Phrase, names: list[Phrase]) -> Edit | None:
    slots = rules.slots(description)
    for name in names:
        if name.kind is Kind.LIKELY_NAME and not name.determiner and len(names) > 1:
            continue
        fitted = [rules.fit(name, slot) for slot in slots]
        words = fitted[0] if fitted and all(fitted) else None
        if words and set(map(fold, words)).isdisjoint(map(fold, description.words[-1:])):
            text = rules.spell(name, words)
            is_stranded = rules.passage.near(description.end - 1, 1) == "'" and text[-1] != "s"
            return None if is_stranded else rules.place(description.start, description.end, text)
    return None

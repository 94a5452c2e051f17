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
        span = phrase.span
        if names and names[0].end <= phrase.start and span not in referent.defining and span not in introducing:
            if phrase.determiner not in passage.grammar.indefinites and not _is_part_of_name(passage, phrase):
                yield phrase


def is_named(passage: Passage, phrase: Phrase) -> bool:
    """In a script without capitals, any phrase may be a name."""
    text = "".join(phrase.words)
    return phrase.is_name or (text.lower() == text.upper() and not passage.grammar.rules)


def adds_to(passage: Passage, name: Phrase, phrase: Phrase) -> bool:
    """Whether the name says more than the phrase, in whatever case the two are."""
    size = 3 if passage.grammar.rules == "declined" else None
    own, other = ({fold(w)[:size] for w in p.words if passage.is_content(fold(w))} for p in (name, phrase))
    return not own <= other and (phrase.is_name or name.is_name or not own & other)


def description_edits(rules: Rules, referent: Referent) -> Iterator[Edit | None]:
    passage = rules.passage
    for phrase in find_descriptions(passage, referent):
        names = [p for p in referent.candidates(phrase.start) if p.is_name and p.start < phrase.start]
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
        if phrase.is_name and passage.is_content(form) and passage.spelt[word + step][0].isupper():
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
    if name is None or not name.is_bare_name or name.is_coordinated or len(name.words) == len(short.words):
        return None
    if passage.near(short.start, -1) in passage.grammar.determiners - passage.grammar.subordinators:
        return None
    ending = passage.spelt[last].removeprefix(short.words[-1])
    has_suffix = ending or passage.near(last, 1).startswith("'")
    if has_suffix and name.words[-1] != short.words[-1] and passage.grammar.rules != "english":
        return None
    words = [word for word in name.words]
    if "Herrn" in words or "Herr" in words:
        return None
    return rules.place(short.start, short.end, rules.spell(name, words) + ending)


def _is_plain_description(passage: Passage, phrase: Phrase) -> bool:
    """A definite one, with nothing that the name would lose or leave stranded."""
    grammar, span = passage.grammar, phrase.span
    is_whole = all(form.startswith("'") for form in passage.forms[phrase.end : span.end])
    is_short = len(phrase.words) <= _LONGEST_DESCRIPTION and phrase.nucleus.stop == phrase.end
    if not is_whole or not is_short or phrase.is_name or phrase.is_coordinated:
        return False
    if grammar.rules != "german" and any(word[0].isupper() for word in phrase.words[1:]) and len(phrase.nucleus) > 1:
        return False
    after = passage.near(phrase.end - 1, 1)
    if passage.opens_mention(phrase.start, span.end) and not (after.startswith("'") or after in grammar.conjunctions):
        return False
    if after in grammar.of or after in grammar.words.get("relatives", ()) or phrase.words[-1] != passage.spelt[phrase.end - 1] and len(phrase.words) > 1:
        return False
    if phrase.words[-1].lower() != passage.spelt[phrase.end - 1].lower():
        return False
    is_definite = phrase.determiner in grammar.articles or phrase.determiner in grammar.demonstratives
    return is_definite or (not phrase.determiner and grammar.rules in ("declined", "norwegian") and not grammar.language == "hu")


def _name(rules: Rules, description: Phrase, names: list[Phrase]) -> Edit | None:
    slots = rules.slots(description)
    for name in names:
        if name.kind is Kind.LIKELY_NAME and not name.determiner and len(names) > 1:
            continue
        fitted = [rules.fit(name, slot) for slot in slots]
        words = fitted[0] if fitted else None
        if words and all(fitted) and not {fold(w) for w in name.words} & {fold(w) for w in description.words[1:]}:
            text = rules.spell(name, words)
            if rules.passage.near(description.end - 1, 1) == "'" and not text.endswith("s"):
                return None
            return rules.place(description.start, description.end, text)
    return None

"""The name or description in a mention, which can be copied to another place."""

from dataclasses import dataclass
from enum import IntEnum

from crac.inference.api.rewriting.capitals import Capital, Capitals
from crac.inference.api.rewriting.cores import find_core
from crac.inference.api.rewriting.noun_phrases import is_noun_phrase
from crac.inference.api.rewriting.passage import Passage, Span
from crac.inference.api.rewriting.spelling import uncapitalised

_PARTICLES = "& - . , + 's al bin da de del della der di du el la le van von"
_IN_NAMES = frozenset(_PARTICLES.split())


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
    if core is None or not is_noun_phrase(passage, span, core):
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
        span,
        start,
        end,
        tuple(words),
        kind,
        capital,
        determiner,
        preposition,
        nucleus,
        is_coordinated,
    )


def _is_preposition(passage: Passage, word: int) -> bool:
    form, grammar = passage.forms[word], passage.grammar
    is_listed = form in grammar.prepositions or form in grammar.contractions
    return is_listed and passage.gap(word) != "" and not passage.spelt[word].istitle()


def _has_article_outside(passage: Passage, core: range) -> bool:
    """As in `im [Garten]`, but not in `the [Obama] years`."""
    grammar, start = passage.grammar, core.start
    before, after = passage.near(start, -1), passage.near(core[-1], 1)
    if passage.forms[start] in grammar.determiners or passage.is_mention(start - 1):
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


def _kind(
    passage: Passage, capitals: Capitals, rest: range, capital: Capital, determiner: str
) -> Kind:
    """`rest` is what follows the determiner."""
    grammar, spelt, forms = passage.grammar, passage.spelt, passage.forms
    links = _IN_NAMES | grammar.conjunctions | grammar.of | grammar.particles | grammar.articles
    is_capitalised = [
        spelt[n] != spelt[n].lower() or passage.words[n].upos == "PROPN" for n in rest
    ]
    # A writer who opens a sentence without a capital gives none to names either.
    is_first = not determiner and len(rest) == 1 and not passage.near(rest.start, -1)
    if is_first and spelt[rest.start].islower() and not capitals.is_listed(rest.start):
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

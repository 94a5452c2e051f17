"""Which mentions are pronouns, and what may stand in the place of each."""

from crac.corpus.persons import PERSONS
from crac.inference.api.rewriting.cores import MAX_WORDS, core_start
from crac.inference.api.rewriting.languages.rules import Slot, parse_slot
from crac.inference.api.rewriting.passage import Passage, Span
from crac.inference.api.rewriting.patterns import compiled, context, matches
from crac.inference.api.rewriting.spelling import QUOTES, SINGLE_QUOTES

_JOINTS = ("-", "/", "_", "@", "‑", "\\", "=")


def pronoun_of(passage: Passage, span: Span) -> int | None:
    """Its one word, apart from a preposition and a contracted verb."""
    if not 0 < span.end - span.start <= MAX_WORDS:
        return None
    word = core_start(passage, span)
    is_alone = all(form.startswith("'") for form in passage.forms[word + 1 : span.end])
    return word if is_alone and not passage.words[word].is_verbatim else None


def is_polite(passage: Passage, word: int) -> bool:
    """As German `Sie` and Italian `Lei` are inside a sentence."""
    is_listed = passage.spelt[word] in PERSONS.get(passage.grammar.language, ())
    return is_listed and passage.spelt[word].istitle() and not passage.opens(word)


def refers(passage: Passage, word: int, around: str) -> bool:
    """Whether a third-person pronoun is no dummy, no acronym, and not quoted as a word."""
    spelt, grammar = passage.spelt[word], passage.grammar
    if len(spelt) > 1 and spelt.isupper() and not is_shouted(passage, word):
        return False
    marks = QUOTES | SINGLE_QUOTES
    if passage.near(word, -1) in marks and passage.near(word, 1) in marks:
        return False
    is_dummy = passage.words[word].deprel == "expl" or matches(
        grammar.language, grammar.dummies, around
    )
    return not is_dummy and not is_polite(passage, word)


def is_shouted(passage: Passage, word: int) -> bool:
    others = [word + step for step in (-1, 1) if passage.near(word, step)[1:].isalpha()]
    spelt = [passage.spelt[n] for n in (word, *others)]
    return len(spelt[0]) > 1 and bool(others) and all(map(str.isupper, spelt))


def find_slot(passage: Passage, word: int) -> Slot | None:
    """None for a word that stays, whatever it refers to."""
    grammar = passage.grammar
    if passage.forms[word] not in grammar.third or _is_joined(passage, word):
        return None
    around = context(passage, word)
    found = (
        f
        for pattern, f in grammar.replaced.items()
        if compiled(grammar.language, pattern).search(around)
    )
    features = next(found, None)
    if (
        features is None
        or not refers(passage, word, around)
        or matches(grammar.language, grammar.stays, around)
    ):
        return None
    slot = parse_slot(features)
    if "poss" not in slot.cases or slot.is_possessive:
        return slot
    is_possessive = _is_possessive(passage, word)
    if is_possessive is None:
        return None
    return slot._replace(cases=tuple(c for c in slot.cases if (c == "poss") == is_possessive))


def _is_joined(passage: Passage, word: int) -> bool:
    """As in `dit-elle`, `lui-même`, `he/she` and `it.txt`."""
    start, end = passage.offsets[word]
    before, after = passage.text[max(start - 2, 0) : start], passage.text[end : end + 2]
    return (
        before[-1:].isalnum()
        or after[:1].isalnum()
        or (
            before.endswith((*_JOINTS, "."))
            and before[0].isalnum()
            and passage.spelt[word].islower()
        )
        or (after.startswith((*_JOINTS, ".")) and after[-1].isalnum() and not after[-1].isupper())
        or "/" in (passage.near(word, -1), passage.near(word, 1))
    )


def _is_possessive(passage: Passage, word: int) -> bool | None:
    """None for a `her`, `ihr` or `haar` that could be an object as well."""
    if passage.words[word].feats:
        return passage.feature(word, "Poss") == "Yes"
    grammar, after = passage.grammar, passage.near(word, 1)
    if after in QUOTES and passage.gap(word + 1):
        return True if passage.opens_mention(word, word + 1) else None
    lists = (grammar.determiners, grammar.prepositions, grammar.conjunctions, grammar.subordinators)
    if not after[:1].isalnum() or any(after in words for words in lists):
        return False
    if passage.opens_mention(word, word + 1):
        return True
    is_small = after in grammar.adverbs | grammar.pronouns or after in grammar.contractions
    return False if is_small and after not in grammar.words.get("degrees", ()) else None

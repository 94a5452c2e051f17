"""The core of a mention: what is left without its preposition, appositions and clauses."""

from crac.inference.api.rewriting.passage import Passage, Span
from crac.inference.api.rewriting.spelling import DASHES, QUOTES

MAX_WORDS = 12
_MAX_WITH_MODIFIERS = 8
_STOPS = frozenset("([{:;!?…（，、") | {"..."}


def find_core(passage: Passage, span: Span) -> range | None:
    """None where no stretch of the mention could stand for the whole."""
    if span.start == span.end or not span.is_continuous:
        return None
    start = core_start(passage, span)
    limit = min(span.end, start + 3 * MAX_WORDS)
    end = next((n for n in range(start + 1, limit) if _is_boundary(passage, span, start, n)), limit)
    if end - start > _MAX_WITH_MODIFIERS:
        end = _before_modifiers(passage, start, end)
    while end - 1 > start and _is_trailing(passage, end - 1, is_cut=end < span.end):
        end -= 1
    if sum(form in QUOTES for form in passage.forms[start:end]) % 2:
        if passage.near(end - 1, 1) not in QUOTES:
            return None
        end += 1
    return range(start, end) if end - start <= MAX_WORDS else None


def core_start(passage: Passage, span: Span) -> int:
    start = span.start
    while start < min(span.end - 1, span.start + MAX_WORDS) and _is_leading(passage, start):
        start += 1
    return start


def _is_leading(passage: Passage, word: int) -> bool:
    form, grammar = passage.forms[word], passage.grammar
    if not any(map(str.isalnum, form)):
        return form not in "$€£#@"
    is_before_name = passage.spelt[word + 1][:1].isupper()
    if passage.spelt[word][0].isupper() and not passage.opens(word):
        return False
    if form in grammar.determiners or form in grammar.quantifiers:
        return False
    if form in grammar.particles and is_before_name:
        return False
    if is_before_name and passage.opens(word) and form in grammar.words.get("leads", ()):
        return True  # as in `Poor Tom` and `Ask Tom`
    is_tagged = passage.words[word].upos == "ADP" and form not in grammar.contractions
    lists = (grammar.prepositions, grammar.adverbs, grammar.conjunctions)
    return is_tagged or any(form in words for words in lists)


def _is_boundary(passage: Passage, span: Span, start: int, word: int) -> bool:
    form, before, grammar = passage.forms[word], passage.forms[word - 1], passage.grammar
    if form in _STOPS or (form in DASHES and (form != "-" or bool(passage.gap(word)))):
        return True
    if form == ",":
        return not (_is_list(passage, span, start) or _joins_adjectives(passage, span, start, word))
    if passage.spelt[word][:1].isupper() and form not in grammar.persons:
        return False
    if form in grammar.subordinators or form in grammar.reflexives:
        return before not in grammar.prepositions or form not in grammar.demonstratives
    # A pronoun straight after the noun opens a relative clause: `the book she read`.
    is_personal = form in grammar.third or form in grammar.persons
    is_subject = is_personal and form not in grammar.determiners and passage.is_content(before)
    return is_subject and grammar.rules in ("english", "norwegian") and passage.near(word, 1) != ""


def _is_list(passage: Passage, span: Span, start: int) -> bool:
    """As in `Ann, Bo and Cy`, where all the members start alike, unlike `Ann, a vet and mother`."""
    grammar, end = passage.grammar, min(span.end - 1, start + MAX_WORDS)
    joints = [n for n in range(start, end) if passage.forms[n] in grammar.conjunctions | {","}]
    if not joints or passage.forms[joints[-1]] == ",":
        return False
    firsts = [start, *(n + 1 for n in joints if n + 1 not in joints)]
    forms = [passage.forms[n] for n in firsts]
    if all(map(passage.is_content, forms)):
        return len({passage.is_capitalised(word) for word in firsts}) == 1
    return all(form in grammar.determiners for form in forms)


def _joins_adjectives(passage: Passage, span: Span, start: int, comma: int) -> bool:
    """As in `a big, old dog`."""
    before, after = passage.spelt[comma - 1], passage.near(comma, 1)
    is_between = (
        before.islower() and passage.is_content(after) and passage.spelt[comma + 1].islower()
    )
    return is_between and span.head > comma and comma - start <= 3


def _before_modifiers(passage: Passage, start: int, end: int) -> int:
    """A long description does without its prepositional phrases, those with `of` the last."""
    grammar, forms = passage.grammar, passage.forms
    cuts = [
        word
        for word in range(start + 2, end)
        if (forms[word] in grammar.prepositions or forms[word] in grammar.contractions)
        and passage.spelt[word].islower()
    ]
    is_plural = any(forms[n] in grammar.conjunctions for n in range(start, end))
    if not cuts or (is_plural and end - start <= MAX_WORDS):
        return end
    for cut in cuts:
        if grammar.contractions.get(forms[cut], forms[cut]).split()[0] not in grammar.of:
            return cut
    return cuts[0] if end - start > MAX_WORDS else end


def _is_trailing(passage: Passage, word: int, *, is_cut: bool) -> bool:
    form, grammar = passage.forms[word], passage.grammar
    if not any(map(str.isalnum, form)):
        is_abbreviation = form == "." and passage.near(word, 1)[:1].isalnum()
        return not (form in QUOTES or form in "%+#" or is_abbreviation)
    if form.startswith("'"):
        return True
    lists = (grammar.prepositions, grammar.articles, grammar.contractions, grammar.conjunctions)
    is_loose = form in grammar.adverbs or (is_cut and any(form in words for words in lists))
    return is_loose and passage.spelt[word].islower()

"""The five categories of a pair of mentions (Otmazgin et al., 2023), from the words alone."""

from functools import cache

from crac.corpus.document import Document, Mention
from crac.corpus.pronouns import GRAMMARS

CATEGORIES = ("PRON-PRON", "ENT-PRON", "MATCH", "CONTAINS", "OTHER")

_FUNCTION_TAGS = {"DET", "ADP", "PUNCT", "CCONJ", "SCONJ", "PART"}


@cache
def _pronoun_forms() -> frozenset[str]:
    """For files without UPOS. A pronoun of one language is rarely a whole mention in another."""
    return frozenset().union(*(grammar.pronouns for grammar in GRAMMARS.values()))


def pair_category(document: Document, a: Mention, b: Mention) -> str:
    pronouns = _is_pronoun(document, a) + _is_pronoun(document, b)
    if pronouns:
        return "PRON-PRON" if pronouns == 2 else "ENT-PRON"
    words_a, words_b = _content(document, a), _content(document, b)
    if words_a == words_b:
        return "MATCH"
    return "CONTAINS" if words_a <= words_b or words_b <= words_a else "OTHER"


def _is_pronoun(document: Document, mention: Mention) -> bool:
    """A zero, or a single word that is a pronoun or a (possessive) determiner."""
    if len(mention.words) > 1:
        return False
    word = document.words[mention.head]
    if word.is_empty:
        return True
    return word.upos in ("PRON", "DET") if word.upos else word.form.lower() in _pronoun_forms()


def _content(document: Document, mention: Mention) -> set[str]:
    words = [document.words[number] for number in mention.words]
    content = [word for word in words if word.upos not in _FUNCTION_TAGS]
    return {word.form.casefold() for word in content or words}

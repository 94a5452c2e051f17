"""Words as they are compared, and as they are copied."""

import unicodedata

from crac.corpus.text.invisible import visible

QUOTES = frozenset('"“”„«»‹›「」『』')
SINGLE_QUOTES = frozenset("'‘‚")
DASHES = frozenset(("-", "--", "–", "—"))


def fold(word: str) -> str:
    """The form that is looked up in the lists."""
    if word.isascii():
        return word.lower()
    return unicodedata.normalize("NFC", visible(word)).replace("İ", "i").replace("’", "'").lower()


def capitalised(phrase: str, language: str) -> str:
    if phrase[1:2].isupper() and phrase[:1].islower():  # iPhone
        return phrase
    first = "İ" if language == "tr" and phrase[:1] == "i" else phrase[:1].upper()
    return first + phrase[1:]


def uncapitalised(phrase: str, language: str) -> str:
    first = "ı" if language == "tr" and phrase[:1] == "I" else phrase[:1].lower()[:1]
    return first + phrase[1:]


def is_unspaced(character: str) -> bool:
    """Whether it belongs to a script that has no spaces between its words."""
    scripts = ("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR")
    return not character.isascii() and unicodedata.name(character, "").startswith(scripts)

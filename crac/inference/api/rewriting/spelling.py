"""Words as they are compared, and as they are copied."""

import re
import unicodedata

QUOTES = frozenset('"“”„«»‹›「」『』')
SINGLE_QUOTES = frozenset("'‘‚")
DASHES = frozenset(("-", "--", "–", "—"))

# Soft hyphens, direction marks and the like. Joiners stay, since they belong to the spelling.
_INVISIBLE = re.compile("[\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")


def visible(word: str) -> str:
    return word if word.isascii() else _INVISIBLE.sub("", word)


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

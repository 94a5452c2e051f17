"""German determiners, adjectives and nouns in each case. The genders are m, f, n and p."""

import re

from crac.corpus.pronouns import Grammar

CASES = ("nom", "acc", "dat", "gen")
_STRONG = {
    "m": ("er", "en", "em", "es"),
    "f": ("e", "e", "er", "er"),
    "n": ("es", "es", "em", "es"),
    "p": ("e", "e", "en", "er"),
}
_STEM = re.compile("dies|jen|d(?!ein)|[dms]?ein|ihr|unser|euer|eur")
_WEAK = re.compile(r"\w{3}(?:ent|ant|ist|oge|graf|graph|nom|krat|soph|naut|tekt)$")
_PLURAL_IN_N = re.compile(r"(?:ung|heit|keit|schaft|inn|ion|ent|ant|ist|or|ie|tät|frau)e?n$")
ADJECTIVE = re.compile(r"(\w{3,}?)e[mnrs]?")


def stem_of(determiner: str) -> str | None:
    found = _STEM.match(determiner)
    return found[0].replace("euer", "eur") if found else None


def determiner(stem: str, gender: str, case: str) -> str:
    ending = _STRONG[gender][CASES.index(case)]
    if stem == "d":
        is_das = gender == "n" and case in ("nom", "acc")
        return "das" if is_das else "die" if ending == "e" else "d" + ending
    return stem.replace("eur", "euer") if _has_no_ending(stem, gender, case) else stem + ending


def adjective_ending(stem: str, gender: str, case: str) -> str:
    if _has_no_ending(stem, gender, case):
        return _STRONG[gender][CASES.index(case)]
    is_plain = gender != "p" and (case == "nom" or (case == "acc" and gender != "m"))
    return "e" if is_plain else "en"


def _has_no_ending(stem: str, gender: str, case: str) -> bool:
    is_like_ein = stem not in ("d", "dies", "jen")
    return is_like_ein and (gender, case) in (("m", "nom"), ("n", "nom"), ("n", "acc"))


def noun(grammar: Grammar, word: str, gender: str, source: str, target: str) -> str | None:
    """The noun in another case, or None where its shape leaves that open."""
    form = word.lower()
    if gender in ("m", "n") and source == "gen":
        return None
    if gender == "p":
        return word if (source == "dat") == (target == "dat") else _plural(grammar, word, target)
    if gender != "m" or (source == "nom") == (target == "nom"):
        return word
    if target != "nom":
        if form.endswith(("herr", "bauer", "nachbar")) or (
            _is_weak(grammar, form) and form[-1] == "e"
        ):
            return word + "n"
        return word + "en" if _is_weak(grammar, form) else None if form.endswith("e") else word
    for ending in ("en", "n"):
        if form.endswith(ending) and _is_weak(grammar, form.removesuffix(ending)):
            return word.removesuffix(ending)
    is_strong = form.endswith(tuple(grammar.words["strong"]))
    return word if is_strong or not form.endswith("en") else None


def is_adjectival(grammar: Grammar, word: str) -> bool:
    """Whether it is a noun such as `Angestellte`, whose ending follows the article."""
    found = ADJECTIVE.fullmatch(word.lower())
    return found is not None and found[1].endswith(tuple(grammar.words["adjectival"]))


def _is_weak(grammar: Grammar, form: str) -> bool:
    return bool(_WEAK.search(form)) or form.endswith(tuple(grammar.words["weak"]))


def _plural(grammar: Grammar, word: str, target: str) -> str | None:
    form = word.lower()
    if target == "dat":
        return word + "n" if form.endswith(("e", "er", "el")) else word
    if (
        not form.endswith("n")
        or _PLURAL_IN_N.search(form)
        or "p" in grammar.noun_genders.get(form, ())
    ):
        return word
    if _is_weak(grammar, form[:-1]) or _is_weak(grammar, form[:-2]):
        return word
    return (
        word[:-1]
        if "p" in grammar.noun_genders.get(form[:-1], ()) or form.endswith("lern")
        else None
    )

"""The gender and case of a German phrase, and its words in another case."""

import re

from crac.inference.api.rewriting.languages import declension
from crac.inference.api.rewriting.passage import Passage
from crac.inference.api.rewriting.phrases import Phrase

_BY_ENDING = {
    "f": re.compile(r"(?:ung|heit|keit|schaft|ion|tät|rin|tin|ei|ik|ie)$"),
    "n": re.compile(r"(?:[^aeiousräüö]chen|lein|ium|ment)$"),
    "p": re.compile(r"(?:\w\wungen|heiten|keiten|schaften|ionen|innen|leute|kinder)$"),
}
_IN_NAMES = re.compile("(?:isch|tsch|lich|al|neu|rot|weiß|groß|frei|ig|vereint|igt)e[mnrs]?$")


def readings(passage: Passage, phrase: Phrase) -> list[tuple[str, str]]:
    """The genders and cases that its determiner, adjectives and preposition allow."""
    stem, noun = declension.stem_of(phrase.determiner), _noun(passage, phrase)
    if stem is None or noun is None:
        return []
    forms = passage.forms
    adjectives = [
        form for form in forms[phrase.nucleus.start : noun] if declension.ADJECTIVE.fullmatch(form)
    ]
    return [
        (gender, case)
        for gender in _noun_genders(passage, forms[noun])
        for case in declension.CASES[bool(phrase.preposition) :]
        if declension.determiner(stem, gender, case) == phrase.determiner
        and (gender, stem) != ("p", "ein")
        and all(
            a.endswith(declension.adjective_ending(stem, gender, case)) for a in adjectives[-1:]
        )
    ]


def _noun(passage: Passage, phrase: Phrase) -> int | None:
    """The first word with a capital, unless that is an adjective, as in `die Deutsche Bank`."""
    spelt = passage.spelt
    noun = next((word for word in phrase.nucleus if spelt[word][0].isupper()), None)
    if noun is not None and noun + 1 in phrase.nucleus and spelt[noun + 1][0].isupper():
        return noun + bool(_IN_NAMES.search(spelt[noun].lower()))
    return noun


def _noun_genders(passage: Passage, form: str) -> list[str]:
    if form in passage.grammar.noun_genders:
        return sorted(passage.grammar.noun_genders[form])
    if known := [gender for gender, ending in _BY_ENDING.items() if ending.search(form)]:
        return known
    if form.endswith(("en", "er", "rn", "ln", "s")):
        return ["m", "n", "p"]
    return ["m", "f", "n", "p"] if form.endswith(("e", "el")) else ["m", "f", "n"]


def declined(
    passage: Passage, phrase: Phrase, gender: str, source: str, target: str
) -> tuple[str, ...] | None:
    stem, noun = declension.stem_of(phrase.determiner) or "", _noun(passage, phrase) or 0
    words, place = list(phrase.words), noun - phrase.start
    new_stem = "d" if stem == "ein" else stem
    words[0] = declension.determiner(new_stem, gender, target)
    old = declension.adjective_ending(stem, gender, source)
    new = declension.adjective_ending(new_stem, gender, target)
    if words[1] in passage.grammar.words["indefinite"] and stem == "ein":
        return None
    for number in range(1, place):
        if old != new and words[number].endswith(old) and passage.is_content(words[number]):
            words[number] = words[number].removesuffix(old) + new
    if declension.is_adjectival(passage.grammar, words[place]):
        is_regular = words[place].endswith(old)
        noun_form = words[place].removesuffix(old) + new if is_regular else None
    elif place + 1 < len(words) and words[place + 1] == "-":
        noun_form = words[place] if source == target else None
    else:
        noun_form = declension.noun(passage.grammar, words[place], gender, source, target)
    return (*words[:place], noun_form, *words[place + 1 :]) if noun_form else None

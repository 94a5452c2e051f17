"""What the rules of all languages share."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from crac.inference.api.rewriting.capitals import Capitals
from crac.inference.api.rewriting.edits import Edit
from crac.inference.api.rewriting.passage import Passage, Span
from crac.inference.api.rewriting.phrases import Phrase, find_phrase
from crac.inference.api.rewriting.spelling import capitalised

SINGULAR = frozenset(("m", "f", "n"))
PLURAL = frozenset(("mp", "fp"))
ANY = SINGULAR | PLURAL


class Slot(NamedTuple):
    """What a phrase must be to stand somewhere: one of these genders, and in these cases."""

    genders: frozenset[str]
    cases: tuple[str, ...]

    @property
    def is_possessive(self) -> bool:
        return self.cases == ("poss",)


@cache
def parse_slot(features: str) -> Slot:
    """From a string such as `f p nom acc`. The plurals `mp` and `fp` are together `p`."""
    parts = [own for part in features.split() for own in (PLURAL if part == "p" else [part])]
    return Slot(ANY.intersection(parts), tuple(part for part in parts if part not in ANY))


class Rules:
    """By itself it serves the languages that only have brackets."""

    def __init__(self, passage: Passage) -> None:
        self.passage, self.grammar = passage, passage.grammar
        self.capitals = Capitals(passage)

    def phrase(self, span: Span) -> Phrase | None:
        return find_phrase(self.passage, self.capitals, span)

    def fit(self, phrase: Phrase, slot: Slot) -> list[str] | None:
        """Its words as they stand in the slot, a word that goes being empty, or None."""
        return None

    def label(self, phrase: Phrase) -> Sequence[str]:
        """Its words as they stand in brackets."""
        return phrase.words

    def slots(self, phrase: Phrase) -> list[Slot]:
        """Those that a name must fit to take the place of this description."""
        return [Slot(self.genders(phrase), ("obj",) if phrase.preposition else ("nom",))]

    def genders(self, phrase: Phrase) -> frozenset[str]:
        """Those that it may have."""
        return PLURAL if phrase.is_coordinated else ANY

    def is_surely_name(self, phrase: Phrase) -> bool:
        """Whether a predicate or an apposition is a name, and so of use elsewhere."""
        return phrase.is_name

    def is_oblique(self, phrase: Phrase) -> bool:
        return False

    def possessive(self, text: str, phrase: Phrase, slot: Slot) -> str | None:
        """The possessive of a phrase that is spelt as `text`."""
        return None

    def replace(self, word: int, text: str, phrase: Phrase, slot: Slot) -> Edit | None:
        """Put the fitted phrase in a pronoun's place."""
        if slot.is_possessive:
            possessive = self.possessive(text, phrase, slot)
            return self.place(word, word + 1, possessive) if possessive else None
        return self.place(word, word + 1, text)

    def place(self, start: int, end: int, text: str) -> Edit | None:
        """Put a text in the place of some words, and join it to the word before them."""
        passage, first = self.passage, start
        before = passage.near(start, -1)
        is_contracted = passage.forms[start] in self.grammar.contractions
        if is_contracted:
            before = self.grammar.contractions[passage.forms[start]].split()[0]
        joined = self._joined(before, text)
        if joined is None:
            return None
        if is_contracted or joined != f"{before} {text}":
            first, text = start - (not is_contracted), joined
        elif before.endswith("'") and len(before) > 1 and not passage.gap(start):
            return None
        if any(passage.gap(word).strip(" ") for word in range(first + 1, end)):
            return None  # Markup or a line break would be lost.
        if any(passage.words[word].is_verbatim for word in range(first, end)):
            return None
        if passage.spelt[first][0].isupper() and (
            first < start or passage.opens(first) or "\n" in passage.gap(first)
        ):
            text = capitalised(text, self.grammar.language)
        if passage.near(end - 1, 1) == "." and not passage.gap(end):
            text = text.removesuffix(".")  # That of `U.S.` also ends the sentence.
        return Edit(passage.offsets[first][0], passage.offsets[end - 1][1], text)

    def spell(self, phrase: Phrase, words: Sequence[str]) -> str:
        text = ""
        for number, word in enumerate(words):
            if word and text:
                was_elided = self.passage.forms[phrase.start + number - 1].endswith("'")
                has_changed = words[number - 1] != self.passage.spelt[phrase.start + number - 1]
                if has_changed and (was_elided or text.endswith("'")):
                    text += "" if text.endswith(("l'", "l’")) else " "
                else:
                    text += self.passage.space(phrase.start + number)
            text += word
        return text

    def _joined(self, before: str, text: str) -> str | None:
        pair = f"{before} {text}"
        for pattern, replacement in self.grammar.joins.items():
            if found := re.match(pattern, pair):
                return replacement and found.expand(replacement) + pair[found.end() :]
        return pair

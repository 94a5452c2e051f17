"""Which mentions stand for a participant of a conversation, by its speakers alone.

The encoder does not see who speaks, and a model's antecedent scores are only likely to respect it.
These roles are constraints on decoding, so they hold for every model.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, groupby

from crac.corpus.document import Document, Sentence
from crac.corpus.persons import PERSONS, Person, likeliest_language
from crac.inference.decoding.mentions import CONFIDENT
from crac.model.features.columns import Ints
from crac.model.features.featurise import fold

_LABEL_WITHIN = 16  # words of a sentence; a date and a time may come first
_LONGEST_NAME = 6
_AROUND_VOCATIVE = frozenset(",:!?.@，：！？。、")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")

# How often each reading is right, as the confidence of its links.
_OF_SPEAKER, _OF_KNOWN_HEARER, _OF_GUESSED_HEARER = 0.999, 0.95, 0.7


@dataclass(frozen=True, slots=True)
class Role:
    participant: str | None
    """None for a `you` whose hearer is not known."""
    probability: float
    is_certain: bool = True
    """If not, the model may overrule it, as for a `you` that means anyone."""
    speaker: str | None = None
    """For a `you`: who says it, and so is not meant."""


class Conversation:
    def __init__(self, document: Document, quoted: Ints) -> None:
        """`quoted` tells for each word whether it is inside quotation marks."""
        self._document, self._quoted = document, quoted
        self._forms = [fold(word.form).replace("’", "'") for word in document.words]
        self._starts = [sentence.start for sentence in document.sentences]
        self._speakers = [_key(sentence.speaker) for sentence in document.sentences]
        language = document.language or likeliest_language(set(self._forms))
        self._persons = PERSONS.get(language, {})
        self._names = _names({s.speaker for s in document.sentences if s.speaker})
        self.labels = dict(filter(None, map(self._label, document.sentences)))
        """The first and the last word of each `Name` of a `Name: …`."""
        # In a story, only the sentences with direct speech have a speaker.
        self._is_story = not (self.labels or all(self._speakers))
        self._hearers = list(self._find_hearers())

    def role(self, first: int, last: int, probability: float) -> Role | None:
        """That of the mention from word `first` to word `last`, found with this probability."""
        number = bisect_right(self._starts, first) - 1
        sentence, speaker = self._document.sentences[number], self._speakers[number]
        if self.labels.get(first) == last:
            return Role(speaker, _OF_SPEAKER)
        person = self._person(first, sentence) if first == last else None
        if person is None:
            named = self._named(first, last + 1) if probability >= CONFIDENT else None
            return Role(named, _OF_SPEAKER) if named else None
        if not speaker or not self._is_own_word(first, sentence):
            return None
        if person.is_ambiguous and probability < CONFIDENT:
            return None
        if person.role == "speaker":
            return Role(speaker, _OF_SPEAKER)
        hearer, is_known = self._hearers[number]
        if person.role == "hearers" and not is_known:
            hearer = None
        chance = _OF_KNOWN_HEARER if is_known else _OF_GUESSED_HEARER
        return Role(hearer, chance, is_certain=False, speaker=speaker)

    def _person(self, word: int, sentence: Sentence) -> Person | None:
        if (person := self._persons.get(self._forms[word])) or word == sentence.start:
            return person
        is_inside = self._forms[word - 1][-1:].isalnum() or self._forms[word - 1] == ","
        return self._persons.get(self._document.words[word].form) if is_inside else None

    def _is_own_word(self, word: int, sentence: Sentence) -> bool:
        """Whether the sentence's speaker says it, and neither a narrator nor someone quoted."""
        if self._is_story and self._quoted[sentence.start : sentence.end].any():
            return bool(self._quoted[word])
        return not self._quoted[word]

    def _named(self, start: int, end: int) -> str | None:
        if end - start > _LONGEST_NAME:
            return None
        return self._names.get(_key("".join(self._forms[start:end])))

    def _label(self, sentence: Sentence) -> tuple[int, int] | None:
        name = _key(sentence.speaker)
        for colon in range(sentence.start + 1, min(sentence.end, sentence.start + _LABEL_WITHIN)):
            if name and self._forms[colon] in (":", "："):
                # A time or a stage direction may stand between the name and the colon.
                for first, end in combinations(range(sentence.start, colon + 1), 2):
                    words = self._forms[first:end]
                    is_whole = _has_letters(words[0]) and _has_letters(words[-1])
                    if is_whole and _key("".join(words)) == name and self._ends_label(end, colon):
                        return first, end - 1
        return None

    def _ends_label(self, end: int, colon: int) -> bool:
        following = self._forms[end][:1]
        return end == colon or following in "([（,." or following.isdigit()

    def _find_hearers(self) -> Iterator[tuple[str | None, bool]]:
        """For each sentence, whom it is said to, and whether that is known or a guess."""
        spoken = [speaker for speaker, _ in groupby(filter(None, self._speakers))]
        everyone, turn, called = set(spoken), -1, None
        for sentence, speaker in zip(self._document.sentences, self._speakers, strict=True):
            if not speaker:
                yield None, False
                continue
            if turn < 0 or speaker != spoken[turn]:
                turn, called = turn + 1, None
            called = self._vocative(sentence, speaker) or called
            if sentence.addressee:
                yield None if "," in sentence.addressee else _key(sentence.addressee), True
            elif called or len(everyone) == 2:
                yield called or spoken[turn - 1 if turn else 1], True
            else:  # A question is for whoever speaks next, and anything else is a reply.
                neighbours = spoken[max(turn - 1, 0) : turn] + spoken[turn + 1 : turn + 2]
                is_question = self._forms[sentence.end - 1] in ("?", "？")
                yield neighbours[-is_question] if neighbours else None, False

    def _vocative(self, sentence: Sentence, speaker: str) -> str | None:
        """Another participant whose name is set off by punctuation, or follows an `@`."""
        forms = [",", *self._forms[sentence.start : sentence.end], ","]
        for place in range(1, len(forms) - 1):
            named = self._names.get(_key(forms[place]))
            before, after = (forms[place + step] in _AROUND_VOCATIVE for step in (-1, 1))
            # One word may come before it, as in `Thanks Bob.`
            is_early = place > 1 and forms[place - 2] in _AROUND_VOCATIVE
            is_called = "@" in (forms[place][:1], forms[place - 1]) or (
                after and (before or is_early)
            )
            if named not in (None, speaker) and is_called:
                return named
        return None


def _key(name: str | None) -> str:
    """`Tom_Smith`, `#TomSmith` and `TOM SMITH` are one speaker."""
    return _NOT_ALPHANUMERIC.sub("", fold(name or "")) or name or ""


def _has_letters(form: str) -> bool:
    return any(map(str.isalnum, form))


def _names(speakers: set[str]) -> dict[str, str | None]:
    """Whom each name means: a speaker's whole name, or a first or last name that only one has."""
    names: dict[str, str | None] = {}
    for speaker in speakers:
        parts = speaker.replace("_", " ").split()
        for part in {*parts[:1], *parts[-1:]} if all(p[0].isupper() for p in parts) else ():
            if part.isalpha():
                known = names.setdefault(_key(part), _key(speaker))
                names[_key(part)] = known if known == _key(speaker) else None
    names |= {_key(speaker): _key(speaker) for speaker in speakers}
    # A speaker may be called `A` or `1`, which the text uses for other things.
    return {name: meant for name, meant in names.items() if _is_distinctive(name)}


def _is_distinctive(name: str) -> bool:
    return not name.isdigit() and (len(name) > 1 or not name.isascii())

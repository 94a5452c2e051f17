"""Which mentions stand for a participant of a conversation, by its speakers alone.

The encoder does not see who speaks, and a model's antecedent scores are only likely to respect it.
These roles are constraints on decoding, so they hold for every model.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, groupby

from crac.corpus.document import Document, Sentence
from crac.corpus.persons import PERSONS, PLURAL_MARKS, Person, likeliest_language
from crac.corpus.pronouns import GRAMMARS, Grammar
from crac.inference.decoding.mentions import CONFIDENT
from crac.inference.decoding.participants import Names, letters, participant
from crac.model.features.columns import Ints
from crac.model.features.featurise import fold

_LABEL_WITHIN = 16  # words of a sentence; a date and a time may come first
_LONGEST_NAME = 6
_LONGEST_ADDRESS = 10  # sentences
_AROUND_VOCATIVE = frozenset(",:!?.@，：！？。、")
_QUOTES = frozenset('"“„«「')

# How often each reading is right, as the confidence of its links.
_OF_SPEAKER, _OF_KNOWN_HEARER, _OF_GUESSED_HEARER = 0.999, 0.95, 0.7


@dataclass(frozen=True, slots=True)
class Role:
    participant: str | None
    """None for a `he`, and for a `you` whose hearer is not known."""
    probability: float
    is_certain: bool = True
    """If not, the model may overrule it, as for a `you` that means anyone."""
    speaker: str | None = None
    """For a `you` or a `he`: who says it, and so is not meant."""


class Conversation:
    def __init__(self, document: Document, quoted: Ints) -> None:
        """`quoted` tells for each word whether it is inside quotation marks."""
        self._document, self._quoted = document, quoted
        self._forms = [fold(word.form).replace("’", "'") for word in document.words]
        self._starts = [sentence.start for sentence in document.sentences]
        self._speakers = [participant(sentence.speaker) for sentence in document.sentences]
        language = document.language or likeliest_language(set(self._forms))
        self._persons = PERSONS.get(language, {})
        grammar = GRAMMARS.get(language) or Grammar()
        self._third = grammar.third - grammar.reflexives if grammar.rules else frozenset()
        self._pronouns = grammar.pronouns | set(self._persons)
        self._names = Names({s.speaker for s in document.sentences if s.speaker}, self._persons)
        labels = list(map(self._label, document.sentences))
        self.labels = dict(filter(None, labels))
        """The first and the last word of each `Name` of a `Name: …`."""
        # In a story, only the sentences with direct speech have a speaker.
        self._is_story = not (self.labels or all(self._speakers))
        self._hearers = list(self._find_hearers())
        self._in_quotes = set(self._find_quoted_turns(labels))
        self._strangers: dict[int, str] = {}

    def roles(self, mentions: Sequence[tuple[int, int, float]]) -> list[Role | None]:
        """Those of the next mentions. Each is its first word, its last, and its probability."""
        for first, last, probability in mentions:
            if first == last and probability >= CONFIDENT:
                self._call_stranger(first)
        return [self._role(*mention) for mention in mentions]

    def _role(self, first: int, last: int, probability: float) -> Role | None:
        number = bisect_right(self._starts, first) - 1
        sentence, speaker = self._document.sentences[number], self._speakers[number]
        if self.labels.get(first) == last:
            return Role(speaker, _OF_SPEAKER)
        person = self._person(first, sentence) if first == last else None
        if person is None:
            named = self._named(first, last + 1) if probability >= CONFIDENT else None
            if named := named or (self._strangers.get(first) if first == last else None):
                return Role(named, _OF_SPEAKER)
            is_other = first == last and self._is_about_another(first, sentence)
            return Role(None, _OF_SPEAKER, speaker=speaker) if is_other else None
        if not speaker or not self._is_own_word(first, sentence):
            return None
        if person.is_ambiguous and probability < CONFIDENT:
            return None
        if person.role == "speaker":
            return Role(speaker, _OF_SPEAKER)
        hearer, is_known = self._hearers[number]
        is_plural = first + 1 < sentence.end and self._forms[first + 1] in PLURAL_MARKS
        if is_plural or (person.role == "hearers" and not is_known):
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
        has_narrator = self._is_story or sentence.start in self._in_quotes
        if has_narrator and self._quoted[sentence.start : sentence.end].any():
            return bool(self._quoted[word])
        return not self._quoted[word]

    def _is_about_another(self, word: int, sentence: Sentence) -> bool:
        """A speaker is no `he` or `she` to themselves, except in a stage direction."""
        if self._is_story or self._forms[word] not in self._third:
            return False
        before = self._forms[max(sentence.start, word - _LABEL_WITHIN) : word]
        is_aside = sum(map(before.count, "([")) > sum(map(before.count, ")]"))
        return not is_aside and self._is_own_word(word, sentence)

    def _find_quoted_turns(self, labels: Sequence[tuple[int, int] | None]) -> Iterator[int]:
        """The first word of each sentence in a turn such as `Ana: "I won."`."""
        is_quoted = False
        for sentence, label in zip(self._document.sentences, labels, strict=True):
            if label:
                after = self._forms[label[1] + 2 : label[1] + 3]
                is_quoted = not _QUOTES.isdisjoint(after)
            else:
                is_quoted = is_quoted and bool(self._quoted[sentence.start])
            if is_quoted:
                yield sentence.start

    def _call_stranger(self, word: int) -> None:
        """After `Carl, can you help?`, the rest of the turn is for Carl, who never speaks."""
        number = bisect_right(self._starts, word) - 1
        sentences, words = self._document.sentences, self._document.words
        start, end = sentences[number].start, sentences[number].end
        before = self._forms[word - 1] if word > start else ":"
        after = self._forms[word + 1] if word + 1 < end else "."
        is_first = before == ":" and after == ","
        is_last = before == "," and after in ".?!" and not words[word - 2].form.istitle()
        if not (is_first or is_last) or sentences[number].addressee or self._is_story:
            return
        if self._forms[word] in self._pronouns or not self._names.is_stranger(words[word].form):
            return
        self._strangers[word], speaker = participant(words[word].form), self._speakers[number]
        for later in range(number, min(number + _LONGEST_ADDRESS, len(sentences))):
            if self._speakers[later] != speaker or self._vocative(sentences[later], speaker):
                break
            self._hearers[later] = self._strangers[word], True

    def _named(self, start: int, end: int) -> str | None:
        if end - start > _LONGEST_NAME:
            return None
        return self._names.meant("".join(self._forms[start:end]))

    def _label(self, sentence: Sentence) -> tuple[int, int] | None:
        name = letters(sentence.speaker)
        for colon in range(sentence.start + 1, min(sentence.end, sentence.start + _LABEL_WITHIN)):
            if name and self._forms[colon] in (":", "："):
                # A time or a stage direction may stand between the name and the colon.
                for first, end in combinations(range(sentence.start, colon + 1), 2):
                    words = self._forms[first:end]
                    is_whole = _has_letters(words[0]) and _has_letters(words[-1])
                    is_name = is_whole and letters("".join(words)) == name
                    if is_name and self._ends_label(end, colon):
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
                yield None if "," in sentence.addressee else participant(sentence.addressee), True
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
            named = self._names.meant(forms[place])
            before, after = (forms[place + step] in _AROUND_VOCATIVE for step in (-1, 1))
            # One word may come before it, as in `Thanks Bob.`
            is_early = place > 1 and forms[place - 2] in _AROUND_VOCATIVE
            is_called = "@" in (forms[place][:1], forms[place - 1]) or (
                after and (before or is_early)
            )
            if named not in (None, speaker) and is_called:
                return named
        return None


def _has_letters(form: str) -> bool:
    return any(map(str.isalnum, form))

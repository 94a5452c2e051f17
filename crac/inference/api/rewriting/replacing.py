"""The style that puts a phrase in a pronoun's place, wherever that is sure to be grammatical."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from crac.inference.api.rewriting.capitals import Capital
from crac.inference.api.rewriting.descriptions import description_edits
from crac.inference.api.rewriting.edits import Edit
from crac.inference.api.rewriting.languages.rules import SINGULAR, Rules, Slot
from crac.inference.api.rewriting.markup import Links
from crac.inference.api.rewriting.passage import Span
from crac.inference.api.rewriting.phrases import Phrase
from crac.inference.api.rewriting.referents import Referent
from crac.inference.api.rewriting.slots import find_slot, is_shouted, pronoun_of
from crac.inference.api.rewriting.subjects import find_gap, shares_subject, subject_edit
from crac.inference.api.rewriting.syntax import can_stand, is_reflexive, is_tied
from crac.inference.api.rewriting.voices import Voice, find_voices

_MAX_NESTING = 2
_FARTHEST_PRONOUN = 60


class Replacer:
    def __init__(self, rules: Rules, referents: list[Referent]) -> None:
        self.rules, self.passage, self.referents = rules, rules.passage, referents
        self.links = Links(self.passage.text)
        self.tied: set[Span] = set()
        """Pronouns and zeros whose sentence names their referent beside them."""
        self._pronouns: dict[int, tuple[Referent, Slot]] = {}
        self._inner: dict[tuple[int, int], str | None] = {}
        for referent in referents:
            if referent.phrases:
                self._find_pronouns(referent)

    @cached_property
    def voices(self) -> list[Voice]:
        return find_voices(self.passage)

    def edits(self, descriptions: bool) -> Iterator[Edit]:
        edits = [self._pronoun(word, 0) for word in self._pronouns]
        for referent in self.referents:
            edits += [
                self._subject(referent, span, previous)
                for previous, span in pairwise([None, *referent.spans])
                if referent.phrases and span and span.start == span.end and span not in self.tied
            ]
            if descriptions:
                edits += description_edits(self.rules, referent)
        return (edit for edit in edits if edit and not self.links.is_broken_by(edit))

    def text(self, phrase: Phrase, words: Sequence[str], word: int, depth: int = 0) -> str | None:
        """The phrase with its pronouns resolved, or None if it means something else at `word`."""
        grammar, words = self.passage.grammar, list(words)
        for inner in range(phrase.start, phrase.end):
            form = self.passage.forms[inner]
            if form in grammar.persons and self.voices[inner] != self.voices[word]:
                return None
            if form in grammar.reflexives:
                return None
            if self.passage.is_mention(inner) and form in grammar.third:
                resolved = self._resolved(inner, depth) if depth < _MAX_NESTING else None
                if resolved is None and (depth or abs(word - inner) > _FARTHEST_PRONOUN):
                    return None
                words[inner - phrase.start] = resolved or words[inner - phrase.start]
        return self.rules.spell(phrase, words)

    def _find_pronouns(self, referent: Referent) -> None:
        passage, spans = self.passage, referent.spans
        reflexive = set()
        for first, second in pairwise(spans):
            self.tied.update(is_tied(passage, referent, first, second))
            if is_reflexive(passage, first, second):
                reflexive.add(second)
        free = (span for span in spans if span not in self.tied and span not in reflexive)
        words = (pronoun_of(passage, span) for span in free)
        slots = {w: slot for w in words if w is not None and (slot := find_slot(passage, w))}
        # A `he` among the `she`s of an entity is a wrong link.
        votes = Counter(
            g for s in slots.values() if s.genders <= SINGULAR for g in sorted(s.genders)
        )
        usual = max(votes, key=votes.__getitem__, default=None)
        for word, slot in slots.items():
            if usual in slot.genders or not slot.genders <= SINGULAR:
                self._pronouns[word] = referent, slot

    def _pronoun(self, word: int, depth: int) -> Edit | None:
        referent, slot = self._pronouns[word]
        for phrase, text in self._texts(referent, word, slot, depth):
            if edit := self.rules.replace(word, text, phrase, slot):
                return (
                    edit._replace(text=edit.text.upper())
                    if is_shouted(self.passage, word)
                    else edit
                )
        return None

    def _subject(self, referent: Referent, zero: Span, previous: Span | None) -> Edit | None:
        gap = find_gap(self.passage, zero)
        # In a quotation, the subject is often its speaker, and the verb in the first person.
        if gap is None or self.voices[zero.head].quotation:
            return None
        if previous and shares_subject(self.passage, gap, previous):
            return None
        texts = self._texts(referent, gap.word, gap.slot, 0, is_after=gap.is_after)
        return next((subject_edit(self.rules, gap, text) for _, text in texts), None)

    def _texts(
        self, referent: Referent, word: int, slot: Slot, depth: int, *, is_after: bool = False
    ) -> Iterator[tuple[Phrase, str]]:
        is_first = self.passage.opens(word) and not is_after
        for phrase in referent.candidates(word):
            if self._has_doubtful_capital(phrase) and not is_first:
                continue
            words = self.rules.fit(phrase, slot) if can_stand(self.passage, phrase, word) else None
            if words and (text := self.text(phrase, words, word, depth)):
                yield phrase, text

    def _has_doubtful_capital(self, phrase: Phrase) -> bool:
        """As `Young people` and `Apple engineers` have. A possessor is taken for a name.

        So is a word alone, in a language that would have given a common noun its article.
        """
        grammar = self.passage.grammar
        if grammar.given_names and phrase.capital is Capital.UNKNOWN and len(phrase.words) == 1:
            return True
        is_unknown = phrase.capital is Capital.UNKNOWN and not phrase.is_name
        has_possessor = self.passage.is_mention(phrase.start) or "'s" in phrase.words[1:2]
        return is_unknown and not has_possessor

    def _resolved(self, word: int, depth: int) -> str | None:
        """What a pronoun inside a copied phrase becomes, if no word beside it has to change."""
        if (word, depth) not in self._inner:
            edit = self._pronoun(word, depth + 1) if word in self._pronouns else None
            is_alone = edit is not None and edit[:2] == self.passage.offsets[word]
            self._inner[word, depth] = (
                self._uncapitalised(word, edit.text) if edit and is_alone else None
            )
        return self._inner[word, depth]

    def _uncapitalised(self, word: int, text: str) -> str:
        """Without the capital that it got for opening a sentence."""
        phrases = self._pronouns[word][0].candidates(word)
        first = text.split()[0]
        is_own = any(first.startswith(phrase.words[0]) for phrase in phrases)
        return text if is_own else text[0].lower() + text[1:]

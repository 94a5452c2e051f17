"""A document's text with its third-person pronouns replaced by what they refer to.

The subjects that were predicted as zeros are spelt out too. A pronoun stays where replacing it
would need inflection or a guess.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection

from crac.corpus.document import Document, Entity, Mention
from crac.corpus.pronouns import GRAMMARS
from crac.corpus.text.offsets import with_text
from crac.corpus.text.tokenizer import base_language
from crac.errors import CracError
from crac.inference.api.subjects import word_order

STYLES = ("replace", "brackets")

_MAX_WORDS = 12
_MAX_NESTING = 3
_APOSTROPHES = ("'", "’")
_OPENING_QUOTES = ('"', "“", "„", "«", "»")
_QUOTES = (*_OPENING_QUOTES, "”")
_AFTER_OBJECT = frozenset(
    {"a", "an", "the", "to", "and", "or", "but", "that", "as", "at", "by", "for", "from", "in"}
    | {"into", "of", "on", "with", "if", "when", "about", "again", "up", "out", "his", "my"}
    | {"der", "die", "das", "den", "dem", "ein", "eine", "einen", "und", "oder", "nicht", "zu"}
)

_Edit = tuple[int, int, str]  # the start and end of some characters, and what takes their place


def replace_pronouns(
    document: Document,
    *,
    language: str | None = None,
    pronouns: Collection[str] = (),
    style: str = "replace",
    descriptions: bool = False,
) -> str:
    """`pronouns` are further casefolded forms that should never stand in for a pronoun."""
    if style not in STYLES:
        raise CracError(f"style must be 'replace' or 'brackets', not {style!r}")
    document = with_text(document)
    rewriter = _Rewriter(document, language, pronouns)
    return rewriter.rewrite(0, len(document.words), (0, len(rewriter.text)), frozenset())


def main_mentions(
    document: Document, *, language: str | None = None, pronouns: Collection[str] = ()
) -> list[Mention]:
    """For each entity its first name, or else its first description, or else its first mention."""
    rewriter = _Rewriter(with_text(document), language, pronouns)
    return [
        main or entity.mentions[0]
        for main, entity in zip(rewriter.mains, document.entities, strict=True)
    ]


class _Rewriter:
    def __init__(self, document: Document, language: str | None, pronouns: Collection[str]) -> None:
        self.text = document.text or ""
        self.words, self.sentences = document.words, document.sentences
        self.offsets = [word.offsets or (0, 0) for word in document.words]
        self.forms = [word.form.casefold() for word in document.words]
        self.lowercase = {word.form for word in document.words if word.form.islower()}
        self.openers = {
            next((n for n in range(s.start, s.end) if self.forms[n][:1].isalnum()), s.start)
            for s in document.sentences
        }
        mentions = [(n, m) for n, entity in enumerate(document.entities) for m in entity.mentions]
        single = {m.start: number for number, m in mentions if len(m.words) == 1}
        self.language = base_language(language or document.language)
        self.word_order = word_order(self.language)
        if self.language not in GRAMMARS:
            self.language = max(
                GRAMMARS,
                key=lambda code: sum(self.forms[n] in GRAMMARS[code].personal for n in single),
            )
        self.grammar = grammar = GRAMMARS[self.language]
        replaceable = grammar.personal | grammar.possessive
        self.pronouns = grammar.pronouns | grammar.determiners | set(pronouns)
        self.referents = {
            word: entity
            for word, entity in single.items()
            if self.forms[word] in replaceable and not self.words[word].is_empty
        }
        self.referents |= {word: single[word] for word in single if self._is_dropped_subject(word)}
        self.candidates = sorted(self.referents)
        self.phrase_starts = {m.start for _, m in mentions if len(m.words) > 1}
        self.mains = [self._main(entity) for entity in document.entities]

    def rewrite(self, start: int, end: int, span: tuple[int, int], within: frozenset[int]) -> str:
        """The text of `span`, which holds the words `start` to `end - 1`."""
        pieces, position = [], span[0]
        first, last = (bisect_left(self.candidates, bound) for bound in (start, end))
        edits = (
            self._subject(word, within)
            if self.words[word].is_empty
            else self._pronoun(word, within)
            for word in self.candidates[first:last]
        )
        for edit_start, edit_end, replacement in sorted(filter(None, edits)):
            if position <= edit_start and edit_end <= span[1]:
                pieces += [self.text[position:edit_start], replacement]
                position = edit_end
        return "".join([*pieces, self.text[position : span[1]]])

    def _main(self, entity: Entity) -> Mention | None:
        phrases = [
            mention
            for mention in entity.mentions
            if not self.words[mention.head].is_empty
            and len(mention.words) == mention.end - mention.start
            and not (len(mention.words) == 1 and self.forms[mention.start] in self.pronouns)
            and self._core_end(mention) - mention.start <= _MAX_WORDS
        ]
        return next(filter(self._is_name, phrases), phrases[0] if phrases else None)

    def _core_end(self, mention: Mention) -> int:
        """The end without an apposition or a clause after a comma, and without an English `'s`."""
        stops = (",", "(", "'s", "’s") if mention.end - mention.start > 1 else ()
        for word in range(mention.head + 1, mention.end):
            if self.forms[word] in stops[:2] or (
                self.forms[word] in stops and word == mention.end - 1
            ):
                return word
        return mention.end

    def _is_name(self, mention: Mention) -> bool:
        forms = [self.words[word].form for word in range(mention.start, self._core_end(mention))]
        return (
            all(form[:1].isupper() for form in forms)
            and self.forms[mention.start] not in self.pronouns
            and not self._has_passing_capital(mention.start)
        )

    def _has_passing_capital(self, word: int) -> bool:
        """Whether a word has its capital only because it opens a sentence."""
        if self.forms[word] in self.grammar.determiners | self.word_order.articles:
            return self._opens(word)
        is_common = self.forms[word] in self.lowercase and self.language != "de"
        return is_common and word in self.openers and self.words[word].upos != "PROPN"

    def _opens(self, word: int) -> bool:
        return word in self.openers or self.forms[word - 1] in (*_OPENING_QUOTES, ":")

    def _pronoun(self, word: int, within: frozenset[int]) -> _Edit | None:
        main, form = self.mains[self.referents[word]], self.words[word].form
        is_polite = self.language == "de" and form.istitle() and not self._opens(word)
        possessive = self._is_possessive(word)
        if main is None or possessive is None or is_polite or self._is_attached(word):
            return None
        if (phrase := self._phrase(word, main, main.start, within)) is None:
            return None
        if possessive:
            if self.language == "de" and not self._is_name(main):
                return None
            phrase += self._possessive_ending(phrase, word)
        if len(form) > 1 and form.isupper():
            return *self.offsets[word], phrase.upper()
        return *self.offsets[word], self._cased(
            phrase, main.start, form[0].isupper() and not within
        )

    def _subject(self, zero: int, within: frozenset[int]) -> _Edit | None:
        main, verb = self.mains[self.referents[zero]], self.words[zero].deps[0][0]
        sentence = self.sentences[bisect_right(self.sentences, zero, key=lambda s: s.start) - 1]
        overt = [n for n in range(sentence.start, sentence.end) if not self.words[n].is_empty]
        forms = [self.forms[n] for n in overt]
        place = self.word_order.place(forms, overt.index(verb))
        # In a quotation, the subject is often its speaker, and the verb in the first person.
        is_quoted = sum(form in _QUOTES for form in forms[: overt.index(verb)]) % 2
        is_other_person = re.search("Person=[12]", self.words[verb].feats or "")
        if main is None or place is None or is_quoted or is_other_person or within:
            return None
        first = main.start + (self.forms[main.start] in self.word_order.prepositions)
        if first > main.head or (phrase := self._phrase(zero, main, first, within)) is None:
            return None
        if place > overt.index(verb):
            end = self.offsets[overt[place - 1]][1]
            return end, end, " " + self._cased(phrase, first, False)
        start = self.offsets[overt[place]][0]
        letter = self.text[start]
        opens = letter.isupper() and self._opens(overt[place])
        following = letter.lower() if opens else letter
        return start, start + 1, f"{self._cased(phrase, first, opens)} {following}"

    def _is_dropped_subject(self, word: int) -> bool:
        """A predicted one: an empty node of the input has an ID."""
        node = self.words[word]
        return node.is_empty and not node.id and any(r.startswith("nsubj") for _, r in node.deps)

    def _phrase(self, word: int, main: Mention, first: int, within: frozenset[int]) -> str | None:
        """The text of the main mention from `first` on, unless it cannot stand in for the word."""
        entity, end = self.referents[word], self._core_end(main)
        if entity in within or len(within) >= _MAX_NESTING or main.start <= word < main.end:
            return None
        if any(self.referents.get(inner) in within for inner in range(first, end)):
            return None  # two entities that are each described by the other
        span = self.offsets[first][0], self.offsets[end - 1][1]
        return " ".join(self.rewrite(first, end, span, within | {entity}).split())

    def _cased(self, phrase: str, first: int, capital: bool) -> str:
        if capital:
            return phrase[:1].upper() + phrase[1:]
        if phrase.startswith(self.words[first].form) and self._has_passing_capital(first):
            return phrase[:1].lower() + phrase[1:]
        return phrase

    def _is_possessive(self, word: int) -> bool | None:
        """None for a `her` or `ihr` that could be either."""
        form = self.forms[word]
        if (form in self.grammar.possessive) != (form in self.grammar.personal):
            return form in self.grammar.possessive
        if self.words[word].feats:
            return "Poss=Yes" in (self.words[word].feats or "")
        following = self.forms[word + 1] if word + 1 < len(self.forms) else ""
        if not following[:1].isalnum() or following in _AFTER_OBJECT or word + 1 in self.openers:
            return False
        return True if word in self.phrase_starts else None

    def _is_attached(self, word: int) -> bool:
        """Whether it is part of something like `they're`, `qu'il` or `dit-elle`."""
        start, end = self.offsets[word]
        joints = (*_APOSTROPHES, "-")
        before, after = self.text[max(0, start - 2) : start], self.text[end : end + 2]
        following = self.forms[word + 1] if word + 1 < len(self.forms) else ""
        return (
            (before.endswith(joints) and before[0].isalpha())
            or (after.startswith(joints) and after[-1].isalpha())
            or (following.startswith(_APOSTROPHES) and following[1:].isalpha())
        )

    def _possessive_ending(self, phrase: str, word: int) -> str:
        if self.language == "de":
            return "'" if phrase.endswith(("s", "ß", "x", "z")) else "s"
        return "'" if phrase.endswith("s") and self.forms[word].startswith("their") else "'s"

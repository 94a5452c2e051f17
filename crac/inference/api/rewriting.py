"""A document's text with its third-person pronouns replaced by what they refer to.

A pronoun stays where replacing it would need inflection or a guess.
"""

from bisect import bisect_left
from collections.abc import Collection

from crac.corpus.document import Document, Entity, Mention
from crac.corpus.pronouns import GRAMMARS
from crac.corpus.text.offsets import with_text
from crac.corpus.text.tokenizer import base_language

_MAX_WORDS = 12
_MAX_NESTING = 3
_APOSTROPHES = ("'", "’")
_AFTER_OBJECT = frozenset(
    {"a", "an", "the", "to", "and", "or", "but", "that", "as", "at", "by", "for", "from", "in"}
    | {"into", "of", "on", "with", "if", "when", "about", "again", "up", "out", "his", "my"}
    | {"der", "die", "das", "den", "dem", "ein", "eine", "einen", "und", "oder", "nicht", "zu"}
)


def replace_pronouns(
    document: Document, *, language: str | None = None, pronouns: Collection[str] = ()
) -> str:
    """`pronouns` are further casefolded forms that should never stand in for a pronoun."""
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
        self.words = document.words
        self.offsets = [word.offsets or (0, 0) for word in document.words]
        self.forms = [word.form.casefold() for word in document.words]
        self.lowercase = {word.form for word in document.words if word.form.islower()}
        self.openers = {
            next((n for n in range(s.start, s.end) if self.forms[n][:1].isalnum()), s.start)
            for s in document.sentences
        }
        mentions = [(n, m) for n, entity in enumerate(document.entities) for m in entity.mentions]
        single = {m.start: number for number, m in mentions if len(m.words) == 1}
        self.language = base_language(language)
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
        self.candidates = sorted(self.referents)
        self.phrase_starts = {m.start for _, m in mentions if len(m.words) > 1}
        self.mains = [self._main(entity) for entity in document.entities]

    def rewrite(self, start: int, end: int, span: tuple[int, int], within: frozenset[int]) -> str:
        """The text of `span`, which holds the words `start` to `end - 1`."""
        pieces, position = [], span[0]
        first, last = (bisect_left(self.candidates, bound) for bound in (start, end))
        for word in self.candidates[first:last]:
            if (replacement := self._replacement(word, within)) is not None:
                pieces += [self.text[position : self.offsets[word][0]], replacement]
                position = self.offsets[word][1]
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
        if self.forms[word] in self.grammar.determiners:
            return self._opens(word)
        is_common = self.forms[word] in self.lowercase and self.language != "de"
        return is_common and word in self.openers and self.words[word].upos != "PROPN"

    def _opens(self, word: int) -> bool:
        return word in self.openers or self.forms[word - 1] in ('"', "“", "„", "«", "»", ":")

    def _replacement(self, word: int, within: frozenset[int]) -> str | None:
        entity, form = self.referents[word], self.words[word].form
        main = self.mains[entity]
        is_polite = self.language == "de" and form.istitle() and not self._opens(word)
        possessive = self._is_possessive(word)
        if main is None or possessive is None or is_polite or self._is_attached(word):
            return None
        if entity in within or len(within) >= _MAX_NESTING or main.start <= word < main.end:
            return None
        end = self._core_end(main)
        if any(self.referents.get(inner) in within for inner in range(main.start, end)):
            return None  # two entities that are each described by the other
        span = self.offsets[main.start][0], self.offsets[end - 1][1]
        phrase = " ".join(self.rewrite(main.start, end, span, within | {entity}).split())
        if possessive:
            if self.language == "de" and not self._is_name(main):
                return None
            phrase += self._possessive_ending(phrase, word)
        if len(form) > 1 and form.isupper():
            return phrase.upper()
        if form[0].isupper() and not within:
            return phrase[:1].upper() + phrase[1:]
        starts_as_written = phrase.startswith(self.words[main.start].form)
        if starts_as_written and self._has_passing_capital(main.start):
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

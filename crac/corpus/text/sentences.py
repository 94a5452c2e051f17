"""Where sentences end among words, and whether a full stop belongs to the word before it."""

from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache

import regex

from crac.corpus.text import abbreviations as lists
from crac.corpus.text.words import NEUTRAL, Token, lexicon

_CONTENT = regex.compile(r"[\p{L}\p{N}\ufffc]")
_STEM = regex.compile(r"(?r)[\p{L}\p{N}°][\p{L}\p{M}\p{N}°.·'’-]*\Z")
_INITIALS = regex.compile(r"(?:\p{Lu}\.?-|\p{Lu}\.)*(?:\p{Lu}|Ch|Th|Ph|Gy|Zs|Sz|Cs|Dz|Dž|Дж|Вл)")
_DOTTED = regex.compile(r"(?:\p{L}{1,4}\.-?)+\p{L}{1,3}(?<!\.(?i:js|com|net|org|io|ai|py))")
_WITHOUT_VOWELS = regex.compile(
    r"(?=\p{Lu}\p{Ll}+\Z)(?i:[b-df-hj-np-tv-xzćčďłńňřśšťźżžбвгджзк-нпрстф-щ]{2,5})"
)
_DEVANAGARI_INITIAL = regex.compile(r"(?!है|था|थ[ीे])\p{Devanagari}{1,2}|एल|एम|आई|एच|डब्ल\w+")
_CAPITAL_AFTER_STOP = regex.compile(r"\p{Ll}{3}[.!?] \p{Lu}\p{Ll}")
_BEFORE_ORDINAL = regex.compile(
    r"d(?:as|ie)|\p{Ll}*(?:e[mnrs]?|[aiou]m)|zur|ins|bis|und|ab|seit|\W"
)
_TERMINATOR = regex.compile(r"(?!\.\.)\p{Sentence_Terminal}")
_THAI_PAUSE = regex.compile(r"(?<=[\p{Thai}\p{Lao}])(?<![ๆ\d])\s+(?![ๆ\d])[\p{Thai}\p{Lao}]")
_SHORTEST_THAI_SENTENCE, _LONGEST_DEGREE = 3, 7
_AFTER_JAPANESE_QUOTE = frozenset(["と", "って", "という", "の", "を", "が", "は", "など"])
_WIDE_OPENING_MARKS = frozenset("「『（《〈【〔“‘")
_ELLIPSIS = regex.compile(r"\.{2,}|…+")
_OPENING_MARKS = frozenset("«‹([{„¿¡—–-")
_CLAUSE_MARKS = frozenset(",;:，、")


class _Kind(Enum):
    """What stands before a full stop."""

    LEADING = auto()
    TITLE = auto()
    INITIAL = auto()
    ABBREVIATION = auto()
    ORDINAL = auto()
    CLOSING = auto()
    WORD = auto()


def split_at_stops(text: str, tokens: list[Token], language: str | None) -> Iterator[list[Token]]:
    """The sentences of a stretch of `text` that holds no other boundary than punctuation."""
    return _Stretch(text, tokens, language).sentences()


def is_title(stem: str) -> bool:
    """Whether it is a title or an initial, if a full stop and a name follow."""
    return stem.lower() in _titles(None) or bool(_INITIALS.fullmatch(stem))


@lru_cache(maxsize=256)
def openers(language: str | None) -> frozenset[str]:
    if language in lists.OPENERS:
        return lists.OPENERS[language]
    everywhere = frozenset().union(*lists.OPENERS.values()) - {"ben", "sen", "ma", "han", "ho"}
    return lexicon(language).stop_words or everywhere


@lru_cache(maxsize=256)
def _titles(language: str | None) -> frozenset[str]:
    if language:
        return lists.TITLES | lists.OWN_TITLES.get(language, frozenset())
    return lists.TITLES.union(*(map(str.lower, own) for own in lists.OWN_TITLES.values()))


class _Stretch:
    def __init__(self, text: str, tokens: list[Token], language: str | None) -> None:
        self.text, self.tokens, self.language = text, tokens, language or ""
        self.lexicon, self.openers = lexicon(language), openers(language)
        letters = (letter for token in tokens for letter in token.text if letter.isalpha())
        self.has_capitals = next(letters, "").isupper() or bool(
            tokens and _CAPITAL_AFTER_STOP.search(text, tokens[0].start, tokens[-1].end)
        )
        self.sentence: list[Token] = []

    def sentences(self) -> Iterator[list[Token]]:
        """Take each word with the punctuation after it, and see whether a sentence ends there."""
        words = [n for n, token in enumerate(self.tokens) if _CONTENT.search(token.text)]
        self.sentence = self.tokens[: words[0]] if words else self.tokens
        for number, following in zip(words, [*words[1:], len(self.tokens)], strict=False):
            word, *marks = self.tokens[number:following]
            if not marks and word.text[-1] != ".":
                self.sentence.append(word)
                if word.text >= "\u0e00" and self._ends_at_space(word):
                    yield self.sentence
                    self.sentence = []
                continue
            ahead = self.tokens[following : following + 2]
            run, ends = self._punctuate(word, marks, ahead)
            cut = self._next_start(run, ahead[0]) if ends and ahead else len(run)
            self.sentence += run[:cut]
            if ends:
                yield self.sentence
                self.sentence = run[cut:]
        if self.sentence:
            yield self.sentence

    def _punctuate(
        self, word: Token, marks: list[Token], ahead: list[Token]
    ) -> tuple[list[Token], bool]:
        """The word and its marks, with the full stop where it belongs; and if a sentence ends."""
        run = [word, *marks]
        if word.text[-1] == "." == self.text[word.end - 1] and word.text[-2] != ".":
            stem = Token(word.start, word.end - 1, word.text[:-1])
            stop = Token(stem.end, word.end, ".")
        elif marks and marks[0] == (word.end, word.end + 1, "."):
            stem, stop, *marks = run
        else:
            return run, self._ends_at_marks(marks, ahead)
        kind = self._kind(stem, ahead)
        goes_on = bool(marks) and (
            marks[0].text in _CLAUSE_MARKS or marks[0] == (stop.end, stop.end + 1, "-")
        )
        if ahead and stem.text.isdigit() and ahead[0].start == stop.end:
            goes_on = ahead[0].text.isdigit()
        ends = not ahead or (not goes_on and self._ends_at_stop(kind, ahead))
        is_letter = kind is _Kind.INITIAL and len(stem.text) == 1
        is_word = kind is _Kind.WORD and (ends or (bool(marks) and not goes_on))
        if is_word or (ends and (is_letter or kind is _Kind.ORDINAL)):
            run = [stem, stop, *marks]
        elif not ends and kind not in (_Kind.WORD, _Kind.ORDINAL):
            run = [Token(stem.start, stop.end, stem.text + "."), *marks]
        return run, ends or self._ends_at_marks(marks, ahead)

    def _ends_at_space(self, word: Token) -> bool:
        """Thai and Lao have no full stop, and write a space after a sentence or a clause."""
        is_long = len(self.sentence) >= _SHORTEST_THAI_SENTENCE
        return is_long and bool(_THAI_PAUSE.match(self.text, word.end))

    def _ends_at_marks(self, marks: list[Token], ahead: list[Token]) -> bool:
        if not ahead or not marks or marks[-1].text in _CLAUSE_MARKS:
            return False
        if any(_TERMINATOR.match(mark.text) for mark in marks):
            is_quoted = marks[-1].text in "」』）" and ahead[0].text in _AFTER_JAPANESE_QUOTE
            return self._may_start(ahead[0]) and not is_quoted
        if not any(_ELLIPSIS.fullmatch(mark.text) for mark in marks):
            return False
        first = ahead[0].text
        is_common = first.lower() in self.openers or first.lower() in self.lexicon.stop_words
        return first.istitle() and first != "I" and (is_common or marks[0].text == "..")

    def _ends_at_stop(self, kind: _Kind, ahead: list[Token]) -> bool:
        if kind is _Kind.WORD:
            return self._may_start(ahead[0])
        if kind is _Kind.CLOSING and ahead[0].text[0].isupper():
            return True
        return kind is not _Kind.LEADING and self._clearly_starts(ahead)

    def _may_start(self, token: Token) -> bool:
        """Where the writer uses capitals, a small letter goes on after `"Stop!"` or `5.`."""
        return not (self.has_capitals and token.text[0].islower())

    def _clearly_starts(self, ahead: list[Token]) -> bool:
        first, after = ahead[0], ahead[1].text if len(ahead) > 1 else ""
        form = first.text.lower().replace("’", "'")
        if not self._may_start(first) or form not in self.openers:
            return False
        if len(form) == 1 and self.text[first.end : first.end + 1] in (".", "-"):
            return False
        is_article = self.language == "de" and form in ("das", "den")
        return is_article or not (form in lists.PARTICLES and after[:1].isupper())

    def _kind(self, token: Token, ahead: list[Token]) -> _Kind:
        """`token` is the last of those that spell the word before a full stop."""
        found = _STEM.search(self.text, max(token.start - 12, 0), token.end)
        whole = found[0] if found and len(token.text) < 12 else token.text
        stem = token.text.rpartition("-")[2].rpartition("'")[2].rpartition("’")[2]
        form, following = stem.lower(), ahead[0].text if ahead else ""
        before = self.sentence[-1].text if self.sentence else ""
        is_first = not any(_CONTENT.search(earlier.text) for earlier in self.sentence[-3:])
        if stem.isdigit():
            if is_first and len(stem) < 3 and ahead:
                return _Kind.LEADING  # It numbers an item of a list.
            is_ordinal = self.language == "de" and len(stem) < 4
            fits = is_ordinal and _BEFORE_ORDINAL.fullmatch(
                before.lower() if len(before) < 6 else before
            )
            return _Kind.ORDINAL if fits else _Kind.WORD
        if whole.lower() in lists.LEADING or _DEVANAGARI_INITIAL.fullmatch(whole):
            return _Kind.LEADING
        if whole.lower() in lists.CLOSING:
            return _Kind.CLOSING
        if _INITIALS.fullmatch(whole) or _INITIALS.fullmatch(token.text):
            is_pronoun = whole == "I" and before in lists.BEFORE_I
            is_word = is_pronoun or before.lower() in lists.LETTERED
            return _Kind.WORD if is_word and len(whole) == 1 else _Kind.INITIAL
        is_acronym = len(stem) > 1 and stem.isupper() and not following.isupper()
        is_unit = stem.islower() and before.isdigit() and form in ("ms", "hr", "mw")
        if not (is_acronym or is_unit) and {form, stem} & _titles(self.language or NEUTRAL):
            return _Kind.LEADING if stem[0].isupper() and form in lists.TITLES else _Kind.TITLE
        is_listed = token.text in self.lexicon.abbreviations
        if following[:1].isdigit() and (is_listed or form in lists.NUMBERED):
            return _Kind.ABBREVIATION
        if self._is_degree(stem, whole):
            return _Kind.TITLE
        if form in lists.ORDINARY.get(self.language, ()):
            return _Kind.WORD
        is_abbreviation = (
            is_listed
            or (not is_acronym and form in lists.ABBREVIATIONS)
            or form in lists.OWN_ABBREVIATIONS.get(self.language, ())
            or (len(whole) == 1 and whole.islower() and whole not in "яєèéàőåøö")
            or (stem.istitle() and form in _titles(None))
            or _DOTTED.fullmatch(whole)
            or _WITHOUT_VOWELS.fullmatch(stem)
            or (is_first and stem.istitle() and len(stem) < 7 and self._is_initial(ahead))
        )
        return _Kind.ABBREVIATION if is_abbreviation else _Kind.WORD

    def _is_degree(self, stem: str, whole: str) -> bool:
        """Whether it goes on with a title, as in `Dr. rer. nat.` and `Dipl.-Psych.`."""
        titles = _titles(self.language or NEUTRAL)
        if ".-" in whole and whole.partition(".-")[0].lower() in titles:
            return True
        if not (self.has_capitals and stem.islower() and len(stem) <= _LONGEST_DEGREE):
            return False
        earlier = [token.text for token in self.sentence[-2:]]
        if earlier[1:] == ["."]:  # It closes an abbreviation that no list has.
            return earlier[0].isalpha() and max(len(earlier[0]), len(stem)) < 6
        for token in reversed(self.sentence[-3:]):
            form = token.text.rstrip(".")
            if token.text.endswith(".") and {form, form.lower()} & titles:
                return True
            if form.lower() in ("dr", "prof", "mgr", "cand"):
                return len(stem) < 6
            if not token.text.endswith("."):
                break
        return False

    def _is_initial(self, ahead: list[Token]) -> bool:
        start = ahead[0].start if ahead else len(self.text)
        return self.text[start : start + 1].isupper() and self.text[start + 1 : start + 2] == "."

    def _next_start(self, run: list[Token], following: Token) -> int:
        """How many of the tokens stay; the others, such as an opening quote, start a sentence."""
        tokens = [*run, following]
        cut = len(run)
        while cut and tokens[cut - 1].end == tokens[cut].start:
            cut -= 1
        opening = _OPENING_MARKS if cut else _OPENING_MARKS | _WIDE_OPENING_MARKS
        cut = cut or len(run)
        while cut > 1 and tokens[cut - 1].text in opening:
            cut -= 1
        return cut

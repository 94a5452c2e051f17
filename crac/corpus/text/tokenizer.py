"""From a string to its sentences: turns first, then blocks of lines, words and full stops."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from crac.corpus.text.edits import Copy, Offsets
from crac.corpus.text.invisible import readable
from crac.corpus.text.lines import blocks
from crac.corpus.text.markdown import FILLER, prose
from crac.corpus.text.sentences import split_at_stops
from crac.corpus.text.turns import Turn, find_turns
from crac.corpus.text.verbatim import PLACEHOLDER, hide_verbatim
from crac.corpus.text.words import Token, split_words

_SPACE = re.compile(rf"{FILLER}*+(?:\s|\Z)")
_LABEL_WORD = re.compile(
    r"\d+(?:[:./-]\d+)+|[@+]?\w[^\s:：()（）\[\],*\x00-\x1f\ufffc]*|[^\s\x00-\x1f]"
)


class FoundWord(NamedTuple):
    offsets: Offsets
    form: str
    space_after: bool
    is_verbatim: bool


class FoundSentence(NamedTuple):
    words: list[FoundWord]
    speaker: str | None = None


def base_language(language: str | None) -> str | None:
    """The code that CorefUD uses: `de` for `de-AT`, and `no` for `nb` and `nn`."""
    code = re.split("[-_]", (language or "").lower())[0]
    return "no" if code in ("nb", "nn") else code or None


def split_sentences(text: str, language: str | None = None) -> Iterator[list[Offsets]]:
    """Yield the character offsets of each sentence's words. `text` has no lone surrogates."""
    for sentence in find_sentences(text, language):
        yield [word.offsets for word in sentence.words]


def find_sentences(
    text: str, language: str | None = None, *, markdown: bool = False
) -> Iterator[FoundSentence]:
    """`text` has no lone surrogates."""
    copy = readable(text)
    copy = hide_verbatim(prose(copy) if markdown else copy)
    for tokens, speaker in _sentences(copy.text, base_language(language), markdown):
        yield FoundSentence([_word(text, copy, token) for token in tokens], speaker)


def _word(text: str, copy: Copy, token: Token) -> FoundWord:
    start, end = copy.origin(token.start, token.end)
    form = copy.text[token.start : token.end]
    if is_verbatim := form == PLACEHOLDER:
        form = " ".join(readable(text[start:end]).text.split())
    return FoundWord((start, end), form, bool(_SPACE.match(copy.text, token.end)), is_verbatim)


def _sentences(
    text: str, language: str | None, markdown: bool
) -> Iterator[tuple[list[Token], str | None]]:
    def split(start: int, end: int) -> Iterator[list[Token]]:
        for block in blocks(text, start, end, language, markdown=markdown):
            yield from split_at_stops(text, split_words(text, *block, language), language)

    position = 0
    for turn in find_turns(text, language):
        yield from ((tokens, None) for tokens in split(position, turn.start))
        speech = split(turn.speech, turn.end)
        yield _label(text, turn) + next(speech, []), turn.speaker
        yield from ((tokens, turn.speaker) for tokens in speech)
        position = turn.end
    yield from ((tokens, None) for tokens in split(position, len(text)))


def _label(text: str, turn: Turn) -> list[Token]:
    """The words up to the colon, which are the same in every language: a time is one of them."""
    return [Token(*m.span(), m[0]) for m in _LABEL_WORD.finditer(text, turn.start, turn.speech)]

"""From a string to its sentences: turns first, then blocks of lines, words and full stops."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from crac.corpus.text.edits import Offsets
from crac.corpus.text.invisible import readable
from crac.corpus.text.lines import blocks
from crac.corpus.text.sentences import split_at_stops
from crac.corpus.text.turns import Turn, find_turns
from crac.corpus.text.words import Token, split_words

_LABEL_WORD = re.compile(r"\d+(?:[:./-]\d+)+|[@+]?\w[^\s:：()（）\[\],*]*|[^\s\x00-\x1f]")


class FoundWord(NamedTuple):
    offsets: Offsets
    form: str
    is_verbatim: bool = False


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
    for tokens, speaker in _sentences(copy.text, base_language(language)):
        words = [
            FoundWord(copy.origin(start, end), copy.text[start:end]) for start, end, _ in tokens
        ]
        yield FoundSentence(words, speaker)


def _sentences(text: str, language: str | None) -> Iterator[tuple[list[Token], str | None]]:
    position = 0
    for turn in find_turns(text):
        yield from ((tokens, None) for tokens in _split(text, position, turn.start, language))
        speech = _split(text, turn.speech, turn.end, language)
        yield _label(text, turn) + next(speech, []), turn.speaker
        yield from ((tokens, turn.speaker) for tokens in speech)
        position = turn.end
    yield from ((tokens, None) for tokens in _split(text, position, len(text), language))


def _split(text: str, start: int, end: int, language: str | None) -> Iterator[list[Token]]:
    for block in blocks(text, start, end, language):
        yield from split_at_stops(text, split_words(text, *block, language), language)


def _label(text: str, turn: Turn) -> list[Token]:
    """The words up to the colon, which are the same in every language: a time is one of them."""
    return [Token(*m.span(), m[0]) for m in _LABEL_WORD.finditer(text, turn.start, turn.speech)]

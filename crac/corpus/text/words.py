"""Finding the words of a stretch of text, with spaCy's tokenisers.

spaCy is shown a tidied copy: single spaces, also where a script writes none, one character for each
letter with its accents and for each emoji, and only the two ends of a very long word. That makes
the words independent of line ends and Unicode normal form, and keeps spaCy's affix rules, which are
quadratic in a word's length, fast.
"""

import threading
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from importlib.util import find_spec
from typing import Any, NamedTuple

import regex

from crac.corpus.text.edits import Copy
from crac.corpus.text.scripts import missing_spaces
from crac.corpus.text.verbatim import PLACEHOLDER

NEUTRAL = "xx"
_NEED_OTHER_PACKAGES = ("ja", "ko", "th", "vi", "zh")
_MAX_VOCABULARY = 100_000  # in all languages together, at about 0.8 kB a word

_SPACES = regex.compile(r"[\s\x00-\x1f]{2,}|[^\S ]|[\x00-\x1f]")
_GLYPH = regex.compile(
    r"\p{Regional_Indicator}{2}"
    r"|[^\s\x00-\x1f](?:[\p{M}\p{Emoji_Modifier}\u200c\U000e0020-\U000e007f]|\u200d\p{So}?)+"
)
_LONG_WORD = regex.compile(r"(?<![^ ])[^ ]{8}\K[^ ]{85,}(?=[^ ]{8})")
_PLACEHOLDER = regex.compile(PLACEHOLDER)
_PIECE = regex.compile(r"[^ ]+")

_lock = threading.Lock()
_pipelines: dict[str, Any] = {}


class Token(NamedTuple):
    start: int
    end: int
    text: str
    """As it is in the tidied copy."""


@dataclass(frozen=True, slots=True)
class Lexicon:
    """What spaCy knows of a language."""

    abbreviations: frozenset[str]
    """Without their last full stop."""
    stop_words: frozenset[str]


def split_words(text: str, start: int, end: int, language: str | None) -> list[Token]:
    copy = Copy.of(text[start:end], start)
    if not copy.text.isascii():
        copy = copy.edit(missing_spaces(copy.text)).sub(_PLACEHOLDER, f" {PLACEHOLDER} ")
        copy = copy.sub(_GLYPH, lambda glyph: unicodedata.normalize("NFC", glyph[:4])[0])
    copy = copy.sub(_SPACES, " ").sub(_LONG_WORD, "x")
    with _lock:
        # Unlike the whole pipeline, its tokeniser has no max_length.
        tokens = [(t.idx, t.idx + len(t)) for t in _pipeline(language).tokenizer(copy.text)]
    # A few of spaCy's tokens, such as "EE. UU.", hold a space.
    return [
        Token(*copy.origin(*piece.span()), piece[0])
        for token in tokens
        for piece in _PIECE.finditer(copy.text, *token)
    ]


@lru_cache(maxsize=256)
def lexicon(language: str | None) -> Lexicon:
    with _lock:
        pipeline = _pipeline(language)
    forms = (form for rule in pipeline.tokenizer.rules for form in rule.split())
    return Lexicon(
        frozenset(form[:-1] for form in forms if form.endswith(".")),
        frozenset(pipeline.Defaults.stop_words),
    )


def _pipeline(language: str | None) -> Any:
    import spacy  # late, since it imports torch

    code = _spacy_code(language)
    # spaCy remembers every word it has seen, so a long-running process starts afresh at times.
    while sum(len(pipeline.vocab) for pipeline in _pipelines.values()) > _MAX_VOCABULARY:
        del _pipelines[max(_pipelines, key=lambda own: len(_pipelines[own].vocab))]
    if code not in _pipelines:
        _pipelines[code] = spacy.blank(code)
    return _pipelines[code]


@lru_cache(maxsize=256)
def _spacy_code(language: str | None) -> str:
    code = "nb" if language == "no" else language or NEUTRAL
    is_usable = regex.fullmatch("[a-z]{2,3}", code) and code not in _NEED_OTHER_PACKAGES
    return code if is_usable and find_spec(f"spacy.lang.{code}") else NEUTRAL

"""Finding words and sentences in a string, with spaCy's blank pipelines.

spaCy is shown a tidied copy of each paragraph: single spaces, one character for each letter with
its accents and for each emoji, and only the two ends of a very long word. That makes the words
independent of line ends and Unicode normal form, and keeps spaCy's affix rules, which are
quadratic in a word's length, fast. Offsets are then mapped back to the original.
"""

import re
import threading
import unicodedata
from array import array
from collections.abc import Iterator
from typing import Any

Offsets = tuple[int, int]

LANGUAGES = ("ca", "cs", "de", "en", "es", "fr", "hu", "lt", "no", "pl", "ru", "tr")
"""The languages with rules of their own; any other gets neutral ones."""

_SPACY_CODES = {code: code for code in LANGUAGES} | {"no": "nb"}
_NEUTRAL = "xx"
_ABBREVIATIONS = "Dr. Mr. Mrs. Ms. Prof. St. dr. prof. e.g. i.e."
_OWN_ABBREVIATIONS = {  # where spaCy has few or none
    "cs": "Ing. Mgr. JUDr. MUDr. doc. mj. např. resp. str. sv. tj. tzn. tzv. č.",
    "lt": "doc. gim. kun. pvz. t.y. šv. Šv.",
    "pl": "al. gen. godz. im. inż. ks. m.in. mgr. np. ok. płk. tj. tzn. tzw. ul. św.",
    _NEUTRAL: "Sr. Sra. U.S. bzw. ca. vs. z.B.",
}
_MAX_VOCABULARY = 300_000
_LONG_WORD, _KEPT_END = 100, 8

_CHUNK = re.compile(r"[^\s\x00-\x1f\x7f-\x9f\u200b\ufeff]+")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*[mK]")
_LINE_BREAK = re.compile(r"\r?\n|[\r\x85\u2028]")
_PIECE = re.compile(r"[^ ]+")
_FLAG = re.compile("[\U0001f1e6-\U0001f1ff]{2}")
_JOINER = "\u200d"
_OPENERS = frozenset("«‹([{„¿¡—–-")

_lock = threading.Lock()
_pipelines: dict[str, Any] = {}


def base_language(language: str | None) -> str | None:
    """The code that CorefUD uses: `de` for `de-AT`, and `no` for `nb` and `nn`."""
    code = re.split("[-_]", (language or "").lower())[0]
    return "no" if code in ("nb", "nn") else code or None


def split_sentences(text: str, language: str | None = None) -> Iterator[list[Offsets]]:
    """Yield the character offsets of each sentence's words. `text` has no lone surrogates."""
    code = _SPACY_CODES.get(base_language(language) or "", _NEUTRAL)
    for copy, origins in _paragraphs(text):
        sentence: list[Offsets] = []
        tokens, starts = _tokenize(copy, code)
        for number, (start, end) in enumerate(tokens):
            if number in starts and sentence:
                yield sentence
                sentence = []
            # A few of spaCy's tokens, such as "EE. UU.", hold a space.
            for piece in _PIECE.finditer(copy, start, end):
                sentence.append((origins[piece.start()], origins[piece.end()]))
        yield sentence


def without_colours(text: str) -> str:
    """Blank out a terminal's colour codes, without moving any offset."""
    return _COLOUR_CODE.sub(lambda code: " " * len(code[0]), text)


def _paragraphs(text: str) -> Iterator[tuple[str, "array[int]"]]:
    """Yield each paragraph's tidied copy, and where each of its characters is in `text`."""
    pieces: list[str] = []
    origins, previous_end = array("q"), 0
    for match in _CHUNK.finditer(without_colours(text)):
        piece, positions = _tidy(match.group(), match.start())
        if not piece:
            continue
        gap = text[previous_end : match.start()]
        if pieces and gap != " " and _ends_paragraph(gap):
            yield " ".join(pieces), origins
            pieces, origins = [], array("q")
        previous_end = match.end()
        pieces.append(piece)
        origins.extend(positions)
        origins.append(previous_end)
    if pieces:
        yield " ".join(pieces), origins


def _ends_paragraph(gap: str) -> bool:
    return "\u2029" in gap or len(_LINE_BREAK.findall(gap)) > 1


def _tidy(chunk: str, offset: int) -> tuple[str, range | list[int]]:
    positions: range | list[int]
    if chunk.isascii() or chunk.isalpha():
        positions = range(offset, offset + len(chunk))
    else:
        starts = _glyph_starts(chunk)
        ends = [*starts[1:], len(chunk)]
        chunk = "".join(
            unicodedata.normalize("NFC", chunk[start : min(end, start + 4)])[0]
            for start, end in zip(starts, ends, strict=False)
        )
        positions = [offset + start for start in starts]
    if len(chunk) > _LONG_WORD:
        chunk = f"{chunk[:_KEPT_END]}x{chunk[-_KEPT_END:]}"
        positions = [*positions[: _KEPT_END + 1], *positions[-_KEPT_END:]]
    return chunk, positions


def _glyph_starts(chunk: str) -> list[int]:
    """Where the visible characters start; accents and emoji parts go with the one before."""
    second_halves = {match.end() - 1 for match in _FLAG.finditer(chunk)}
    starts: list[int] = []
    for index, character in enumerate(chunk):
        category = unicodedata.category(character)
        attaches = (
            category.startswith("M")
            or "\U0001f3fb" <= character <= "\U0001f3ff"  # skin tones
            or index in second_halves
            or (category == "So" and chunk[index - 1] == _JOINER)
        )
        if category != "Cf" and not (attaches and starts):
            starts.append(index)
    return starts


def _tokenize(paragraph: str, code: str) -> tuple[list[Offsets], set[int]]:
    """The paragraph's tokens, and the numbers of those that start a sentence."""
    with _lock:
        # spaCy remembers every word it has seen, so a long-running process starts afresh at times.
        if code not in _pipelines or len(_pipelines[code].vocab) > _MAX_VOCABULARY:
            _pipelines[code] = _build_pipeline(code)
        pipeline = _pipelines[code]
        doc = pipeline.tokenizer(paragraph)  # unlike the whole pipeline, it has no max_length
        guesses = pipeline.get_pipe("sentencizer").predict([doc])[0]
        tokens = [(token.idx, token.idx + len(token)) for token in doc]
    # Where the writer uses capitals, a small letter goes on after `"Stop!"`, `5.` or `etc.`.
    capitals = next((letter.isupper() for letter in paragraph if letter.isalpha()), False)
    starts = {
        _adjusted_start(paragraph, tokens, number)
        for number, guess in enumerate(guesses)
        if guess and number and not (capitals and paragraph[tokens[number][0]].islower())
    }
    return tokens, starts


def _adjusted_start(paragraph: str, tokens: list[Offsets], number: int) -> int:
    """Take back the opening quotes and dashes that the sentencizer gives to the last sentence."""
    first = number
    while first and tokens[first - 1][1] == tokens[first][0]:
        first -= 1
    if any(character.isalnum() for character in paragraph[tokens[first][0] : tokens[number][0]]):
        return number
    while first > 1 and paragraph[tokens[first - 2][1] : tokens[first][0]][1:-1] in _OPENERS:
        first -= 1
    return first


def _build_pipeline(code: str) -> Any:
    import spacy  # late, since it imports torch

    pipeline = spacy.blank(code)
    pipeline.add_pipe("sentencizer")
    for form in f"{_ABBREVIATIONS} {_OWN_ABBREVIATIONS.get(code, '')}".split():
        if form not in pipeline.tokenizer.rules:
            pipeline.tokenizer.add_special_case(form, [{"ORTH": form}])
    return pipeline

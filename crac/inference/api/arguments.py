"""From what a caller of the library passes to a document, with errors that show the fix."""

import sys
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from itertools import chain
from numbers import Integral, Real
from operator import index
from typing import Any

from crac.corpus.document import Document, Entity, Mention
from crac.corpus.limits import check_limits
from crac.corpus.text.detection import text_language, with_language
from crac.corpus.text.given_speakers import speakers_of_text, speakers_of_tokens
from crac.corpus.text.languages import check_treebank, language_code
from crac.corpus.text.offsets import from_text, from_tokens
from crac.errors import CracError
from crac.inference.routing import ModelTreebanks

Text = str | Sequence[Sequence[str]]
"""A string, or sentences as lists of tokens."""

Spans = Iterable[tuple[int, int]]
"""Half-open stretches: of characters in a string, of tokens through a list of token lists."""

Speakers = Sequence[str | int | Sequence[str | int | None] | None]
"""A name for each line of a string; or for each token list, or for each token."""

_END: Any = object()


def checked_language(
    language: str | None, treebank: str | None, treebanks: ModelTreebanks
) -> str | None:
    """The code, or AUTO, that a request means to a model of these `treebanks`."""
    for name, value in (("language", language), ("treebank", treebank)):
        if not isinstance(value, str | None):
            raise TypeError(f"{name} must be a string, got {type(value).__name__}")
    if treebank:
        check_treebank(treebank, treebanks)
    return language_code(language, treebanks) or treebanks.language(treebank)


def checked_threshold(threshold: object) -> float | None:
    if threshold is None:
        return None
    if isinstance(threshold, bool) or not isinstance(threshold, Real):
        raise TypeError(f"threshold must be a number from 0 to 1, got {threshold!r}")
    _check_size(threshold, "the threshold")
    if not 0 <= float(threshold) <= 1:
        raise CracError(f"the threshold is a probability, from 0 to 1, not {threshold}")
    return float(threshold)


def check_flags(**flags: object) -> None:
    for name, value in flags.items():
        if not isinstance(value, bool):
            raise TypeError(f"{name} must be True or False, got {value!r}")


def to_documents(
    texts: Iterable[Text],
    language: str | None,
    mentions: Iterable[Spans] | None,
    speakers: Iterable[Speakers | None] | None,
    *,
    markdown: bool,
) -> Iterator[Document]:
    given = {"mentions": mentions, "speakers": speakers}
    lists: dict[str, Iterator[Any]] = {k: iter(v) for k, v in given.items() if v is not None}
    for number, text in enumerate(texts, 1):
        own = {name: next(items, _END) for name, items in lists.items()}
        for name, item in own.items():
            if item is _END or (item is None and name == "mentions"):
                raise CracError(f"{name} has no list for text {number}")
        document = _document(text, f"doc{number}", language, markdown)
        if own.get("speakers") is not None:
            document = _with_speakers(document, text, own["speakers"])
        yield _with_mentions(document, text, own["mentions"]) if "mentions" in own else document
    for name, items in lists.items():
        if next(items, _END) is not _END:
            raise CracError(f"{name} has more lists than there are texts")


def _document(text: Text, id: str, language: str | None, markdown: bool) -> Document:
    if isinstance(text, str):
        language = text_language(text, language, markdown=markdown)
        document = from_text(text, language=language, id=id, markdown=markdown)
    else:
        _check_tokens(text)
        if markdown:
            raise TypeError("markdown=True needs a string, not token lists")
        document = from_tokens(text, id=id)
        check_limits(document)
    return with_language(document, language)


def _with_speakers(document: Document, text: Text, speakers: object) -> Document:
    if isinstance(speakers, str | bytes | Mapping | Set) or not isinstance(speakers, Iterable):
        got = type(speakers).__name__
        raise TypeError(f"a text's speakers must be a list of names, got {got}")
    items = list(speakers)
    for item in items:
        for name in item if isinstance(item, list | tuple) else [item]:
            if not isinstance(name, str | Integral | None):
                raise TypeError(f"a speaker must be a string or None, got {type(name).__name__}")
            _check_size(name, f"document {document.id}: a speaker's number")
    try:
        if isinstance(text, str):
            return speakers_of_text(document, items)
        return speakers_of_tokens(document, items, text)
    except CracError as error:
        raise CracError(f"document {document.id}: {error}") from None


def _with_mentions(document: Document, text: Text, mentions: Spans) -> Document:
    id = document.id
    spans = list(map(_pair, mentions))
    for edge in chain.from_iterable(spans):
        _check_size(edge, f"document {id}: a mention's offset")
    words = _covering(document, spans) if isinstance(text, str) else spans
    sentence_starts = [sentence.start for sentence in document.sentences]
    for span, (start, end) in zip(spans, words, strict=True):
        if not 0 <= start < end <= len(document.words):
            cause = f"is not a stretch of the {len(document.words)} words (the end is excluded)"
            raise CracError(f"document {id}: mention {span} {cause}")
        if bisect_right(sentence_starts, start) != bisect_right(sentence_starts, end - 1):
            cause = "crosses the end of a sentence; pass token lists to choose the sentences"
            raise CracError(f"document {id}: mention {span} {cause}")
    given = (Mention(tuple(range(start, end)), start) for start, end in sorted(set(words)))
    return document.with_entities(tuple(Entity((mention,)) for mention in given))


def _check_tokens(sentences: object) -> None:
    expected = "expected a string or a list of token lists"
    if not isinstance(sentences, list | tuple):
        raise TypeError(f"{expected}, got {type(sentences).__name__}")
    for sentence in sentences:
        if isinstance(sentence, str):
            raise TypeError(
                f"{expected}, got a list of strings: wrap one sentence's tokens as [tokens], "
                "or give several texts to predict_many"
            )
        if not isinstance(sentence, list | tuple):
            raise TypeError(f"{expected}, got a list of {type(sentence).__name__}")
        for token in sentence:
            if not isinstance(token, str):
                raise TypeError(f"a token must be a string, got {type(token).__name__}")


def _check_size(value: object, name: str) -> None:
    """Python can neither print every integer, nor make a float of it."""
    if isinstance(value, int) and abs(value) > sys.float_info.max:
        raise CracError(f"{name} has too many digits")


def _pair(span: tuple[int, int]) -> tuple[int, int]:
    try:
        start, end = span
        return index(start), index(end)
    except (TypeError, ValueError):
        raise TypeError(
            f"a mention must be a pair of integers (start, end), got {span!r}"
        ) from None


def _covering(document: Document, spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The words that each stretch of characters touches."""
    offsets = [word.offsets or (0, 0) for word in document.words]
    starts, ends = [start for start, _ in offsets], [end for _, end in offsets]
    length = len(document.text or "")
    for start, end in spans:
        if not 0 <= start < end <= length:
            cause = f"is not a stretch of the {length} characters (the end is excluded)"
            raise CracError(f"document {document.id}: mention {(start, end)} {cause}")
    return [(bisect_right(ends, start), bisect_left(starts, end)) for start, end in spans]

"""From what a caller of the library passes to a document, with errors that show the fix."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from operator import index

from crac.corpus.document import Document, Entity, Mention
from crac.corpus.limits import check_limits
from crac.corpus.text.offsets import from_text, from_tokens
from crac.errors import CracError

Text = str | Sequence[Sequence[str]]
"""A string, or sentences as lists of tokens."""

Spans = Iterable[tuple[int, int]]
"""Half-open stretches: of characters in a string, of tokens through a list of token lists."""


def to_document(text: Text, *, id: str, language: str | None, mentions: Spans | None) -> Document:
    if isinstance(text, str):
        document = from_text(text, language=language, id=id)
    else:
        _check_tokens(text)
        document = from_tokens(text, id=id)
        check_limits(document)
    if mentions is None:
        return document
    spans = list(map(_pair, mentions))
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

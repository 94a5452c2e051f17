"""Plain text and lists of tokens, as documents whose words know their character offsets."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from crac.corpus import limits
from crac.corpus.document import Document, Sentence, Word
from crac.corpus.text.tokenizer import Offsets, split_sentences, without_colours

_SURROGATE = re.compile("[\ud800-\udfff]")


def from_text(
    text: str, *, language: str | None = None, id: str = "text", source: object = None
) -> Document:
    """Tokenise a string. `source` is what an error calls it."""
    place = source or f"document {id}"
    limits.check_text_limits(text, place)
    document = from_offsets(text, split_sentences(encodable(text), language), id=id, source=place)
    limits.check_limits(document, place)
    return document


def from_offsets(
    text: str, sentence_offsets: Iterable[Sequence[Offsets]], *, id: str, source: object = None
) -> Document:
    """The document whose words are the given stretches of `text`; empty sentences are skipped."""
    forms = encodable(text)
    words: list[Word] = []
    sentences: list[Sentence] = []
    line, counted_to = 1, 0
    for offsets in filter(None, sentence_offsets):
        line += text.count("\n", counted_to, offsets[0][0])
        counted_to = offsets[0][0]
        sentences.append(Sentence(len(words), len(words) + len(offsets), line=line))
        if sentences[-1].end > limits.MAX_DOCUMENT_WORDS:
            limits.refuse_document(source or f"document {id}", None, sentences[-1].end)
        for number, (start, end) in enumerate(offsets, 1):
            spaced = end == len(text) or text[end].isspace()
            words.append(
                Word(forms[start:end], str(number), space_after=spaced, offsets=(start, end))
            )
    return Document(id, tuple(words), tuple(sentences), text=text)


def from_tokens(
    sentences: Sequence[Sequence[str]], *, id: str = "text", text: str | None = None
) -> Document:
    """The document with exactly these words; empty sentences are skipped.

    Its text is `text` if the tokens spell that, and otherwise the tokens joined by spaces.
    """
    offsets = None if text is None else _locate(sentences, text)
    if text is None or offsets is None:
        text = " ".join(token for sentence in sentences for token in sentence)
        offsets, position = [], 0
        for sentence in sentences:
            offsets.append([])
            for token in sentence:
                offsets[-1].append((position, position + len(token)))
                position += len(token) + 1
    document = from_offsets(text, offsets, id=id)
    unplaced = tuple(replace(sentence, line=None) for sentence in document.sentences)
    return replace(document, sentences=unplaced)


def with_text(document: Document) -> Document:
    """The document with a text, spelt from its words if it has none. Zeros take up no room."""
    if document.text is not None:
        return document
    pieces: list[str] = []
    words: list[Word] = []
    position, gap = 0, ""
    for sentence in document.sentences:
        for word in document.words[sentence.start : sentence.end]:
            start = position
            if not word.is_empty:
                pieces.append(gap + word.form)
                start += len(gap)
                position, gap = start + len(word.form), " " if word.space_after else ""
            words.append(replace(word, offsets=(start, position)))
        gap = "\n" if pieces else ""
    return replace(document, words=tuple(words), text="".join(pieces))


def encodable(text: str) -> str:
    """Replace halves of characters, as cut-off emoji leave them, without moving any offset."""
    return _SURROGATE.sub("\ufffd", text)


def _locate(sentences: Sequence[Sequence[str]], text: str) -> list[list[Offsets]] | None:
    """Where each token is, if the text holds them in order with nothing to read in between."""
    forms = without_colours(encodable(text))
    offsets: list[list[Offsets]] = []
    position = 0
    for sentence in sentences:
        offsets.append([])
        for token in sentence:
            start = forms.find(encodable(token), position)
            if start < 0 or _has_content(forms[position:start]):
                return None
            position = start + len(token)
            offsets[-1].append((start, position))
    return None if _has_content(forms[position:]) else offsets


def _has_content(gap: str) -> bool:
    return any(character.isprintable() and not character.isspace() for character in gap)

"""Plain text and lists of tokens, as documents whose words know their character offsets."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from crac.corpus import limits
from crac.corpus.document import Document, Sentence, Word
from crac.corpus.text.edits import Offsets
from crac.corpus.text.invisible import readable, visible
from crac.corpus.text.scripts import check_script, has_unspaced
from crac.corpus.text.tokenizer import FoundSentence, FoundWord, base_language, find_sentences
from crac.corpus.text.verbatim import is_address
from crac.errors import InputError
from crac.source import line_at

_SURROGATE = re.compile("[\ud800-\udfff]")
# In UTF-16 and UTF-32, the same low byte stands beside each letter of an alphabet.
_WIDE_ENCODING = re.compile(r"([\0-\6])[^\0-\6]\1{1,3}[^\0-\6]\1")


def from_text(
    text: str,
    *,
    language: str | None = None,
    id: str = "text",
    source: object = None,
    markdown: bool = False,
) -> Document:
    """Tokenise a string. `source` is what an error calls it."""
    place = source or f"document {id}"
    check_text(text, place, markdown=markdown)
    sentences = find_sentences(encodable(text), language, markdown=markdown)
    document = _document(text, sentences, id, place)
    limits.check_limits(document, place)
    return replace(document, language=base_language(language))


def check_text(text: str, place: object, *, markdown: bool = False) -> None:
    """Refuse a string for what can be seen without tokenising it."""
    limits.check_text_limits(text, place, is_spaced=not (markdown or has_unspaced(text)))
    if found := _WIDE_ENCODING.search(text):
        cause = f"the text has {found[1]!r} between its letters, as UTF-16 does when it is misread"
        raise InputError(place, line_at(text, found.start()), f"{cause}; save it as UTF-8")
    check_script(text, place)


def _document(text: str, found: Iterable[FoundSentence], id: str, place: object) -> Document:
    words: list[Word] = []
    sentences: list[Sentence] = []
    line, counted_to, line_end = 1, 0, "\n" if "\n" in text else "\r"
    for own, speaker in found:
        line += text.count(line_end, counted_to, own[0].offsets[0])
        counted_to = own[0].offsets[0]
        sentences.append(Sentence(len(words), len(words) + len(own), speaker=speaker, line=line))
        if sentences[-1].end > limits.MAX_DOCUMENT_WORDS:
            limits.refuse_document(place, None, sentences[-1].end)
        for number, (offsets, form, spaced, is_verbatim) in enumerate(own, 1):
            words.append(
                Word(
                    form, str(number), space_after=spaced, offsets=offsets, is_verbatim=is_verbatim
                )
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
    found = (
        FoundSentence([_token(text, *placed) for placed in zip(*pair, strict=True)])
        for pair in zip(sentences, offsets, strict=True)
        if pair[0]
    )
    document = _document(text, found, id, f"document {id}")
    unplaced = tuple(replace(sentence, line=None) for sentence in document.sentences)
    return replace(document, sentences=unplaced)


def _token(text: str, token: str, offsets: Offsets) -> FoundWord:
    is_spaced = not text[offsets[1] : offsets[1] + 1].strip()
    return FoundWord(offsets, encodable(token), is_spaced, is_address(visible(token)))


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


def writable(text: str) -> str:
    """Fit for a file that can be read again: encodable, and with a space for each NUL."""
    return text if text.isprintable() else encodable(text).replace("\0", " ")


def _locate(sentences: Sequence[Sequence[str]], text: str) -> list[list[Offsets]] | None:
    """Where each token is, if the text holds them in order with nothing to read in between."""
    copy = readable(encodable(text))
    offsets: list[list[Offsets]] = []
    position = reached = 0
    for sentence in sentences:
        offsets.append([])
        for token in sentence:
            form = token if token.isascii() and token.isprintable() else _as_read(token)
            start = copy.text.find(form, position)
            if start < 0 or _has_content(copy.text[position:start]):
                return None
            position = start + len(form)
            first, last = copy.origin(start, position) if form else (reached, reached)
            # A token that is spelt with invisible characters at its edges covers them.
            exact = text.find(token, max(reached, last - len(token)), first + len(token))
            offsets[-1].append((first, last) if exact < 0 else (exact, exact + len(token)))
            reached = offsets[-1][-1][1]
    return None if _has_content(copy.text[position:]) else offsets


def _as_read(token: str) -> str:
    return readable(encodable(token)).text


def _has_content(gap: str) -> bool:
    return any(character.isprintable() and not character.isspace() for character in gap)

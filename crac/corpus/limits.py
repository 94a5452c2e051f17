"""The largest input that is accepted. Each limit is far above what real text reaches."""

from typing import NoReturn

from crac.corpus.document import Document
from crac.errors import InputError
from crac.source import line_at

MAX_DOCUMENT_WORDS = 2_000_000
MAX_DOCUMENT_CHARACTERS = 30_000_000
MAX_SENTENCE_WORDS = 20_000
MAX_WORD_CHARACTERS = 100_000


def check_limits(document: Document, source: object = None) -> None:
    """Raise an InputError, located in the file named `source`, if a document is too large."""
    place = source or f"document {document.id}"
    if len(document.words) > MAX_DOCUMENT_WORDS:
        refuse_document(place, document.sentences[0].line, len(document.words))
    for sentence in document.sentences:
        if (length := sentence.end - sentence.start) > MAX_SENTENCE_WORDS:
            cause = f"a sentence has {length:,} words and the limit is {MAX_SENTENCE_WORDS:,}"
            raise InputError(place, sentence.line, f"{cause}; split it")
        for word in document.words[sentence.start : sentence.end]:
            if len(word.form) > MAX_WORD_CHARACTERS:
                _refuse_word(place, sentence.line, len(word.form))


def check_text_limits(text: str, source: object, *, is_spaced: bool = True) -> None:
    """Refuse a string for what can be seen without tokenising it.

    `is_spaced` tells whether what stands between two spaces is about one word.
    """
    if len(text) > MAX_DOCUMENT_CHARACTERS:
        cause = f"the text has {len(text):,} characters and the limit is"
        raise InputError(source, None, f"{cause} {MAX_DOCUMENT_CHARACTERS:,}; split it")
    chunks = text.split() if is_spaced else []
    if len(chunks) > MAX_DOCUMENT_WORDS:
        refuse_document(source, None, len(chunks))
    longest = max(chunks, key=len, default="")
    if len(longest) > MAX_WORD_CHARACTERS:
        _refuse_word(source, line_at(text, text.index(longest)), len(longest))


def refuse_document(source: object, line: int | None, n_words: int) -> NoReturn:
    cause = f"a document has at least {n_words:,} words and the limit is {MAX_DOCUMENT_WORDS:,}"
    raise InputError(source, line, f"{cause}; split it")


def _refuse_word(source: object, line: int | None, length: int) -> NoReturn:
    cause = f"a word has {length:,} characters and the limit is {MAX_WORD_CHARACTERS:,}"
    raise InputError(source, line, cause)

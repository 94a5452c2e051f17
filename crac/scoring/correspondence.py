"""Checking that a response annotates the key's text, and numbering the nodes of both alike."""

from collections.abc import Sequence
from itertools import zip_longest

from crac.corpus.document import Document, Sentence
from crac.errors import InputError

_EMPTY_NODE_BITS = 20


def check_same_documents(
    key: Sequence[Document], response: Sequence[Document], source: object
) -> None:
    """Refuse a response, named `source`, with other documents, sentences or words."""
    for key_document, document in zip(key, response, strict=False):
        check_same_words(key_document, document, source)
    counts = f"the key has {len(key)} documents and the response {len(response)}"
    if len(response) < len(key):
        line = _last_line(response[-1]) if response else None
        missing = key[len(response)].id
        raise InputError(source, line, f"ends before document {missing!r}: {counts}; truncated?")
    if len(response) > len(key):
        extra = response[len(key)]
        line = extra.sentences[0].line if extra.sentences else None
        raise InputError(source, line, f"document {extra.id!r} is not in the key: {counts}")


def check_same_words(key: Document, response: Document, source: object) -> None:
    """Empty nodes may differ, since a system may have to predict them; so may all ids."""
    if key.words is response.words and key.sentences == response.sentences:
        return
    for number, (expected, found) in enumerate(zip_longest(key.sentences, response.sentences), 1):
        if expected is None or found is None:
            raise InputError(
                source,
                _last_line(response) if found is None else found.line,
                f"document {response.id!r} has {len(response.sentences)} sentences where the "
                f"key's {key.id!r} has {len(key.sentences)}" + ("" if found else "; truncated?"),
            )
        expected_forms, forms = _forms(key, expected), _forms(response, found)
        if forms != expected_forms:
            cause = _difference(expected_forms, forms)
            place = f"sentence {number} of document {response.id!r}"
            raise InputError(source, found.line, f"{place} {cause}")


def node_positions(document: Document) -> list[int]:
    """An ascending number per word, which is the same in any file with the same overt words."""
    positions, overt = [], 0
    for sentence in document.sentences:
        overt += 1  # The root, which an empty node 0.1 follows.
        empty = 0
        for word in document.words[sentence.start : sentence.end]:
            overt, empty = (overt, empty + 1) if word.is_empty else (overt + 1, 0)
            positions.append((overt << _EMPTY_NODE_BITS) + empty)
    return positions


def _forms(document: Document, sentence: Sentence) -> list[str]:
    return [w.form for w in document.words[sentence.start : sentence.end] if not w.is_empty]


def _difference(expected: list[str], found: list[str]) -> str:
    for number, (expected_form, form) in enumerate(zip(expected, found, strict=False), 1):
        if form != expected_form:
            return f"has {form!r} as word {number} where the key has {expected_form!r}"
    return f"has {len(found)} words where the key has {len(expected)}"


def _last_line(document: Document) -> int | None:
    return document.sentences[-1].line if document.sentences else None

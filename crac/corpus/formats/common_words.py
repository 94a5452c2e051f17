"""Bringing annotations of one text onto the same words and sentences, so that they can be scored.

A text's words depend on the language named and on its annotation, which may split words and join
sentences. So a key and a prediction for it need not have the same.
"""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from crac.corpus.document import Document, Mention
from crac.corpus.formats.letters import letters
from crac.corpus.formats.recutting import join_sentences, split_words


def on_common_words(documents: Sequence[Document]) -> Sequence[Document]:
    """Words end where they do in any of the documents, and sentences where they do in all.

    They stay as they are unless one was made from a text, and all have the same letters.
    """
    if all(d.text is None for d in documents) or len(set(map(_tokens, documents))) == 1:
        return documents
    forms = list(map(_forms, documents))
    text = "".join(forms[0])
    for document, own in zip(documents, forms, strict=True):
        has_blanks = any(not (f or w.is_empty) for f, w in zip(own, document.words, strict=True))
        if has_blanks or "".join(own) != text:
            return documents
    starts = [list(accumulate(map(len, own), initial=0)) for own in forms]
    edges = sorted(set().union(*starts))
    # Only some tokenisers take the full stop into `Inc.`, so there it is no part of any mention.
    disputed = set(edges) - set.intersection(*map(set, starts))
    stops = {a for a, b in pairwise(edges) if a in disputed and text[a:b] == "."}
    pairs = list(zip(documents, starts, strict=True))
    shared = set.intersection(*({own[s.start] for s in d.sentences} for d, own in pairs))
    return [_recut(document, text, own, edges, stops, shared) for document, own in pairs]


def _tokens(document: Document) -> tuple[tuple[str, ...], ...]:
    sentences = (document.words[s.start : s.end] for s in document.sentences)
    return tuple(tuple(word.form for word in own if not word.is_empty) for own in sentences)


def _forms(document: Document) -> list[str]:
    forms = ("" if word.is_empty else word.form for word in document.words)
    return [unicodedata.normalize("NFC", letters(form)) for form in forms]


def _recut(
    document: Document,
    text: str,
    starts: list[int],
    edges: list[int],
    stops: set[int],
    sentence_starts: set[int],
) -> Document:
    """All the numbers count the letters of `text`."""
    pieces, is_stop = {}, []
    for number, (word, (start, end)) in enumerate(
        zip(document.words, pairwise(starts), strict=True)
    ):
        own = list(pairwise(edges[bisect_left(edges, start) : bisect_right(edges, end)]))
        pieces[number] = [
            replace(word, form=text[a:b], space_after=word.space_after and b == end, offsets=None)
            for a, b in own
        ] or [word]
        is_stop += [a in stops for a, _ in own] or [False]

    def without_stop(mention: Mention) -> Mention:
        has_stop = is_stop[mention.end - 1] and mention.head != mention.end - 1
        return replace(mention, words=mention.words[:-1]) if has_stop else mention

    joined = [s.start for s in document.sentences if starts[s.start] not in sentence_starts]
    document, _ = split_words(join_sentences(document, joined), pieces)
    entities = (
        replace(e, mentions=tuple(map(without_stop, e.mentions))) for e in document.entities
    )
    return replace(document, entities=tuple(entities), text=None)

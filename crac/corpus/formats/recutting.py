"""Splitting a document's words and joining its sentences, with all numbers kept right."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate

from crac.corpus.document import ROOT, Document, Mention, Sentence, Word


def split_words(
    document: Document, pieces: Mapping[int, Sequence[Word]]
) -> tuple[Document, Sequence[int]]:
    """Put its pieces in the place of each word. Also gives each old word's first new number."""
    if not pieces:
        return document, range(len(document.words) + 1)
    new = [pieces.get(number, (word,)) for number, word in enumerate(document.words)]
    firsts = list(accumulate(map(len, new), initial=0))

    def first(old: int) -> int:
        return ROOT if old == ROOT else firsts[old]

    def moved(mention: Mention) -> Mention:
        words = tuple(n for old in mention.words for n in range(firsts[old], firsts[old + 1]))
        return replace(mention, words=words, head=firsts[mention.head])

    document = replace(
        document,
        words=tuple(_with_parents(word, first) for own in new for word in own),
        entities=tuple(
            replace(e, mentions=tuple(map(moved, e.mentions))) for e in document.entities
        ),
    )
    sentences = [replace(s, start=firsts[s.start], end=firsts[s.end]) for s in document.sentences]
    return _with_sentences(document, sentences), firsts


def join_sentences(document: Document, starts: Iterable[int]) -> Document:
    """Join each sentence that starts at one of these words to the one before it."""
    joined = set(starts)
    sentences: list[Sentence] = []
    for sentence in document.sentences:
        if sentences and sentence.start in joined:
            sentences[-1] = replace(sentences[-1], end=sentence.end)
        else:
            sentences.append(sentence)
    is_same = len(sentences) == len(document.sentences)
    return document if is_same else _with_sentences(document, sentences)


def with_mentions_in_sentences(document: Document) -> Document:
    """A mention that crosses the end of a sentence shows that no sentence ends there."""
    crossed: list[int] = []
    reached = 0
    for start, end in sorted((mention.start, mention.end) for mention in document.mentions):
        crossed += range(max(start + 1, reached), end)
        reached = max(reached, end)
    return join_sentences(document, crossed)


def _with_parents(word: Word, number: Callable[[int], int]) -> Word:
    if word.parent is None and not word.deps:
        return word
    parent = None if word.parent is None else number(word.parent)
    return replace(word, parent=parent, deps=tuple((number(p), name) for p, name in word.deps))


def _with_sentences(document: Document, sentences: Sequence[Sentence]) -> Document:
    words = list(document.words)
    for sentence in sentences:
        overt = (n for n in range(sentence.start, sentence.end) if not words[n].is_empty)
        for id, number in enumerate(overt, 1):
            if words[number].id != str(id):
                words[number] = replace(words[number], id=str(id))
    return replace(document, words=tuple(words), sentences=tuple(sentences))

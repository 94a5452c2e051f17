"""Taking a document's empty nodes out, and putting zeros (dropped pronouns) in."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from crac.corpus.document import ROOT, Document, Entity, Mention, Word


@dataclass(frozen=True, slots=True)
class Zero:
    parent: int
    """The number of the word that it depends on, and that it is written straight after."""
    relation: str


def has_empty_nodes(document: Document) -> bool:
    return any(word.is_empty for word in document.words)


def with_bare_nodes(document: Document) -> Document:
    """Its empty nodes keep only their ID and DEPS, as the shared task's predicted ones do."""
    words = (
        Word("_", w.id, deps=w.deps, is_empty=True) if w.is_empty else w for w in document.words
    )
    return replace(document, words=tuple(words))


def without_empty_nodes(document: Document) -> Document:
    return without_words(document, {n for n, word in enumerate(document.words) if word.is_empty})


def without_words(document: Document, removed: Collection[int]) -> Document:
    """Also drop the mentions that these words head, and the enhanced dependencies on them.

    They must be no word's parent in the basic tree, and must leave every sentence a word.
    """
    if not removed:
        return document
    gone = sorted(removed)

    def moved(word: int) -> int:
        return word - bisect_left(gone, word)

    words = [
        _renumbered(word, moved, removed)
        for number, word in enumerate(document.words)
        if number not in removed
    ]
    entities = []
    for entity in document.entities:
        mentions = [
            replace(
                m, words=tuple(moved(w) for w in m.words if w not in removed), head=moved(m.head)
            )
            for m in entity.mentions
            if m.head not in removed
        ]
        if mentions:
            entities.append(Entity(tuple(mentions), entity.id))
    return _rebuilt(document, words, entities, moved)


def node_numbers(zeros: Sequence[Zero]) -> list[int]:
    """The word numbers that `with_zeros` gives their nodes."""
    return [zero.parent + index + 1 for index, zero in enumerate(zeros)]


def with_zeros(document: Document, zeros: Sequence[Zero]) -> Document:
    """The document with an empty node for each zero. `zeros` must be in the order of their parents.

    A node gets no ID, as it is from no file. A mention that goes on past its parent takes it in.
    """
    if not zeros:
        return document
    parents = [zero.parent for zero in zeros]

    def moved(word: int) -> int:
        return word + bisect_left(parents, word)

    def widened(mention: Mention) -> Mention:
        members = set(mention.words)
        runs = (
            range(moved(w), moved(w + 1) if w + 1 in members else moved(w) + 1)
            for w in mention.words
        )
        return replace(
            mention, words=tuple(w for run in runs for w in run), head=moved(mention.head)
        )

    words = []
    for number, word in enumerate(document.words):
        words.append(_renumbered(word, moved, ()))
        offsets = word.offsets and (word.offsets[1], word.offsets[1])
        for zero in zeros[bisect_left(parents, number) : bisect_left(parents, number + 1)]:
            deps = ((moved(number), zero.relation),)
            words.append(Word("_", deps=deps, is_empty=True, offsets=offsets))
    entities = [Entity(tuple(map(widened, e.mentions)), e.id) for e in document.entities]
    return _rebuilt(document, words, entities, moved)


def _renumbered(word: Word, moved: Callable[[int], int], removed: Collection[int]) -> Word:
    if word.parent is None and not word.deps:
        return word
    return replace(
        word,
        parent=word.parent if word.parent in (None, ROOT) else moved(word.parent or 0),
        deps=tuple((p if p == ROOT else moved(p), r) for p, r in word.deps if p not in removed),
    )


def _rebuilt(
    document: Document, words: list[Word], entities: list[Entity], moved: Callable[[int], int]
) -> Document:
    sentences = (replace(s, start=moved(s.start), end=moved(s.end)) for s in document.sentences)
    return replace(
        document, words=tuple(words), sentences=tuple(sentences), entities=tuple(entities)
    )

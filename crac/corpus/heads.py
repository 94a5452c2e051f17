"""The head word of a mention: finding it in the tree, and the piece that holds it."""

from collections.abc import Iterable, Sequence

from crac.corpus.document import ROOT, Document, Word


def tree_head(document: Document, words: Sequence[int]) -> int | None:
    """The head that udapi's `corefud.MoveHead` gives a mention headed by its first word.

    `words` are ascending and in one sentence. None if they have no tree. udapi can differ where
    no word governs the rest: it sometimes takes one far nearer the root, and we take the first.
    """
    nodes, inside = document.words, set(words)
    if any(nodes[word].parent is None and not nodes[word].is_empty for word in words):
        return None
    tops = [word for word in words if nodes[word].parent not in inside]
    if len(tops) == 1:
        return tops[0]

    # Of several tops, prefer those that no enhanced dependency attaches inside the mention.
    attached = {word: [parent in inside for parent in _parents(nodes[word])] for word in tops}
    tops = [w for w in tops if not any(attached[w])] or [w for w in tops if not all(attached[w])]
    if len(tops) < 2:
        return (tops or words)[0]

    # A top that governs all the others, through words outside the mention, is the head.
    anchors = {anchor for word in tops if (anchor := _anchor(nodes, word)) is not None}
    for word in tops:
        if word in anchors and all(_governs(nodes, word, anchor) for anchor in anchors):
            return word
    return tops[0]


def piece_with_head(document: Document, words: Iterable[int], head: int) -> tuple[int, int]:
    """The first and last word of the unbroken piece of a mention that holds its head.

    An empty node that the mention skips makes no gap, since it makes none in the text.
    """
    members = set(words)

    def edge(step: int) -> int:
        last = word = head
        while 0 <= (word := word + step) < len(document.words):
            if word in members:
                last = word
            elif not document.words[word].is_empty:
                break
        return last

    return edge(-1), edge(1)


def overt_dependency(words: Sequence[Word], node: int) -> tuple[int, str] | None:
    """The first of an empty node's dependencies whose parent is an overt word."""
    return next(((p, r) for p, r in words[node].deps if p != ROOT and not words[p].is_empty), None)


def has_placeholder_heads(documents: Iterable[Document]) -> bool:
    """Whether there is no tree, and every mention of several words is headed by its first.

    One document that `lacks_heads` is enough, as in a corpus of predictions with some corrected.
    """
    documents = list(documents)
    if any(document.lacks_heads for document in documents):
        return True
    found = False
    for document in documents:
        if any(word.parent is not None for word in document.words):
            return False
        for entity in document.entities:
            if any(mention.head != mention.start for mention in entity.mentions):
                return False
            found = found or any(len(mention.words) > 1 for mention in entity.mentions)
    return found


def _parents(word: Word) -> list[int]:
    if word.deps:
        return [parent for parent, _ in word.deps]
    return [] if word.parent is None else [word.parent]


def _anchor(nodes: Sequence[Word], word: int) -> int | None:
    """A word's place in the basic tree: an empty node takes that of its first overt parent."""
    if not nodes[word].is_empty:
        return word
    return next((p for p in _parents(nodes[word]) if p == ROOT or not nodes[p].is_empty), None)


def _governs(nodes: Sequence[Word], ancestor: int, word: int | None) -> bool:
    seen = set()
    while word is not None and word not in (ROOT, ancestor) and word not in seen:
        seen.add(word)
        word = nodes[word].parent
    return word == ancestor

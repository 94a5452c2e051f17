"""A document as both formats of the LLM track show it: one row of tokens, with `##` for zeros."""

import re
from bisect import bisect_right
from dataclasses import replace

from crac.corpus.document import Document, Entity, Mention, Sentence, Word, mention_order
from crac.corpus.formats.base import Losses
from crac.corpus.heads import overt_dependency, piece_with_head, tree_head
from crac.corpus.zeros import Zero, node_numbers, with_zeros, without_empty_nodes

ZERO = "##"
ZERO_RELATION = "dep"
"""The formats give no relation, and this is UD's for one that is unknown."""


def token_of(word: Word) -> str:
    if word.is_empty:
        return ZERO + ("" if word.form == "_" else unspaced(word.form))
    return unspaced(word.form) if word.form.strip("\ufeff") else "_"  # a BOM is not read back


def unspaced(form: str) -> str:
    return re.sub(r"[\s\0]", "_", form)


def mention_of(document: Document, first: int, last: int) -> Mention:
    """The mention of these words and those between, with the head that the tree gives it."""
    words = tuple(range(first, last + 1))
    head = tree_head(document, words)
    return Mention(words, first if head is None else head)


def with_named_zeros(
    document: Document, zeros: list[tuple[int, str]]
) -> tuple[Document, list[int]]:
    """Insert a node for each parent and form, in the order of the parents; also their numbers."""
    nodes = [Zero(parent, ZERO_RELATION) for parent, _ in zeros]
    document, numbers = with_zeros(document, nodes), node_numbers(nodes)
    words = list(document.words)
    for number, (_, form) in zip(numbers, zeros, strict=True):
        words[number] = replace(words[number], form=form)
    return replace(document, words=tuple(words)), numbers


def fit_tokens(document: Document, lost: Losses) -> Document:
    """Move each empty node behind its parent, and cut each mention to the piece with its head.

    What the skeleton restores, such as sentences and trees, does not count as lost.
    """
    lost["{} document(s) without words"] += not document.words
    moved, numbers = _zeros_after_parents(document, lost)
    entities = []
    for entity in document.entities:
        pieces: dict[tuple[int, ...], Mention] = {}
        for mention in entity.mentions:
            words, head = [numbers[word] for word in mention.words], numbers[mention.head]
            piece = mention_of(moved, *piece_with_head(moved, words, head))
            is_cut = not set(words) <= set(piece.words)
            lost["the headless pieces of {} discontinuous mention(s)"] += is_cut
            lost["{} head(s) that the tree does not give"] += piece.head != head
            lost["{} repeated mention(s)"] += piece.words in pieces
            pieces[piece.words] = piece
        entities.append(Entity(tuple(sorted(pieces.values(), key=mention_order)), entity.id))
    return moved.with_entities(tuple(entities))


def _zeros_after_parents(document: Document, lost: Losses) -> tuple[Document, dict[int, int]]:
    """The document without entities, and the new number of each of its words."""
    overt = [n for n, word in enumerate(document.words) if not word.is_empty]
    hosts = []
    for sentence in document.sentences:
        for node in range(sentence.start, sentence.end):
            if (word := document.words[node]).is_empty:
                host = _host(document, sentence, node)
                hosts.append((bisect_right(overt, host) - 1, node))
                lost["the relations of {} empty node(s)"] += any(
                    relation != ZERO_RELATION for _, relation in word.deps
                )
                lost["a parent of {} empty node(s)"] += any(p != host for p, _ in word.deps)
    hosts.sort()
    moved, placed = with_named_zeros(
        without_empty_nodes(document.with_entities(())),
        [(host, document.words[node].form) for host, node in hosts],
    )
    numbers = dict(
        zip(overt, (n for n, w in enumerate(moved.words) if not w.is_empty), strict=True)
    )
    return moved, numbers | {node: n for (_, node), n in zip(hosts, placed, strict=True)}


def _host(document: Document, sentence: Sentence, node: int) -> int:
    """An empty node's first parent that is a word; without one, the nearest word before it."""
    if edge := overt_dependency(document.words, node):
        return edge[0]
    nearest = [*reversed(range(sentence.start, node)), *range(node, sentence.end)]
    return next(word for word in nearest if not document.words[word].is_empty)

"""Giving a CoNLL-U file the empty nodes of the documents that are written into it."""

from collections import defaultdict
from collections.abc import Sequence

from crac.corpus.document import ROOT, Document, Sentence
from crac.corpus.formats.conllu_blocks import DEPREL, DEPS, FORM, HEAD, ID, Block

_Edges = list[tuple[str, str]]  # the ID of a parent, and a relation


def replace_empty_nodes(documents: Sequence[tuple[list[Block], Document]]) -> None:
    """Change the blocks in place. Where the documents have the file's own nodes, nothing changes.

    UD wants a connected enhanced graph in every sentence of a file with an empty node. So once a
    node is added, the words without DEPS get their HEAD and DEPREL there.
    """
    pairs = [
        (block, document, sentence)
        for blocks, document in documents
        for block, sentence in zip(blocks, document.sentences, strict=True)
    ]
    changed = [_replace(*pair) for pair in pairs]
    if any(changed):
        rows = (row for block, _, _ in pairs for row in block.rows)
        if any(row[DEPS] != "_" or "." in row[ID] for row in rows):
            for block, _, _ in pairs:
                _connect(block)


def _replace(block: Block, document: Document, sentence: Sentence) -> bool:
    """Whether the sentence's nodes differed. If so, all are written anew."""
    words = document.words[sentence.start : sentence.end]
    own = [(row[ID], row[FORM]) for row in block.rows if "." in row[ID]]
    if own == [(word.id, word.form) for word in words if word.is_empty]:
        return False
    ids = node_ids(document, sentence)
    after: dict[str, list[list[str]]] = defaultdict(list)
    for number, word in enumerate(words, sentence.start):
        if word.is_empty:
            deps = _format([(ids[parent], relation) for parent, relation in word.deps])
            tags = [word.lemma or "_", word.upos or "_", "_", word.feats or "_"]
            row = [ids[number], word.form, *tags, "_", "_", deps, "_"]
            after[ids[number].partition(".")[0]].append(row)
    rows = after["0"]
    for row in block.rows:
        if "." not in row[ID]:
            if "." in row[DEPS]:
                row[DEPS] = _format([edge for edge in _parse(row[DEPS]) if "." not in edge[0]])
            rows += [row, *after[row[ID]]]
    block.rows = rows
    return True


def node_ids(document: Document, sentence: Sentence) -> dict[int, str]:
    """The CoNLL-U ID of each of the sentence's words, by its number, and that of ROOT."""
    ids = {ROOT: "0"}
    n_words = n_empty = 0
    for number in range(sentence.start, sentence.end):
        is_empty = document.words[number].is_empty
        n_words, n_empty = (n_words, n_empty + 1) if is_empty else (n_words + 1, 0)
        ids[number] = f"{n_words}.{n_empty}" if is_empty else str(n_words)
    return ids


def _connect(block: Block) -> None:
    """Give each word that the enhanced graph does not reach its edge of the basic tree."""
    nodes = block.nodes()
    children = defaultdict(list)
    for row in nodes:
        for parent, _ in _parse(row[DEPS]):
            children[parent].append(row[ID])
    waiting, reached = ["0"], set()
    while waiting:
        if (node := waiting.pop()) not in reached:
            reached.add(node)
            waiting += children[node]
    for row in nodes:
        if row[ID] not in reached and "." not in row[ID]:
            edge = (row[HEAD], row[DEPREL]) if row[HEAD].isdecimal() else ("0", "root")
            row[DEPS] = _format([*_parse(row[DEPS]), edge])


def _parse(deps: str) -> _Edges:
    parts = (edge.partition(":") for edge in deps.split("|") if deps not in ("_", ""))
    return [(parent, relation) for parent, _, relation in parts]


def _format(edges: _Edges) -> str:
    def order(edge: tuple[str, str]) -> tuple[list[tuple[int, str]], str]:
        return [(len(part), part) for part in edge[0].split(".")], edge[1]

    return "|".join(":".join(edge) for edge in sorted(set(edges), key=order)) or "_"

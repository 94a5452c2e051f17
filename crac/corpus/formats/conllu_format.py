"""A valid CoNLL-U file for documents that came from plain text or another format."""

import re
import unicodedata
from collections.abc import Iterable

from crac.corpus.document import ROOT, Document, Sentence, Word
from crac.corpus.formats.conllu_blocks import Block
from crac.corpus.formats.conllu_nodes import node_ids
from crac.corpus.formats.conllu_write import annotate
from crac.corpus.text.offsets import writable


def format_conllu(documents: Iterable[Document]) -> str:
    """Valid at UD level 2, with a placeholder tree where there is none.

    Sentence ids are made unique. A document without words cannot be written and is left out.
    """
    documents = [document for document in documents if document.words]
    # UD wants enhanced dependencies in all sentences or in none, and empty nodes need them.
    enhanced = any(w.deps or w.is_empty for document in documents for w in document.words)
    taken: set[str] = set()
    layout = []
    for number, document in enumerate(documents, 1):
        name = _legal(document.id) if document.id.strip() else f"doc{number}"
        blocks = []
        for index, sentence in enumerate(document.sentences, 1):
            sent_id = re.sub(r"[\s/]", "_", _legal(sentence.id or f"{name}-{index}"))
            while sent_id in taken:
                sent_id += f"-{len(taken)}"
            taken.add(sent_id)
            blocks.append(_block(document, sentence, sent_id, enhanced))
        blocks[0].comments.insert(0, f"# newdoc id = {name.replace(' ', '_')}")
        layout.append((blocks, document))
    return annotate(layout)


def _legal(text: str) -> str:
    """Composed characters and single inner spaces, as UD demands of a column."""
    return unicodedata.normalize("NFC", " ".join(writable(text).split())) or "_"


def _block(document: Document, sentence: Sentence, sent_id: str, enhanced: bool) -> Block:
    words = {n: document.words[n] for n in range(sentence.start, sentence.end)}
    ids = node_ids(document, sentence)
    surface = [number for number, word in words.items() if not word.is_empty]
    tree = _tree({number: words[number] for number in surface})
    rows, text = [], ""
    for number, word in words.items():
        form = _legal(word.form)
        head, deprel, deps, joined = "_", "_", word.deps, False
        if word.is_empty:
            deps = deps or ((surface[0], "dep"),)
        else:
            parent, deprel = tree[number]
            head, deps = ids[parent], deps or (tree[number],)
            joined = not word.space_after and number != surface[-1]
            if joined:  # a following combining mark must not fuse with this word in `# text`
                following = next(n for n in range(number + 1, sentence.end) if n in tree)
                pair = form + _legal(words[following].form)
                joined = unicodedata.is_normalized("NFC", pair)
            text += form if joined else f"{form} "
        edges = "|".join(f"{ids[parent]}:{relation}" for parent, relation in sorted(set(deps)))
        lemma, upos, feats = _legal(word.lemma or ""), word.upos or "X", word.feats or "_"
        columns = [ids[number], form, lemma, upos, "_", feats, head, deprel]
        rows.append([*columns, edges if enhanced else "_", "SpaceAfter=No" if joined else "_"])
    comments = [f"# sent_id = {sent_id}", f"# text = {text.rstrip()}"]
    if sentence.addressee:
        comments.insert(1, f"# addressee = {_legal(sentence.addressee)}")
    if sentence.speaker:
        comments.insert(1, f"# speaker = {_legal(sentence.speaker)}")
    return Block(0, comments, rows)


def _tree(words: dict[int, Word]) -> dict[int, tuple[int, str]]:
    """Each word's parent and relation: its own if the sentence has a whole tree."""
    own = {n: (w.parent, w.deprel or "dep") for n, w in words.items() if w.parent is not None}
    if len(own) == len(words) and sum(parent == ROOT for parent, _ in own.values()) == 1:
        return own
    first = min(words)
    return {number: (ROOT, "root") if number == first else (first, "dep") for number in words}

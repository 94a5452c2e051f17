"""Putting entities into a CoNLL-U file, and changing nothing else in it but empty nodes."""

import logging
import re
from collections.abc import Iterable

from crac.corpus.document import Document
from crac.corpus.formats.brackets import DECLARATION, write_brackets
from crac.corpus.formats.conllu_blocks import FORM, ID, MISC, Block, comment_key, read_blocks
from crac.corpus.formats.conllu_nodes import replace_empty_nodes
from crac.corpus.wellformed import legal_entities
from crac.errors import InputError
from crac.source import Source

logger = logging.getLogger(__name__)

_COREFERENCE = re.compile(r"\s*(?:Entity|Bridge|SplitAnte)\s*=")


def write_conllu(source: Source, documents: Iterable[Document]) -> str:
    """The text of `source`, with the documents' entities and empty nodes in place of its own.

    The documents must have its sentences and overt words.
    """
    layout, documents = list(read_blocks(source)), list(documents)
    if len(layout) != len(documents):
        raise InputError(source, None, f"has {len(layout)} documents, not {len(documents)}")
    for blocks, document in zip(layout, documents, strict=True):
        expected = [[row[FORM] for row in block.rows if row[ID].isdecimal()] for block in blocks]
        sentences = (document.words[s.start : s.end] for s in document.sentences)
        if expected != [[w.form for w in words if not w.is_empty] for words in sentences]:
            cause = f"does not have the words of document {document.id}"
            raise InputError(source, blocks[0].line, cause)
    pairs = list(zip(layout, documents, strict=True))
    replace_empty_nodes(pairs)
    return annotate(pairs)


def annotate(documents: Iterable[tuple[list[Block], Document]]) -> str:
    """Print each document's blocks with its entities, numbered through the whole file."""
    lines = []
    next_id = 1
    for blocks, document in documents:
        entities = legal_entities(document, document.entities)
        given, kept = (sum(len(e.mentions) for e in es) for es in (document.entities, entities))
        if kept < given:
            message = "%s: left out %d repeated, crossing or cross-sentence mention(s)"
            logger.warning(message, document.id, given - kept)
        brackets = write_brackets(entities, first_id=next_id)
        next_id += len(entities)
        word = -1
        for block in blocks:
            lines += _comments(block, declare=block is blocks[0])
            for row in block.rows:
                is_node = "-" not in row[ID]
                word += is_node
                misc = _misc(row[MISC], brackets.get(word) if is_node else None)
                lines.append("\t".join((*row[:MISC], misc)))
            lines.append("")
    return "".join(f"{line}\n" for line in lines)


def _comments(block: Block, *, declare: bool) -> list[str]:
    position = newdoc[0] + 1 if (newdoc := block.newdoc()) else 0
    before, after = (
        [comment for comment in part if comment_key(comment) != "global.Entity"]
        for part in (block.comments[:position], block.comments[position:])
    )
    return [*before, f"# global.Entity = {DECLARATION}", *after] if declare else before + after


def _misc(column: str, brackets: str | None) -> str:
    attributes = [
        attribute
        for attribute in ([] if column == "_" else column.split("|"))
        if not _COREFERENCE.match(attribute)
    ]
    if brackets:
        later = (i for i, attribute in enumerate(attributes) if attribute.lower() > "entity=")
        attributes.insert(next(later, len(attributes)), f"Entity={brackets}")
    return "|".join(attributes) or "_"

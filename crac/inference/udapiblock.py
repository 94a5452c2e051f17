"""The udapi block `.crac.inference.UdapiBlock`; udapi dictates the name of this module."""

import logging
from typing import Any

from udapi.block.corefud.delete import Delete
from udapi.core.block import Block
from udapi.core.document import Document
from udapi.core.node import Node

from crac.corpus.catalog import has_zeros
from crac.corpus.document import Word
from crac.corpus.formats.brackets import DECLARATION
from crac.corpus.formats.conllu import read_conllu
from crac.corpus.limits import check_limits
from crac.corpus.text.detection import with_language
from crac.corpus.text.languages import AUTO
from crac.corpus.zeros import has_empty_nodes
from crac.errors import CracError
from crac.inference.api.arguments import checked_language, checked_threshold
from crac.inference.dispatch import Job, predict_jobs, router
from crac.inference.loading import load
from crac.source import Source

logger = logging.getLogger(__name__)


class UdapiBlock(Block):
    """Replace a document's coreference with the model's, using its trees and empty nodes."""

    def __init__(
        self,
        model: str | None = None,
        treebank: str | None = None,
        language: str | None = None,
        singletons: bool = True,
        given_mentions: bool = False,
        device: str | None = None,
        zeros: bool = False,
        threshold: float | str | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._threshold = checked_threshold(_number(threshold))
        self._predictor, _ = load(model, device, "auto")
        self._treebank, self._route = treebank, router(self._predictor)
        self._language = checked_language(language, treebank, self._predictor.treebanks)
        if self._language != AUTO:
            self._route(treebank, self._language)  # refuses now what the model cannot serve
        self._singletons, self._given = bool(singletons), bool(given_mentions)
        self._zeros = bool(zeros)
        if self._zeros:
            self._predictor.check_zeros(given_mentions=self._given)
        self._warns = not self._zeros and treebank is not None and has_zeros(treebank)
        self._n_entities = 0  # ids must be unique in a file, which may come document by document

    def process_document(self, document: Document) -> None:
        nodes = [node for tree in document.trees for node in tree.descendants_and_empty]
        if not nodes:
            return
        source = Source.from_bytes("udapi document", document.to_conllu_string().encode())
        parts = [
            with_language(d, self._language) for d in read_conllu(source, entities=self._given)
        ]
        for part in parts:
            check_limits(part)
        has_nodes = any(map(has_empty_nodes, parts))
        if self._warns and not has_nodes:
            logger.warning("a document has no empty nodes; zeros=1 predicts its dropped pronouns")
        self._warns = False  # the first document shows what kind of file it is
        zeros = self._zeros and not has_nodes
        results = predict_jobs(
            self._predictor,
            (Job(part, self._route(self._treebank, part.language), zeros) for part in parts),
            singletons=self._singletons,
            given_mentions=self._given,
            threshold=self._threshold,
        )
        predicted = [part for part, _ in results]
        if zeros:
            nodes = _add_zeros(nodes, [word for part in predicted for word in part.words])
        Delete().process_document(document)
        document.meta["global.Entity"] = DECLARATION
        offset = 0
        for part in predicted:
            for entity in part.entities:
                self._n_entities += 1
                created = document.create_coref_entity(eid=f"e{self._n_entities}")
                for mention in entity.mentions:
                    words = [nodes[offset + word] for word in mention.words]
                    created.create_mention(head=nodes[offset + mention.head], words=words)
            offset += len(part.words)


def _number(threshold: float | str | None) -> float | None:
    """udapy passes all but whole numbers as strings."""
    try:
        return float(threshold) if isinstance(threshold, str) else threshold
    except ValueError:
        raise CracError(f"threshold must be a number from 0 to 1, not {threshold!r}") from None


def _add_zeros(nodes: list[Node], words: list[Word]) -> list[Node]:
    """Create the predicted empty nodes, and return all nodes in the order of `words`."""
    overt, parent, in_order = iter(nodes), nodes[0], []
    for word in words:
        if word.is_empty:
            in_order.append(parent.create_empty_child(word.deps[0][1]))
        else:
            in_order.append(parent := next(overt))
    for node in nodes:  # UD wants DEPS in every sentence of a file with an empty node
        if not node.deps:
            node.deps = [{"parent": node.parent, "deprel": node.deprel}]
    return in_order

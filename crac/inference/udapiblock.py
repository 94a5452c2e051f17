"""The udapi block `.crac.inference.UdapiBlock`; udapi dictates the name of this module."""

from typing import Any

from udapi.block.corefud.delete import Delete
from udapi.core.block import Block
from udapi.core.document import Document

from crac.corpus.formats.brackets import DECLARATION
from crac.corpus.formats.conllu import read_conllu
from crac.corpus.limits import check_limits
from crac.inference.predictor import Predictor
from crac.source import Source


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
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._predictor = Predictor.load(model, device=device)
        self._route = self._predictor.route(treebank=treebank, language=language)
        self._singletons, self._given = bool(singletons), bool(given_mentions)
        self._n_entities = 0  # ids must be unique in a file, which may come document by document

    def process_document(self, document: Document) -> None:
        nodes = [node for tree in document.trees for node in tree.descendants_and_empty]
        if not nodes:
            return
        source = Source.from_bytes("udapi document", document.to_conllu_string().encode())
        parts = read_conllu(source, entities=self._given)
        for part in parts:
            check_limits(part)
        predicted = list(
            self._predictor.predict(
                parts, self._route, singletons=self._singletons, given_mentions=self._given
            )
        )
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

"""The spaCy component `crac`: each entity becomes `doc.spans["coref_clusters_<n>"]`."""

import re
import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from spacy.language import Language
from spacy.tokens import Doc, SpanGroup
from spacy.util import minibatch

import crac
from crac.corpus.text.offsets import encodable
from crac.corpus.text.tokenizer import split_sentences

if TYPE_CHECKING:
    from crac.inference.api.resolver import Resolver

_loading = threading.Lock()


@dataclass
class CoreferenceComponent:
    """It holds only its settings, so a pipeline is saved and pickled without the weights."""

    model: str | None
    language: str | None
    treebank: str | None
    singletons: bool
    device: str | None
    prefix: str

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for docs in minibatch(stream, size=batch_size):
            layouts = [self._sentences(doc) for doc in docs]
            with _loading:
                resolver = _load(self.model, self.device)
            results = resolver.predict_many(
                (
                    [[doc[i].text for i in sentence] for sentence in layout]
                    for doc, layout in zip(docs, layouts, strict=True)
                ),
                language=None if self.treebank else self.language,
                treebank=self.treebank,
                singletons=self.singletons,
            )
            for doc, layout, result in zip(docs, layouts, results, strict=True):
                self._annotate(doc, [i for sentence in layout for i in sentence], result)
                yield doc

    def _sentences(self, doc: Doc) -> list[list[int]]:
        """The indexes of each sentence's tokens, less whitespace, by the pipeline's own ends."""
        if len(doc) > 1 and doc.has_annotation("SENT_START"):
            starts = {sentence.start_char for sentence in doc.sents}
        else:
            starts = {words[0][0] for words in split_sentences(encodable(doc.text), self.language)}
        sentences: list[list[int]] = [[]]
        for token in doc:
            if token.idx in starts:
                sentences.append([])
            if not token.is_space:
                sentences[-1].append(token.i)
        return sentences

    def _annotate(self, doc: Doc, tokens: list[int], result: "crac.Document") -> None:
        for key in list(doc.spans):
            if re.fullmatch(rf"{re.escape(self.prefix)}_\d+", key):
                del doc.spans[key]
        for number, entity in enumerate(result.entities, 1):
            name, mentions = f"{self.prefix}_{number}", entity.mentions
            attrs = {
                "heads": [tokens[mention.head] for mention in mentions],
                "confidences": [mention.confidence for mention in mentions],
                "main": mentions.index(entity.main),
            }
            spans = [doc[tokens[m.start] : tokens[m.end - 1] + 1] for m in mentions]
            doc.spans[name] = SpanGroup(doc, name=name, attrs=attrs, spans=spans)


@Language.factory(
    "crac",
    assigns=["doc.spans"],
    default_config={
        "model": None,
        "treebank": None,
        "singletons": True,
        "device": None,
        "prefix": "coref_clusters",
    },
)
def make_component(
    nlp: Language,
    name: str,
    model: str | None,
    treebank: str | None,
    singletons: bool,
    device: str | None,
    prefix: str,
) -> CoreferenceComponent:
    language = None if nlp.lang == "xx" else nlp.lang
    return CoreferenceComponent(model, language, treebank, singletons, device, prefix)


@cache
def _load(model: str | None, device: str | None) -> "Resolver":
    return crac.load(model, device=device)

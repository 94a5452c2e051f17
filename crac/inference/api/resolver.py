"""The library's one working object: texts in, documents with entities out."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from crac.corpus import document as corpus
from crac.corpus.catalog import language_of
from crac.corpus.text.tokenizer import base_language
from crac.errors import CracError
from crac.inference.api.arguments import Spans, Text, to_document
from crac.inference.api.results import Document

if TYPE_CHECKING:
    from crac.inference.predictor import Predictor
    from crac.inference.routing import Route


class Resolver:
    """A loaded model, made by `crac.load`. Several threads may call one at the same time."""

    def __init__(self, predictor: "Predictor") -> None:
        self._predictor = predictor

    def predict(
        self,
        text: Text,
        *,
        language: str | None = None,
        treebank: str | None = None,
        mentions: Spans | None = None,
        singletons: bool = True,
        zeros: bool = False,
    ) -> Document:
        """Resolve a string, or a list of sentences that are lists of tokens.

        `language` chooses the tokeniser and the model's nearest treebank; `treebank` names one.
        With `mentions`, only those are clustered. They are `(start, end)` with the end excluded:
        characters of a string, or tokens counted through all the token lists. With `zeros`, dropped
        pronouns are found too, as mentions without text.
        """
        (document,) = self.predict_many(
            [text],
            language=language,
            treebank=treebank,
            mentions=None if mentions is None else [mentions],
            singletons=singletons,
            zeros=zeros,
        )
        return document

    def predict_many(
        self,
        texts: Iterable[Text],
        *,
        language: str | None = None,
        treebank: str | None = None,
        mentions: Iterable[Spans] | None = None,
        singletons: bool = True,
        zeros: bool = False,
    ) -> Iterator[Document]:
        """Resolve texts lazily, in order and in batches. `mentions` has an item for each text."""
        if isinstance(texts, str | bytes | Mapping) or not isinstance(texts, Iterable):
            got = type(texts).__name__
            raise TypeError(f"expected an iterable of texts, got {got}: use predict for one text")
        for name, value in (("language", language), ("treebank", treebank)):
            if not isinstance(value, str | None):
                raise TypeError(f"{name} must be a string, got {type(value).__name__}")
        route = self._predictor.route(treebank=treebank, language=base_language(language))
        language = language or (treebank and language_of(treebank))
        if not isinstance(zeros, bool):
            raise TypeError(f"zeros must be True or False, got {zeros!r}")
        if zeros:
            self._predictor.check_zeros(given_mentions=mentions is not None)
        documents = _documents(texts, mentions, language)
        return self._results(documents, route, language, singletons, mentions is not None, zeros)

    def _results(
        self,
        documents: Iterator[corpus.Document],
        route: "Route",
        language: str | None,
        singletons: bool,
        given_mentions: bool,
        zeros: bool,
    ) -> Iterator[Document]:
        """The predictor reads ahead, so a bad text's error waits for the results before it."""
        faults: list[Exception] = []

        def until_fault() -> Iterator[corpus.Document]:
            try:
                yield from documents
            except (CracError, TypeError) as fault:
                faults.append(fault)

        for document in self._predictor.predict(
            until_fault(), route, singletons=singletons, given_mentions=given_mentions, zeros=zeros
        ):
            yield Document(
                document, language=language, pronouns=self._predictor.pronouns, zeros=zeros
            )
        if faults:
            raise faults[0]


def _documents(
    texts: Iterable[Text], mentions: Iterable[Spans] | None, language: str | None
) -> Iterator[corpus.Document]:
    lists = None if mentions is None else iter(mentions)
    for number, text in enumerate(texts, 1):
        spans = None if lists is None else next(lists, None)
        if lists is not None and spans is None:
            raise CracError(f"mentions has no list for text {number}")
        yield to_document(text, id=f"doc{number}", language=language, mentions=spans)
    if lists is not None and next(lists, None) is not None:
        raise CracError("mentions has more lists than there are texts")

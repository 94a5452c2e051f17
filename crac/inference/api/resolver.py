"""The library's one working object: texts in, documents with entities out."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from crac.corpus.text.languages import AUTO
from crac.inference.api.arguments import (
    Spans,
    Speakers,
    Text,
    check_flags,
    checked_language,
    checked_threshold,
    to_documents,
)
from crac.inference.api.results import Document
from crac.inference.dispatch import Job, predict_jobs, router
from crac.inference.loading import Origin, load, reload

if TYPE_CHECKING:
    from crac.inference.predictor import Predictor


class Resolver:
    """A loaded model, made by `crac.load`. Several threads may call one at the same time.

    Its pickle says only how to load it, which a process does once, when it first predicts.
    """

    def __init__(self, predictor: "Predictor", origin: Origin | None = None) -> None:
        self._loaded: Predictor | None = predictor
        self._origin = origin

    def predict(
        self,
        text: Text,
        *,
        language: str | None = None,
        treebank: str | None = None,
        mentions: Spans | None = None,
        speakers: Speakers | None = None,
        singletons: bool = True,
        zeros: bool = False,
        threshold: float | None = None,
        markdown: bool = False,
    ) -> Document:
        """Resolve a string, or a list of sentences that are lists of tokens.

        `language` is a name, a code or `auto`. It chooses the tokeniser and the model's nearest
        treebank; `treebank` names one. With `mentions`, only those are clustered. They are
        `(start, end)` with the end excluded: characters of a string, or tokens counted through all
        the token lists. `speakers` has a name or None for each token list, or for each line of a
        string. With `zeros`, dropped pronouns are found too, as mentions without text. With a
        `threshold`, a mention joins an entity only if its confidence is at least that.
        """
        (document,) = self.predict_many(
            [text],
            language=language,
            treebank=treebank,
            mentions=None if mentions is None else [mentions],
            speakers=None if speakers is None else [speakers],
            singletons=singletons,
            zeros=zeros,
            threshold=threshold,
            markdown=markdown,
        )
        return document

    def predict_many(
        self,
        texts: Iterable[Text],
        *,
        language: str | None = None,
        treebank: str | None = None,
        mentions: Iterable[Spans] | None = None,
        speakers: Iterable[Speakers | None] | None = None,
        singletons: bool = True,
        zeros: bool = False,
        threshold: float | None = None,
        markdown: bool = False,
    ) -> Iterator[Document]:
        """Resolve texts lazily, in order and in batches.

        `mentions` and `speakers` have an item for each text.
        """
        if isinstance(texts, str | bytes | Mapping) or not isinstance(texts, Iterable):
            got = type(texts).__name__
            raise TypeError(f"expected an iterable of texts, got {got}: use predict for one text")
        check_flags(zeros=zeros, markdown=markdown)
        predictor, given_mentions = self._predictor(), mentions is not None
        language, route = (
            checked_language(language, treebank, predictor.treebanks),
            router(predictor),
        )
        if language != AUTO:
            route(treebank, language)  # refuses now what the model cannot serve
        if zeros:
            predictor.check_zeros(given_mentions=given_mentions)
        documents = to_documents(texts, language, mentions, speakers, markdown=markdown)
        results = predict_jobs(
            predictor,
            (Job(document, route(treebank, document.language), zeros) for document in documents),
            singletons=singletons,
            given_mentions=given_mentions,
            threshold=checked_threshold(threshold),
        )
        return (
            Document(document, treebank=taken.treebank, pronouns=predictor.pronouns, zeros=zeros)
            for document, taken in results
        )

    def add_adapter(self, source: str | Path) -> str:
        """Serve an exported adapter, from a folder or a hub id, by default; return its treebank.

        No file changes. The model is loaded anew, so calls that are under way finish without it.
        """
        assert self._origin is not None
        old = self._origin
        predictor, origin = load(old.sources, old.device, old.precision, (*old.adapters, source))
        self._loaded, self._origin = predictor, origin
        return predictor.added[-1]

    def _predictor(self) -> "Predictor":
        """Loading waits until here, as a pool of processes hangs on an error in unpickling."""
        if self._loaded is None:
            assert self._origin is not None
            self._loaded = reload(self._origin)
        return self._loaded

    def __getstate__(self) -> dict[str, Any]:
        if self._origin is None:
            raise TypeError("only a Resolver that crac.load made can be pickled")
        return {"_loaded": None, "_origin": self._origin}

"""The spaCy component `crac`: each entity becomes `doc.spans["coref_clusters_<n>"]`."""

import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch, raise_error

from crac.corpus.catalog import load_treebanks
from crac.corpus.document import Document
from crac.corpus.text.languages import AUTO, language_code
from crac.errors import CracError
from crac.inference.api.arguments import checked_language, checked_threshold
from crac.inference.api.rewriting import STYLES, main_mentions, replace_pronouns
from crac.inference.dispatch import Job, predict_jobs, router
from crac.inference.loading import load, stored_treebanks
from crac.inference.spacy_docs import annotate, register_extensions, to_document

if TYPE_CHECKING:
    from crac.inference.predictor import Predictor

ErrorHandler = Callable[[str, Any, list[Doc], Exception], Any]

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
    precision: str = "auto"
    threshold: float | None = None
    style: str = "replace"
    descriptions: bool = False
    name: str = "crac"
    error_handler: ErrorHandler = field(default_factory=lambda: raise_error)

    def __call__(self, doc: Doc, *, resolve_text: bool = True) -> Doc:
        """The pipeline itself hands an error here to the error handler."""
        (document,) = self._predict([doc])
        return self._annotate(doc, document, resolve_text)

    def pipe(
        self, stream: Iterable[Doc], *, batch_size: int = 128, resolve_text: bool = True
    ) -> Iterator[Doc]:
        """A doc that fails goes to the error handler, and is left out if that raises nothing."""
        for docs in minibatch(stream, size=batch_size):
            self._prepare()  # a fault in the settings is no doc's
            try:
                documents: list[Document | None] = [*self._predict(docs)]
            except Exception:
                documents = [None] * len(docs)  # only one by one will show whose fault it is
            for doc, document in zip(docs, documents, strict=True):
                try:
                    self._annotate(doc, document or self._predict([doc])[0], resolve_text)
                except Exception as error:
                    self.error_handler(self.name, self, [doc], error)
                else:
                    yield doc

    def set_error_handler(self, error_handler: ErrorHandler) -> None:
        self.error_handler = error_handler

    def get_error_handler(self) -> ErrorHandler:
        return self.error_handler

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update({"error_handler": raise_error} | state)
        register_extensions()

    def _prepare(self) -> tuple["Predictor", str | None]:
        """The model, and the language that the settings mean to it."""
        with _loading:
            predictor = _load(self.model, self.device, self.precision)
        language = checked_language(self.language, self.treebank, predictor.treebanks)
        if self.treebank or language != AUTO:
            _router(predictor)(self.treebank, language)
        return predictor, language

    def _predict(self, docs: list[Doc]) -> list[Document]:
        predictor, language = self._prepare()
        documents, route = (to_document(doc, language) for doc in docs), _router(predictor)
        jobs = (Job(document, route(self.treebank, document.language)) for document in documents)
        options = {"singletons": self.singletons, "threshold": self.threshold}
        return [document for document, _ in predict_jobs(predictor, jobs, **options)]

    def _annotate(self, doc: Doc, document: Document, resolve_text: bool) -> Doc:
        predictor, _ = self._prepare()
        grammar: dict[str, Any] = {"language": document.language, "pronouns": predictor.pronouns}
        annotate(doc, document, main_mentions(document, **grammar), self.prefix)
        doc._.resolved_text = (
            replace_pronouns(document, style=self.style, descriptions=self.descriptions, **grammar)
            if resolve_text
            else None
        )
        return doc


@Language.factory(
    "crac",
    assigns=["doc.spans", "doc._.coref_clusters", "doc._.resolved_text", "token._.coref_entity"],
    default_config={
        "model": None,
        "treebank": None,
        "language": None,
        "singletons": True,
        "threshold": None,
        "device": None,
        "precision": "auto",
        "prefix": "coref_clusters",
        "style": "replace",
        "descriptions": False,
    },
)
def make_component(
    nlp: Language,
    name: str,
    model: str | None,
    treebank: str | None,
    language: str | None,
    singletons: bool,
    threshold: float | int | None,
    device: str | None,
    precision: str,
    prefix: str,
    style: str,
    descriptions: bool,
) -> CoreferenceComponent:
    if style not in STYLES:
        raise CracError(f"style must be {' or '.join(STYLES)}, not {style!r}")
    if language or (treebank and treebank not in load_treebanks()):
        checked_language(language, treebank, stored_treebanks([model] if model else None))
    register_extensions()
    return CoreferenceComponent(
        model,
        language or _pipeline_language(nlp),
        treebank,
        singletons,
        device,
        prefix,
        precision,
        checked_threshold(threshold),
        style,
        descriptions,
        name,
        nlp.default_error_handler,
    )


def _pipeline_language(nlp: Language) -> str | None:
    """None for `xx`, and for the made-up code of a custom pipeline."""
    try:
        return language_code(nlp.lang) and nlp.lang
    except CracError:
        return None


@cache
def _load(model: str | None, device: str | None, precision: str) -> "Predictor":
    return load(model, device, precision)[0]


_router = cache(router)

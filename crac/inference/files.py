"""Predicting for the files that a command was given."""

import logging
import os
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from crac.corpus.document import Document, Mention
from crac.corpus.files.inputs import Input
from crac.corpus.files.parts import Part, Survey
from crac.corpus.files.rendering import Renderer
from crac.corpus.formats import conllu
from crac.corpus.formats.jsonl_clusters import Record
from crac.corpus.text.languages import AUTO
from crac.corpus.text.offsets import with_text
from crac.inference.api.rewriting import main_mentions, replace_pronouns
from crac.inference.dispatch import Job, predict_jobs, router
from crac.inference.routing import Route
from crac.inference.zeros import should_predict_zeros

if TYPE_CHECKING:
    from crac.inference.predictor import Predictor

logger = logging.getLogger(__name__)

_MANY_DOCUMENTS, _KERNELS_KEPT = 1000, 64


@dataclass(frozen=True)
class Wording:
    """How the resolved text is made, and which strings a JSON line gets."""

    style: str = "replace"
    descriptions: bool = False
    resolved_text: bool = False
    mention_texts: bool = False
    main_mentions: bool = False


def limit_kernel_cache(survey: Survey) -> None:
    """oneDNN keeps a kernel for each of 1,024 shapes of matrix, which short documents soon use up.

    It reads these settings once, so this must come before the model is loaded.
    """
    if survey.n_words is None or survey.n_documents >= _MANY_DOCUMENTS:
        for name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
            os.environ.setdefault(name, str(_KERNELS_KEPT))


class FilePredictor:
    def __init__(
        self,
        predictor: "Predictor",
        *,
        singletons: bool,
        given_mentions: bool,
        zeros: str,
        threshold: float | None,
        wording: Wording,
    ) -> None:
        self._predictor, self._route = predictor, router(predictor)
        self._singletons, self._given_mentions = singletons, given_mentions
        self._zeros, self._threshold, self._wording = zeros, threshold, wording
        self._announced: set[tuple[str | None, str | None]] = set()
        self._zero_decisions: dict[str | None, bool] = {}
        self.renderer = Renderer(singletons, more=self._more_keys, text_of=self._resolved_text)

    def announce(self, survey: Survey) -> None:
        """Say which treebank serves which files, or refuse now those that none does."""
        for (treebank, language), inputs in survey.requests.items():
            self._announce(inputs[0], treebank, language, n_more=len(inputs) - 1)

    def predict(self, parts: Iterable[Part], **options: Any) -> Iterator[Part]:
        """Yield each part with its predictions. Parts and files share their batches."""
        waiting: deque[Part] = deque()

        def jobs() -> Iterator[Job]:
            for part in parts:
                waiting.append(part)
                zeros = self._finds_zeros(part)
                for document in part.documents:
                    treebank = part.input.treebank_of(document)
                    yield Job(
                        document, self._announce(part.input, treebank, document.language), zeros
                    )

        done: list[Document] = []
        for document, _ in predict_jobs(
            self._predictor,
            jobs(),
            singletons=self._singletons,
            given_mentions=self._given_mentions,
            threshold=self._threshold,
            **options,
        ):
            while not waiting[0].documents:
                yield waiting.popleft()
            done.append(document)
            if len(done) == len(waiting[0].documents):
                yield replace(waiting.popleft(), documents=done)
                done = []
        yield from waiting

    def _announce(
        self, input: Input, treebank: str | None, language: str | None, n_more: int = 0
    ) -> Route:
        if input.language in (language, AUTO):  # A treebank serves the language named beside it.
            treebank = input.treebank
        route = self._route(treebank, language)
        if (treebank, language) not in self._announced:
            self._announced.add((treebank, language))
            files = input.place + f" and {n_more} more" * bool(n_more)
            own = f"documents in {language or 'no known language'}"
            logger.info("%s: %s", files if language == input.language else own, route.describe())
        return route

    def _finds_zeros(self, part: Part) -> bool:
        """Only CoNLL-U has empty nodes, so other files of one treebank share one decision."""
        input, is_conllu = part.input, part.input.format == conllu.FORMAT.name
        if not is_conllu and input.treebank in self._zero_decisions:
            return self._zero_decisions[input.treebank]
        decision = should_predict_zeros(
            self._zeros,
            self._predictor,
            part.documents,
            name=input.place,
            treebank=input.treebank,
            is_conllu=is_conllu,
            given_mentions=self._given_mentions,
        )
        if not is_conllu:
            self._zero_decisions[input.treebank] = decision
        return decision

    def _resolved_text(self, document: Document) -> str:
        return replace_pronouns(
            document,
            language=document.language,
            pronouns=self._predictor.pronouns,
            style=self._wording.style,
            descriptions=self._wording.descriptions,
        )

    def _more_keys(self, input: Input, document: Document, written: Document) -> Record:
        """`written` lacks the document's zeros, which count only for the resolved text."""
        keys: Record = {}
        written = with_text(written)
        if self._wording.mention_texts:
            keys["cluster_texts"] = [
                [_text(written, mention) for mention in entity.mentions]
                for entity in written.entities
            ]
        if self._wording.main_mentions:
            pronouns = self._predictor.pronouns
            mains = main_mentions(written, language=document.language, pronouns=pronouns)
            keys["cluster_mains"] = [_text(written, mention) for mention in mains]
        if self._wording.resolved_text:
            keys["resolved_text"] = self._resolved_text(document)
        if input.language == AUTO:
            route = self._announce(input, input.treebank_of(document), document.language)
            keys |= {"language": document.language, "model_treebank": route.treebank}
        return keys


def _text(document: Document, mention: Mention) -> str:
    first, last = (
        document.words[word].offsets or (0, 0) for word in (mention.start, mention.end - 1)
    )
    return (document.text or "")[first[0] : last[1]]

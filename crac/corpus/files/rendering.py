"""The text of an output, piece by piece, with a warning of whatever its format cannot hold."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from pathlib import PurePosixPath

from crac.corpus.document import Document
from crac.corpus.files.inputs import Input
from crac.corpus.files.parts import Part, joined
from crac.corpus.formats import conll2012, conllu, jsonl
from crac.corpus.formats.base import Losses
from crac.corpus.formats.jsonl_clusters import Record
from crac.corpus.formats.table import FORMATS, fit, format_documents, write_documents
from crac.corpus.zeros import has_empty_nodes
from crac.names import legible

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Renderer:
    singletons: bool = True
    more: Callable[[Input, Document, Document], Record] | None = None
    """Further keys for a JSON line, from its file, its document, and what it can hold of that."""
    text_of: Callable[[Document], str] | None = None
    """What a document becomes in a format without annotation, if not its own text."""

    def render(self, parts: Iterable[Part], format: str, *, is_merged: bool) -> Iterator[str]:
        """One output, of one input or, if `is_merged`, of several."""
        is_text, gap = not FORMATS[format].is_annotated, ""
        if is_merged:
            parts = _distinctly_named(parts)
        for input, own in groupby(parts, lambda part: part.input):
            # The other formats number things through the whole file.
            is_streamed = is_text or format in (jsonl.FORMAT.name, conll2012.FORMAT.name)
            lost, unread = Losses(), set[str]()
            for part in own if is_streamed else [joined(own)]:
                if text := self._part(part, format, lost, unread, is_merged):
                    yield gap + text
                    gap = "\n" * is_text
            phrases = fit((), format, lost)[1] + sorted(unread)
            if phrases:
                logger.warning("%s: writing %s loses %s", input.source, format, "; ".join(phrases))

    def _part(self, part: Part, format: str, lost: Losses, unread: set[str], named: bool) -> str:
        input, documents = part.input, part.documents
        if format == conllu.FORMAT.name and input.skeleton:
            return write_documents(input.skeleton, documents, format=format)
        if self.text_of and not FORMATS[format].is_annotated:
            return format_documents([replace(d, text=self.text_of(d)) for d in documents], format)
        is_rewritten = format == input.format and FORMATS[format].rewrite is not None
        # A file holds whatever was read from it, but not always the zeros that were predicted.
        has_zeros = format != conllu.FORMAT.name and any(map(has_empty_nodes, documents))
        fitted = documents
        if has_zeros or not is_rewritten:
            fitted, _ = fit(documents, format, lost)
            if not self.singletons:  # an entity may have lost all its other mentions
                fitted = list(map(_without_singletons, fitted))
        if not is_rewritten and (phrase := FORMATS[input.format].describe_unread(part.source)):
            unread.add(phrase)
        if format == jsonl.FORMAT.name:
            more = map(partial(self.more, input), documents, fitted) if self.more else ()
            if is_rewritten:
                return jsonl.write_jsonl(part.source, fitted, more, named=named)
            return jsonl.format_jsonl(fitted, more)
        if is_rewritten:
            return write_documents(part.source, fitted, format=format)
        return format_documents(fitted, format)


def _without_singletons(document: Document) -> Document:
    return document.with_entities(tuple(e for e in document.entities if len(e.mentions) > 1))


def _distinctly_named(parts: Iterable[Part]) -> Iterator[Part]:
    """A text is named by its path. A name that is taken gets its file's path before it."""
    taken: dict[str, int] = {}
    for part in parts:
        place, documents = legible(part.input.place), []
        for document in part.documents:
            name, longer = document.id, f"{place}/{document.id}"
            if not FORMATS[part.input.format].is_annotated:
                name, longer = str(PurePosixPath(place).with_suffix("")), place
            if name in taken:
                name = longer
            while name in taken:
                taken[longer] += 1
                name = f"{longer}-{taken[longer]}"
            taken[name] = 1
            documents.append(replace(document, id=name))
        yield replace(part, documents=documents)

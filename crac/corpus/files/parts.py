"""Reading inputs a part at a time, so that memory does not grow with their documents."""

import logging
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from crac.corpus.document import Document
from crac.corpus.files.inputs import Input
from crac.corpus.formats import jsonl, markdown
from crac.corpus.formats.table import FORMATS, implied_format, legibly_named, read_documents
from crac.corpus.limits import check_limits
from crac.corpus.text.detection import text_language, with_language
from crac.corpus.text.languages import AUTO
from crac.corpus.text.offsets import check_text
from crac.errors import InputError
from crac.source import Opener, Source

logger = logging.getLogger(__name__)

_PART_BYTES = 8192
_HELD_WORDS = 50_000  # less input than this is read only once
_CHECKED_PARTS_OF_A_PIPE = 4
_ROUGH_WORD = re.compile(r"\w+|[^\w\s]")


@dataclass(frozen=True, slots=True)
class Part:
    """Some lines of a JSON Lines file, or the whole of any other. Every file has at least one."""

    input: Input
    source: Source
    """Held in memory, since a pipe can be read only once and a file may change."""
    documents: list[Document]


@dataclass
class Survey:
    """What checking the inputs has shown."""

    n_words: int | None = 0
    """An estimate where texts were only skimmed; None if a pipe has more to come."""
    n_documents: int = 0
    is_held: bool = True
    """Whether all the input is in memory."""
    requests: dict[tuple[str | None, str | None], list[Input]] = field(default_factory=dict)
    """The files that have documents of each treebank and language."""

    def add(self, part: Part) -> None:
        self.n_documents += len(part.documents)
        for document in part.documents:
            key = part.input.treebank_of(document), document.language
            if document.language != AUTO and self.requests.get(key, [None])[-1] is not part.input:
                self.requests.setdefault(key, []).append(part.input)
            if self.n_words is not None:
                self.n_words += _count_words(document)


@dataclass(frozen=True)
class Reader:
    entities: bool = True
    needs_mentions: bool = False
    treebanks: Collection[str] | None = None
    """Those of the model that is to predict."""

    def checked(self, inputs: Sequence[Input]) -> tuple[Survey, Iterator[Part]]:
        """Refuse any fault now, and return the parts to come.

        Little input is held, and much is read again. Of a long pipe, only the start is checked.
        Tokenising twice would be slow, so texts that are not held are only skimmed.
        """
        survey, size = Survey(), 0
        held: dict[Input, Iterable[Part]] = {}

        def skims(input: Input) -> bool:
            return input.pipe is None and size >= _HELD_WORDS

        with Opener() as opener:
            for input in inputs:
                kept: list[Part] = []
                parts = self._parts(input, opener, skims)
                for part in parts:
                    survey.add(part)
                    if not skims(input):
                        kept.append(part)
                        held[input] = kept
                    else:
                        held.pop(input, None)
                        survey.is_held = False
                    size += 10 + sum(1 + len(document.words) for document in part.documents)
                    if input.pipe is not None and len(kept) == _CHECKED_PARTS_OF_A_PIPE:
                        held[input] = chain(kept, parts)
                        survey.n_words, survey.is_held = None, False
                        break
        return survey, self._again(inputs, held)

    def parts(self, inputs: Sequence[Input]) -> Iterator[Part]:
        with Opener() as opener:
            for input in inputs:
                yield from self._parts(input, opener)

    def _again(self, inputs: Sequence[Input], held: dict[Input, Iterable[Part]]) -> Iterator[Part]:
        with Opener() as opener:
            for input in inputs:
                yield from held.pop(input, None) or _quietly(self._parts(input, opener))

    def _parts(
        self, input: Input, opener: Opener, skims: Callable[[Input], bool] = lambda _: False
    ) -> Iterator[Part]:
        n_documents, has_words, has_mentions = 0, False, False
        for source in _sources(input, opener):
            documents = self._documents(input, source, n_documents + 1, skims(input))
            for document in documents:
                check_limits(document, source)
            n_documents += len(documents)
            has_words |= any(map(_count_words, documents))
            has_mentions |= any(document.entities for document in documents)
            yield Part(input, source, documents)
        if not has_words:
            logger.warning("%s has no words", input.source)
        if self.needs_mentions and not has_mentions:
            raise InputError(input.source, None, "has no mentions for --given-mentions to cluster")

    def _documents(
        self, input: Input, source: Source, first_number: int, skims: bool
    ) -> list[Document]:
        language = input.language
        if input.format == jsonl.FORMAT.name:
            return jsonl.read_jsonl(
                legibly_named(source),
                language=language,
                entities=self.entities,
                treebanks=self.treebanks,
                first_number=first_number,
                skims=skims,
            )
        if not FORMATS[input.format].is_annotated:
            if not input.is_format_named:
                implied_format(source)  # refuses a text that looks like another format
            text, is_markdown = source.read_text(), input.format == markdown.FORMAT.name
            if skims:
                check_text(text, source, markdown=is_markdown)
                return [Document(input.place, (), (), text=text, language=language)]
            language = text_language(text, language, markdown=is_markdown)
        documents = read_documents(
            source, format=input.format, language=language, entities=self.entities
        )
        if FORMATS[input.format].is_export:
            return documents  # each has its language already
        return [with_language(document, language) for document in documents]


def joined(parts: Iterable[Part]) -> Part:
    """The parts of one file, as one."""
    first, *others = parts = list(parts)
    if not others:
        return first
    source = replace(first.source, data=b"".join(part.source.read_bytes() for part in parts))
    return Part(first.input, source, [document for part in parts for document in part.documents])


def _count_words(document: Document) -> int:
    return len(document.words) or sum(1 for _ in _ROUGH_WORD.finditer(document.text or ""))


def _sources(input: Input, opener: Opener) -> Iterator[Source]:
    name = str(input.source)
    if input.pipe is not None:
        yield from _line_groups(name, input.pipe)
    elif input.format == jsonl.FORMAT.name:
        with opener.open(input.source) as stream:
            yield from _line_groups(name, stream)
    else:
        yield input.source.in_memory(opener)


def _line_groups(name: str, lines: Iterable[bytes]) -> Iterator[Source]:
    group, first_line, is_empty = bytearray(), 1, True
    for line in lines:
        group += line
        if len(group) >= _PART_BYTES:
            yield replace(Source.from_bytes(name, bytes(group)), first_line=first_line)
            first_line, is_empty = first_line + group.count(b"\n"), False
            group.clear()
    if group or is_empty:
        yield replace(Source.from_bytes(name, bytes(group)), first_line=first_line)


def _quietly(parts: Iterator[Part]) -> Iterator[Part]:
    """Without the warnings that the first reading gave."""
    corpus = logging.getLogger("crac.corpus")
    while True:
        level = corpus.level
        corpus.setLevel(logging.ERROR)
        try:
            part = next(parts, None)
        finally:
            corpus.setLevel(level)
        if part is None:
            return
        yield part

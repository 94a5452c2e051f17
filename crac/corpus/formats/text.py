"""Plain text: a file is one document, and holds no coreference."""

from collections.abc import Iterable, Iterator
from pathlib import PurePath

from crac.corpus.document import Document
from crac.corpus.formats.base import Format, Losses, ReadOptions
from crac.corpus.formats.fitting import as_spelt, without_syntax
from crac.corpus.text.offsets import from_text, with_text, writable
from crac.source import Source

_LABEL_WITHIN = 100  # characters of a sentence


def format_text(documents: Iterable[Document]) -> str:
    """The documents' texts, a blank line between them."""
    texts = [writable(with_text(as_spelt(own)).text or "") for own in documents]
    return "\n".join(text if text.endswith("\n") else text + "\n" for text in texts if text)


def read_text(source: Source, options: ReadOptions, *, markdown: bool = False) -> list[Document]:
    id = PurePath(source.name).stem
    text, language = source.read_text(), options.language
    return [from_text(text, language=language, id=id, source=source, markdown=markdown)]


def _fit(document: Document, lost: Losses) -> Document:
    document = without_syntax(document, lost)
    lost["{} mention(s)"] += len(document.mentions)
    lost["the speakers of {} sentence(s)"] += sum(_unwritten_speakers(document))
    return document


def _unwritten_speakers(document: Document) -> Iterator[bool]:
    """For each sentence, whether it has a speaker that no label in the text gives."""
    labels = set()
    for sentence in document.sentences:
        if name := "".join((sentence.speaker or "").split()):
            opening = "".join(word.form for word in document.words[sentence.start : sentence.end])
            if name in opening[: max(opening.rfind(mark, 0, _LABEL_WITHIN) for mark in ":：") + 1]:
                labels.add(name)
            yield name not in labels


FORMAT = Format(
    name="text",
    suffixes=(".txt",),
    opening=None,
    read=read_text,
    fit=_fit,
    write=format_text,
    rewrite=None,
)

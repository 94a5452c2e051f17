"""Plain text: a file is one document, and holds no coreference."""

from collections.abc import Iterable, Iterator
from pathlib import PurePath

from crac.corpus.document import Document
from crac.corpus.formats.base import Format, Losses, ReadOptions
from crac.corpus.formats.fitting import words_only
from crac.corpus.text.invisible import readable
from crac.corpus.text.offsets import encodable, from_text, with_text
from crac.corpus.text.turns import find_turns
from crac.source import Source


def format_text(documents: Iterable[Document]) -> str:
    """The documents' texts, a blank line between them."""
    texts = [encodable(with_text(document).text or "") for document in documents]
    return "\n".join(text if text.endswith("\n") else text + "\n" for text in texts if text)


def _read(source: Source, options: ReadOptions) -> list[Document]:
    id = PurePath(source.name).stem
    return [from_text(source.read_text(), language=options.language, id=id, source=source)]


def _fit(document: Document, lost: Losses) -> Document:
    document = words_only(document, lost)
    lost["{} mention(s)"] += len(document.mentions)
    lost["the speakers of {} sentence(s)"] += sum(_unwritten_speakers(document))
    return document


def _unwritten_speakers(document: Document) -> Iterator[bool]:
    """For each sentence, whether it has a speaker that no label in the text gives."""
    labels = {turn.speaker for turn in find_turns(readable(with_text(document).text or "").text)}
    return (bool(s.speaker) and s.speaker not in labels for s in document.sentences)


FORMAT = Format(
    name="text",
    suffixes=(".txt",),
    opening=None,
    read=_read,
    fit=_fit,
    write=format_text,
    rewrite=None,
)

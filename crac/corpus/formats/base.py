"""What a file format must provide."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from crac.corpus.document import Document
from crac.source import Source

Losses = Counter[str]
"""Counts of what a format cannot hold. A key is a phrase with `{}` in place of its count."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ReadOptions:
    language: str | None = None
    """Chooses the tokeniser, for a format that holds untokenised text."""
    entities: bool = True
    """If false, the file's coreference is not even parsed."""
    only_annotated: bool = False
    """If true, the texts that nobody has annotated are left out, where the file shows that."""
    skeleton: Sequence[Document] = ()
    """The documents that the file annotates, for a format that needs a skeleton."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Format:
    name: str
    """As `--from` and `--to` take it."""
    suffixes: tuple[str, ...]
    """Those that mean this format. The first is the one written."""
    opening: re.Pattern[str] | None
    """How such a file begins, which identifies it where it has no suffix."""
    read: Callable[[Source, ReadOptions], list[Document]]
    fit: Callable[[Document, Losses], Document] = lambda document, _: document
    """Reduces a document to what the format can hold, and counts what is lost."""
    write: Callable[[Sequence[Document]], str] | None = None
    """Makes a new file of documents that fit. It is None for a format that is only read."""
    rewrite: Callable[[Source, Sequence[Document]], str] | None = None
    """Changes only the coreference of the file that the documents came from.

    It is None for a format that cannot hold coreference, needs a skeleton, or is only read.
    """
    describe_unread: Callable[[Source], str | None] = lambda _: None
    """Names whatever a file holds that its documents do not, and that conversion thus loses."""
    declares_heads: bool = False
    """Whether every mention in such a file has a head, so that it can be scored by head match."""
    needs_skeleton: bool = False
    """Whether such a file is only a view of a CoNLL-U file, and cannot be read without it.

    Its suffixes are in common use, so they mean this format only where there is a skeleton.
    """
    recognises: Callable[[bytes], bool] | None = None
    """For an annotation tool's export, whose suffix is not enough: whether a file starts as one."""
    may_omit_documents: bool = False
    """Whether such a file has more documents to predict than it has annotated."""

    @property
    def is_export(self) -> bool:
        return self.recognises is not None

    @property
    def is_annotated(self) -> bool:
        return self.rewrite is not None or self.needs_skeleton or self.is_export


def unmarked(start: bytes) -> bytes:
    """Without a BOM and NULs, so that an export in UTF-16 is refused, and not passed over."""
    return start.lstrip(b"\xef\xbb\xbf\xfe\xff").replace(b"\0", b"")

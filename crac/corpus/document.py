"""The document that every reader yields and every writer, scorer and model takes.

Words are numbered through the whole document from 0, empty nodes (zeros) included and
multiword-token lines left out.
"""

from dataclasses import dataclass, field, replace
from typing import Self

ROOT = -1
"""The `parent` of a sentence's root."""


@dataclass(frozen=True, slots=True)
class Word:
    """A syntactic word or an empty node. What its file does not give is None or empty."""

    form: str
    id: str = ""
    """Its CoNLL-U ID as written, such as `7` or `7.1`."""
    lemma: str | None = None
    upos: str | None = None
    feats: str | None = None
    """The FEATS column as written."""
    parent: int | None = None
    """The number of its parent in the basic tree, or ROOT. None for an empty node."""
    deprel: str | None = None
    deps: tuple[tuple[int, str], ...] = ()
    """Enhanced dependencies as (number of the parent or ROOT, relation)."""
    is_empty: bool = False
    space_after: bool = True
    offsets: tuple[int, int] | None = None
    """Start and end in `Document.text`, where the document has one."""
    is_verbatim: bool = False
    """Whether it is code, a URL or an e-mail address, which is never resolved or rewritten."""
    multiword: tuple[str, int] | None = field(default=None, compare=False)
    """The multiword token that starts with it: its form, and its number of overt words."""


@dataclass(frozen=True, slots=True)
class Sentence:
    """The words `start` to `end - 1` of a document; never none."""

    start: int
    end: int
    id: str | None = None
    speaker: str | None = None
    line: int | None = None
    """Where it starts in its file, for messages."""
    addressee: str | None = None
    """Whom the speaker talks to, where the file says so; several are separated by commas."""


@dataclass(frozen=True, slots=True)
class Mention:
    words: tuple[int, ...]
    """Ascending word numbers; a discontinuous mention has gaps."""
    head: int
    """One of `words`: the first where the file declares none."""
    confidence: float | None = None
    """The model's probability that the mention joins (or, if first, starts) its entity."""

    @property
    def start(self) -> int:
        return self.words[0]

    @property
    def end(self) -> int:
        """One past the last word."""
        return self.words[-1] + 1


def mention_order(mention: Mention) -> tuple[int, int, int]:
    """Document order: by first word, the longer first."""
    return mention.start, -len(mention.words), mention.end


@dataclass(frozen=True, slots=True)
class Entity:
    mentions: tuple[Mention, ...]
    """In document order."""
    id: str | None = None


@dataclass(frozen=True, slots=True)
class Document:
    id: str
    words: tuple[Word, ...]
    sentences: tuple[Sentence, ...]
    entities: tuple[Entity, ...] = ()
    text: str | None = None
    """The original string, for a document that was made from one."""
    language: str | None = None
    """Its code, where it was named or detected."""
    lacks_heads: bool = field(default=False, compare=False)
    """Whether it is an annotated text that gives no heads for its mentions of several words."""

    @property
    def mentions(self) -> list[Mention]:
        return [mention for entity in self.entities for mention in entity.mentions]

    def with_entities(self, entities: tuple[Entity, ...]) -> Self:
        return replace(self, entities=entities)

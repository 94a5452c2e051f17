"""What the library returns: a text, its words and its entities."""

from collections.abc import Collection
from dataclasses import asdict, dataclass
from functools import partial
from itertools import accumulate
from typing import Any

from crac.corpus import document as corpus
from crac.corpus.formats.conllu import format_conllu
from crac.corpus.text.offsets import with_text
from crac.inference.api.arguments import check_flags
from crac.inference.api.rewriting import main_mentions, replace_pronouns


@dataclass(frozen=True, slots=True)
class Mention:
    text: str
    """Always `document.text[start_char:end_char]`."""
    start_char: int
    end_char: int
    start: int
    """With `end`, a slice of `document.words`."""
    end: int
    head: int
    """The index of its head in `document.words`; of a zero, that of the word it depends on."""
    head_text: str
    confidence: float | None
    """The model's probability that the mention joins (or, if first, starts) its entity."""
    is_zero: bool = False
    """Whether it is a dropped pronoun. That has no text and no words, and stands after its head."""


@dataclass(frozen=True, slots=True)
class Entity:
    mentions: tuple[Mention, ...]
    """In the order of the text."""
    main: Mention
    """The one that names the entity best."""


class Document:
    """A text with its coreference. It is made by `Resolver.predict`."""

    def __init__(
        self,
        document: corpus.Document,
        *,
        language: str | None = None,
        treebank: str | None = None,
        pronouns: Collection[str] = (),
        zeros: bool = False,
    ) -> None:
        self._document = document = with_text(document)
        self._pronouns, self._zeros = pronouns, zeros
        self.language: str | None = language or document.language
        """The code of the language that was named or detected."""
        self.treebank: str | None = treebank
        """The model's treebank that served it; None for the joint model."""
        self.text: str = document.text or ""
        overt = [word for word in document.words if not word.is_empty]
        self.word_offsets = tuple(word.offsets or (0, 0) for word in overt)
        self.words = tuple(self.text[start:end] for start, end in self.word_offsets)
        # For each of the corpus document's words, zeros included: how many of ours come before it.
        index = list(accumulate((not word.is_empty for word in document.words), initial=0))
        self.sentences = tuple(
            self.words[index[s.start] : index[s.end]] for s in document.sentences
        )
        convert = partial(self._mention, index)
        mains = main_mentions(document, language=self.language, pronouns=pronouns)
        self.entities = tuple(
            Entity(tuple(map(convert, entity.mentions)), convert(main))
            for entity, main in zip(document.entities, mains, strict=True)
        )

    def to_dict(self) -> dict[str, Any]:
        """The text, sentences and entities as plain values, ready for `json.dumps`."""

        def values(mention: Mention) -> dict[str, Any]:
            return {k: v for k, v in asdict(mention).items() if k != "is_zero" or self._zeros}

        return {
            "text": self.text,
            "sentences": [list(sentence) for sentence in self.sentences],
            "entities": [
                {"main": values(entity.main), "mentions": list(map(values, entity.mentions))}
                for entity in self.entities
            ],
        }

    def to_conllu(self) -> str:
        """A CorefUD file with a placeholder tree; empty for a document without words."""
        return format_conllu([self._document])

    def resolved_text(self, *, style: str = "replace", descriptions: bool = False) -> str:
        """The text with third-person pronouns replaced by their entity's main mention.

        Where zeros were asked for, that mention is also put in for a dropped subject. The
        style `brackets` adds it instead: `she [Anna]`. With `descriptions`, descriptions and short
        names are resolved too.
        """
        check_flags(descriptions=descriptions)
        return replace_pronouns(
            self._document,
            language=self.language,
            pronouns=self._pronouns,
            style=style,
            descriptions=descriptions,
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Document) and self.to_dict() == other.to_dict()

    def __repr__(self) -> str:
        opening = self.text if len(self.text) <= 40 else self.text[:37] + "..."
        return f"Document({opening!r}, {len(self.words)} words, {len(self.entities)} entities)"

    def _repr_html_(self) -> str:
        from crac.report.page import document_html

        return document_html(self._document)

    def _mention(self, index: list[int], mention: corpus.Mention) -> Mention:
        start, end = index[mention.start], index[mention.end]
        head = index[mention.head + 1] - 1  # a zero follows the word that it depends on
        last = self.word_offsets[end - 1][1]
        first = self.word_offsets[start][0] if start < end else last
        return Mention(
            text=self.text[first:last],
            start_char=first,
            end_char=last,
            start=start,
            end=end,
            head=head,
            head_text=self.words[head],
            confidence=mention.confidence,
            is_zero=start == end,
        )

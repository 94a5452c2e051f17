"""Real documents for the benchmarks."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from crac.corpus.document import Document, Entity, Mention, Word
from crac.corpus.files.treebanks import find_treebanks, read_all
from crac.corpus.heads import has_placeholder_heads

NINE = (
    "de_potsdamcc",
    "en_gum",
    "en_parcorfull",
    "es_ancora",
    "fr_democrat",
    "hu_korkor",
    "no_bokmaalnarc",
    "no_nynorsknarc",
    "ru_rucor",
)


def treebanks_to_score(data: Path, skip: Sequence[str] | None) -> list[str]:
    """The nine of the published mean or, given any `skip`, every dev set that it does not name."""
    found = find_treebanks(data, split="dev")
    if skip is not None:
        return sorted({*found} - {*skip})
    if missing := [name for name in NINE if name not in found]:
        sys.exit(f"{data} has no dev set of {', '.join(missing)}; --skip scores those that it has")
    return list(NINE)


def dev_documents(data: Path, treebank: str) -> list[Document]:
    return read_all(find_treebanks(data, [treebank], split="dev")[treebank].dev)


def as_responses(keys: Sequence[Document], found: Iterable[Document]) -> list[Document]:
    """The keys' own words and trees, with the predicted entities."""
    return [key.with_entities(own.entities) for key, own in zip(keys, found, strict=True)]


def match_for(keys: Sequence[Document]) -> str:
    return "exact" if has_placeholder_heads(keys) else "head"


def moved(mention: Mention, by: int) -> Mention:
    return Mention(tuple(word + by for word in mention.words), mention.head + by)


def part(document: Document, start: int, end: int) -> Document:
    """A run of whole sentences as a document of its own, without syntax."""
    inside = (
        tuple(moved(m, -start) for m in entity.mentions if start <= m.start and m.end <= end)
        for entity in document.entities
    )
    return Document(
        f"{document.id}-{start}",
        tuple(Word(word.form, is_empty=word.is_empty) for word in document.words[start:end]),
        tuple(
            replace(sentence, start=sentence.start - start, end=sentence.end - start)
            for sentence in document.sentences
            if start <= sentence.start < end
        ),
        tuple(Entity(mentions) for mentions in inside if mentions),
    )


def chunks(document: Document, n_words: int) -> Iterator[tuple[int, Document]]:
    """Parts that end with the sentence that reaches so many words, each with its first word."""
    start = 0
    for sentence in document.sentences:
        if sentence.end - start >= n_words or sentence.end == len(document.words):
            yield start, part(document, start, sentence.end)
            start = sentence.end


def token_lists(document: Document) -> list[list[str]]:
    return [[word.form for word in document.words[s.start : s.end]] for s in document.sentences]

"""What in a CoNLL-U response stops the official scorer, or ruins its score, though it is valid."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from crac.corpus.document import Document, Sentence, Word
from crac.corpus.heads import tree_head


@dataclass(frozen=True, slots=True)
class Obstacle:
    line: int | None
    """Where its sentence starts in the response's file."""
    sentence: int
    """That sentence's number in the file, from 1."""
    kind: Literal["changed-newdoc-id", "changed-sent-id", "zero-without-deps"]
    cause: str
    node: str | None = None
    """The ID of the zero."""
    inherited: bool = False
    """Whether the original has the same empty node, also without DEPS."""


def find_obstacles(
    originals: Sequence[Document], responses: Sequence[Document]
) -> Iterator[Obstacle]:
    """What stops the official scorer, in the order of the file.

    `originals` are the key, or the input that the response was made from. Both sides must come from
    CoNLL-U, and have the same documents and sentences. Their empty nodes may differ.
    """
    number = 0
    for original, response in zip(originals, responses, strict=True):
        if response.id != original.id:
            cause = f"the newdoc id {original.id!r} was changed or removed"
            yield Obstacle(response.sentences[0].line, number + 1, "changed-newdoc-id", cause)
        heads = {mention.head for mention in response.mentions}
        for expected, found in zip(original.sentences, response.sentences, strict=True):
            number += 1
            if found.id != expected.id:
                cause = f"the sent_id was {_shown(expected.id)} and is now {_shown(found.id)}"
                yield Obstacle(found.line, number, "changed-sent-id", cause)
            given = {node.id for _, node in _nodes_without_deps(original, expected)}
            for position, node in _nodes_without_deps(response, found):
                if position in heads:
                    cause = f"the zero {node.id} has no parent in DEPS"
                    inherited = node.id in given
                    yield Obstacle(
                        found.line, number, "zero-without-deps", cause, node.id, inherited
                    )


def heads_all_first(documents: Iterable[Document]) -> bool:
    """Whether there are mentions of several words, and each is headed by its first."""
    return {m.head == m.start for d in documents for m in d.mentions if len(m.words) > 1} == {True}


def heads_left_at_one(documents: Sequence[Document]) -> bool:
    """As `heads_all_first`, unless the trees give the same heads."""
    return heads_all_first(documents) and any(
        tree_head(d, m.words) != m.start for d in documents for m in d.mentions if len(m.words) > 1
    )


def _nodes_without_deps(document: Document, sentence: Sentence) -> list[tuple[int, Word]]:
    words = enumerate(document.words[sentence.start : sentence.end], sentence.start)
    return [(position, word) for position, word in words if word.is_empty and not word.deps]


def _shown(name: str | None) -> str:
    return "absent" if name is None else repr(name)

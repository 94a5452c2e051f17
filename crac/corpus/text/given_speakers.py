"""Putting the speakers that a caller or a JSON line names on a document's sentences."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, groupby

from crac.corpus.document import Document, Sentence
from crac.errors import CracError


def speakers_of_tokens(
    document: Document, speakers: Sequence[object], sentences: Sequence[Sequence[str]]
) -> Document:
    """For the document of these token lists, from an item for each sentence or for each token.

    A sentence's item is a name, or a name for each of its tokens. It belongs to who starts it.
    """
    if len(speakers) == len(sentences):
        names = [item for item, tokens in zip(speakers, sentences, strict=True) if tokens]
    elif len(speakers) == len(document.words) and _are_names(speakers):
        names = [speakers[sentence.start] for sentence in document.sentences]
    else:
        raise CracError(
            f'"speakers" has {len(speakers)} item(s), and must have one for each of '
            f"{len(sentences)} sentences or for each of {len(document.words)} tokens"
        )
    return _spoken(document, names)


def speakers_of_text(document: Document, speakers: Sequence[object]) -> Document:
    """For the document of a string, from a name for each line, or else for each sentence.

    Blank lines may be counted or not. A line that has a speaker ends its last sentence.
    """
    if not _are_names(speakers):
        raise CracError('"speakers" can have a name for each token only beside token lists')
    lines = (document.text or "").splitlines(keepends=True)
    starts = list(accumulate(map(len, lines), initial=0))[:-1]
    if len(speakers) != len(lines):
        starts = [start for start, line in zip(starts, lines, strict=True) if line.strip()]
    if len(speakers) == len(starts):
        return _by_line(document, starts, speakers)
    if len(speakers) == len(document.sentences):
        return _spoken(document, speakers)
    raise CracError(
        f'"speakers" has {len(speakers)} item(s), and must have one for each of the text\'s '
        f"{len(starts)} line(s) or for each of its {len(document.sentences)} sentence(s)"
    )


def _by_line(document: Document, starts: list[int], speakers: Sequence[object]) -> Document:
    lines = [bisect_right(starts, (word.offsets or (0, 0))[0]) - 1 for word in document.words]
    words = list(document.words)
    sentences: list[Sentence] = []
    for sentence in document.sentences:
        for line, group in groupby(range(sentence.start, sentence.end), lines.__getitem__):
            numbers, name = list(group), _name(speakers[line])
            sentences.append(replace(sentence, start=numbers[0], end=numbers[-1] + 1, speaker=name))
            for id, number in enumerate(numbers, 1):
                words[number] = replace(words[number], id=str(id))
    return replace(document, words=tuple(words), sentences=tuple(sentences))


def _spoken(document: Document, names: Sequence[object]) -> Document:
    pairs = zip(document.sentences, names, strict=True)
    return replace(document, sentences=tuple(replace(s, speaker=_name(n)) for s, n in pairs))


def _are_names(items: Sequence[object]) -> bool:
    return not any(isinstance(item, list | tuple) for item in items)


def _name(item: object) -> str | None:
    if isinstance(item, list | tuple):
        item = item[0] if item else None
    return None if item in (None, "", "-", "_") else str(item)

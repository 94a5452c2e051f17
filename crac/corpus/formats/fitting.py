"""The reductions by which a document comes to fit a poorer format. Each counts what it loses."""

from dataclasses import replace

from crac.corpus.document import Document, Entity, Mention, Sentence
from crac.corpus.formats.base import Losses
from crac.corpus.heads import piece_with_head


def count_respaced(document: Document, separator: str, lost: Losses) -> None:
    """For a format that writes any whitespace inside a word as one `separator`."""
    forms = (word.form for word in document.words)
    lost["the spacing inside {} word(s)"] += sum(
        not form or form != separator.join(form.split()) for form in forms
    )


def words_only(document: Document, lost: Losses) -> Document:
    """For a format without syntax, multiword tokens, empty nodes or gaps in mentions."""
    fitted = without_syntax(document, lost)
    lost["{} multiword token(s), whose words remain"] += sum(
        word.multiword is not None for word in document.words
    )
    return fitted


def without_syntax(document: Document, lost: Losses) -> Document:
    """For a format without syntax, empty nodes or gaps in mentions."""
    lost["lemmas, tags and trees of {} word(s)"] += sum(
        bool(word.lemma or word.upos or word.feats or word.deprel) for word in document.words
    )
    return _without_zeros_and_gaps(document, lost)


def _without_zeros_and_gaps(document: Document, lost: Losses) -> Document:
    """Drop empty nodes and their mentions; cut a mention with gaps to the piece with its head."""
    overt = [old for old, word in enumerate(document.words) if not word.is_empty]
    numbers = {old: new for new, old in enumerate(overt)}
    lost["{} empty node(s)"] += len(document.words) - len(overt)
    entities = []
    for entity in document.entities:
        pieces: dict[tuple[int, ...], Mention] = {}
        for mention in entity.mentions:
            kept = [word for word in mention.words if word in numbers]
            if not kept:
                lost["{} zero mention(s)"] += 1
                continue
            head = mention.head if mention.head in numbers else kept[0]
            first, last = piece_with_head(document, kept, head)
            piece, head = tuple(range(numbers[first], numbers[last] + 1)), numbers[head]
            lost["the headless pieces of {} discontinuous mention(s)"] += len(piece) < len(kept)
            lost["{} repeated mention(s)"] += piece in pieces
            pieces.setdefault(piece, replace(mention, words=piece, head=head))
        if pieces:
            ordered = sorted(pieces.values(), key=lambda mention: (mention.start, -mention.end))
            entities.append(Entity(tuple(ordered), entity.id))
    if len(overt) == len(document.words):
        return document.with_entities(tuple(entities))
    sentences: list[Sentence] = []
    for sentence in document.sentences:
        span = [numbers[old] for old in range(sentence.start, sentence.end) if old in numbers]
        if span:
            sentences.append(replace(sentence, start=span[0], end=span[-1] + 1))
    words = tuple(replace(document.words[old], parent=None, deps=()) for old in overt)
    return replace(document, words=words, sentences=tuple(sentences), entities=tuple(entities))


def as_spelt(document: Document) -> Document:
    """For a text: the first word of a multiword token spells it, and the others spell nothing."""
    words = list(document.words)
    overt = [number for number, word in enumerate(words) if not word.is_empty]
    for place, first in enumerate(overt):
        if token := words[first].multiword:
            form, length = token
            own = overt[place : place + length]
            for number in own:
                spaced = number == own[-1] and words[number].space_after
                spelling = form if number == first else ""
                words[number] = replace(
                    words[number], form=spelling, space_after=spaced, multiword=None
                )
    return replace(document, words=tuple(words))


def without_crossings(document: Document, lost: Losses) -> Document:
    """Brackets would turn two crossing mentions of one entity into two nested ones."""
    entities = []
    for entity in document.entities:
        kept: list[Mention] = []
        open_ends: list[int] = []
        for mention in entity.mentions:
            while open_ends and open_ends[-1] <= mention.start:
                open_ends.pop()
            if open_ends and open_ends[-1] < mention.end:
                lost["{} mention(s) crossing another of their entity"] += 1
            else:
                kept.append(mention)
                open_ends.append(mention.end)
        entities.append(Entity(tuple(kept), entity.id))
    return document.with_entities(tuple(entities))

"""Reducing documents to what a format can hold, and saying what that costs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from crac.corpus.document import Document, Entity, Mention, Sentence, Word


def fit(documents: Sequence[Document], format: str) -> tuple[list[Document], list[str]]:
    """The documents as `format` can hold them, and a phrase for each kind of thing lost."""
    lost: Counter[str] = Counter()
    fitted = []
    for document in documents:
        words = document.words
        if format != "conllu":
            lost["lemmas, tags and trees of {} word(s)"] += sum(map(_is_analysed, words))
            document = _without_zeros_and_gaps(document, lost)
        if format in ("conllu", "conll2012"):
            lost["the spacing inside {} word(s)"] += sum(
                _is_respaced(w.form, format) for w in words
            )
        if format == "conllu":
            lost["{} document(s) without words"] += not words
        elif format == "conll2012":
            document = _without_crossings(document, lost)
            lost["the heads of {} mention(s)"] += sum(m.head != m.start for m in _all(document))
        elif format == "text":
            lost["{} mention(s)"] += len(_all(document))
            lost["the speakers of {} sentence(s)"] += sum(
                bool(s.speaker) for s in document.sentences
            )
        fitted.append(document)
    return fitted, [phrase.format(f"{count:,}") for phrase, count in lost.items() if count]


def _all(document: Document) -> list[Mention]:
    return [mention for entity in document.entities for mention in entity.mentions]


def _is_analysed(word: Word) -> bool:
    return bool(word.lemma or word.upos or word.feats or word.deprel)


def _is_respaced(form: str, format: str) -> bool:
    return not form or form != (" " if format == "conllu" else "_").join(form.split())


def _without_zeros_and_gaps(document: Document, lost: Counter[str]) -> Document:
    """Drop empty nodes and their mentions; cut a mention with gaps to the piece with its head."""
    overt = [old for old, word in enumerate(document.words) if not word.is_empty]
    numbers = {old: new for new, old in enumerate(overt)}
    lost["{} empty node(s)"] += len(document.words) - len(overt)
    entities = []
    for entity in document.entities:
        pieces: dict[tuple[int, ...], Mention] = {}
        for mention in entity.mentions:
            kept = [numbers[word] for word in mention.words if word in numbers]
            if not kept:
                lost["{} zero mention(s)"] += 1
                continue
            head = numbers.get(mention.head, kept[0])
            place = kept.index(head)
            piece = tuple(word for i, word in enumerate(kept) if word - head == i - place)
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


def _without_crossings(document: Document, lost: Counter[str]) -> Document:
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

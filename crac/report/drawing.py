"""What the page draws of one document: its lines, each mention's marks, and its errors in words."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import count

from crac.corpus.document import ROOT, Document, Mention
from crac.report.layout import ZERO, Line, entity_labels, lines
from crac.scoring.alignment import Alignment, ScoredMention, align
from crac.scoring.errors import Error, ErrorType, find_errors, sentence_of
from crac.scoring.metrics import entity_pairs

KINDS = {
    **{error_type.name.lower(): error_type.value for error_type in ErrorType},
    "forgiven": "forgiven boundary",
}
"""The kinds of error that the page counts and filters, by their short names."""

ZERO_KINDS = ("missed_zero", "spurious_zero")
"""Those that a page without zeros leaves out."""

_QUOTED_WORDS = 12


@dataclass(slots=True)
class Mark:
    id: str
    label: int
    """Its entity's number, which matching entities of the two sides share."""
    scored: bool = True
    partner: str = ""
    """The id of its counterpart on the other side."""
    kinds: list[str] = field(default_factory=list)


Marks = dict[tuple[int, Mention], Mark]


@dataclass(frozen=True, slots=True)
class Side:
    document: Document
    lines: list[Line]
    marks: Marks

    def mark(self, item: ScoredMention) -> Mark:
        return self.marks[item.entity, item.mention]


@dataclass(frozen=True, slots=True)
class Note:
    kind: str
    text: str
    mentions: str
    """The ids of the marks that it is about."""


@dataclass(frozen=True, slots=True)
class Drawing:
    sides: list[Side]
    """One document, or the key and the response."""
    notes: dict[int, list[Note]] = field(default_factory=dict)
    """By sentence."""

    def error_counts(self) -> Counter[str]:
        return Counter(note.kind for notes in self.notes.values() for note in notes)


def draw(document: Document) -> Drawing:
    return Drawing([_side(document, "k", entity_labels(document), None)])


def draw_pair(key: Document, response: Document, alignment: Alignment, match: str) -> Drawing:
    everything = align(key, response, match=match, singletons=True)
    key_labels = entity_labels(key)
    labels = _response_labels(response, key_labels, alignment, everything)
    gold = _side(key, "k", key_labels, alignment.key)
    predicted = _side(response, "r", labels, alignment.response)
    for aligned in (everything, alignment):
        for k, r in aligned.pairs.items():
            _partner(gold.mark(aligned.key[k]), predicted.mark(aligned.response[r]))

    drawing = Drawing([gold, predicted])
    unscored = {m.id for side in drawing.sides for m in side.marks.values() if not m.scored}
    for error in find_errors(alignment):
        kind = error.type.name.lower() if error.costs else "forgiven"
        ends = [(s, m) for s, m in ((gold, error.key), (predicted, error.response)) if m]
        marks = [side.mark(item) for side, item in ends]
        marks[-1].kinds.append(kind)
        if len(marks) == 2:
            _partner(*marks)
        text = _explain(error, gold, predicted, marks[0].partner in unscored)
        side, item = ends[-1]
        notes = drawing.notes.setdefault(sentence_of(side.document, item.mention.start), [])
        notes.append(Note(kind, text, " ".join(mark.id for mark in marks)))
    return drawing


def _side(
    document: Document, prefix: str, labels: dict[int, int], scored: list[ScoredMention] | None
) -> Side:
    counted = set(labels) if scored is None else {item.entity for item in scored}
    marks: Marks = {}
    for index, entity in enumerate(document.entities):
        for mention in entity.mentions:
            mark = Mark(f"{prefix}{len(marks)}", labels[index], index in counted)
            marks.setdefault((index, mention), mark)
    return Side(document, list(lines(document)), marks)


def _partner(a: Mark, b: Mark) -> None:
    a.partner, b.partner = b.id, a.id


def _response_labels(
    response: Document, key_labels: dict[int, int], *alignments: Alignment
) -> dict[int, int]:
    """An entity takes the number of the key entity that CEAF-e pairs it with, or a new one."""
    labels: dict[int, int] = {}
    used = set()
    for alignment in alignments:
        for k, r in entity_pairs(alignment, alignment.counterparts()):
            if r not in labels and k not in used:
                labels[r] = key_labels[k]
                used.add(k)
    unused = count(len(key_labels) + 1)
    return {index: labels.get(index) or next(unused) for index in entity_labels(response)}


def _explain(error: Error, gold: Side, predicted: Side, has_singleton: bool) -> str:
    key = _quote(gold.document, error.key.mention) if error.key else ""
    response = _quote(predicted.document, error.response.mention) if error.response else ""
    if error.earlier:
        side = gold if error.type is ErrorType.SPLIT else predicted
        verb = "is not linked" if error.type is ErrorType.SPLIT else "is wrongly linked"
        earlier = error.earlier.mention
        sentence = sentence_of(side.document, earlier.start) + 1
        return f"{response} {verb} to {_quote(side.document, earlier)} in sentence {sentence}."
    if not error.response:
        return f"{key} is {'found, but linked to nothing' if has_singleton else 'not predicted'}."
    if not error.key:
        return f"{response} is {'a singleton' if has_singleton else 'no mention'} in the gold."
    if error.type is ErrorType.HEAD:
        head = _form(predicted.document, error.response.mention.head)
        expected = _form(gold.document, error.key.mention.head)
        return f"{response} has the head “{head}”, not “{expected}”."
    return f"{response} should be {key}" + ("." if error.costs else ", but counts as a match.")


def _quote(document: Document, mention: Mention) -> str:
    forms = []
    for previous, number in zip((mention.start - 1, *mention.words), mention.words, strict=False):
        forms += ["…"] * (number > previous + 1) + [_form(document, number)]
    if len(forms) > _QUOTED_WORDS:
        forms[_QUOTED_WORDS // 2 : -_QUOTED_WORDS // 2] = ["(…)"]
    return f"“{' '.join(forms)}”{_dependencies(document, mention)}"


def _dependencies(document: Document, mention: Mention) -> str:
    """All zeros look alike, so each is named by what it depends on."""
    head = document.words[mention.head]
    if not head.is_empty or not head.deps:
        return ""
    named = (
        ("dependent" if relation in ("", "_") else relation)
        + (" of the root" if parent == ROOT else f" of “{_form(document, parent)}”")
        for parent, relation in head.deps
    )
    return f" ({', '.join(named)})"


def _form(document: Document, number: int) -> str:
    word = document.words[number]
    return ZERO if word.is_empty else word.form

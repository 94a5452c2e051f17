"""CorefUD's notation for mentions: the value of `Entity=` in the MISC column.

`(e1-person-2` opens a mention of entity e1 headed by its second word, `e1)` closes it, and
`e1[2/3]` labels the second of three parts of a discontinuous mention.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from crac.corpus.document import Entity, Mention, mention_order
from crac.corpus.formats.names import named
from crac.corpus.formats.notes import quoted
from crac.errors import InputError

DECLARATION = "eid-etype-head-other"

_BRACKET = re.compile(r"\(([^()]+)(\))?|([^()]+)\)")
_PART = re.compile(r"(.+)\[([0-9]+)/([0-9]+)\]")
_MAX_DIGITS = 9


@dataclass(slots=True, eq=False)
class _Unfinished:
    entity: str
    line: int
    n_parts: int
    head: str = ""
    parts_done: int = 0
    is_open: bool = False
    words: list[int] = field(default_factory=list)


class BracketReader:
    """Collects the entities of one document from its `Entity=` values, given in order."""

    def __init__(self, source: object) -> None:
        self._source = source
        self._mentions: dict[str, list[Mention]] = defaultdict(list)
        self._open: dict[str, list[tuple[_Unfinished, int]]] = defaultdict(list)
        self._unfinished: list[_Unfinished] = []

    def read(self, value: str, *, fields: Sequence[str], word: int, line: int) -> None:
        """`fields` names the attributes of an opening bracket, as global.Entity declares them."""
        position = 0
        while position < len(value):
            match = _BRACKET.match(value, position)
            if not match:
                raise InputError(
                    self._source, line, f"cannot read the brackets of Entity={named(value)}"
                )
            position = match.end()
            if match[3]:
                self._close(match[3], word, line)
                continue
            attributes = dict(zip(fields, match[1].split("-"), strict=False))
            label = attributes.get("eid") or attributes.get("GRP")
            if not label:
                cause = f"no entity id in {named(match[0])} under global.Entity = "
                cause += named("-".join(fields))
                raise InputError(self._source, line, cause)
            self._start(label, attributes.get("head", ""), word, line)
            if match[2]:
                self._close(label, word, line)

    def end_sentence(self) -> None:
        for mention in self._unfinished:
            fault = "is not closed" if mention.is_open else f"has no part {mention.parts_done + 1}"
            cause = (
                f"the mention of {named(mention.entity)} that opens here {fault} in its sentence"
            )
            raise InputError(self._source, mention.line, cause)

    def entities(self) -> tuple[Entity, ...]:
        entities = [
            Entity(tuple(sorted(mentions, key=mention_order)), name)
            for name, mentions in self._mentions.items()
        ]
        return tuple(sorted(entities, key=lambda e: (mention_order(e.mentions[0]), e.id)))

    def _start(self, label: str, head: str, word: int, line: int) -> None:
        match = _PART.fullmatch(label) if label[-1] == "]" else None
        if match and max(len(match[2]), len(match[3])) > _MAX_DIGITS:
            raise InputError(self._source, line, f"{quoted(label)} has too many parts")
        entity, part, n_parts = (match[1], int(match[2]), int(match[3])) if match else (label, 1, 1)
        if part == 1:
            mention = _Unfinished(entity, line, n_parts)
            self._unfinished.append(mention)
        else:
            for mention in reversed(self._unfinished):
                awaited = (mention.entity, mention.parts_done + 1, mention.n_parts)
                if awaited == (entity, part, n_parts) and not mention.is_open:
                    break
            else:
                raise InputError(
                    self._source, line, f"{named(label)} does not follow a part {part - 1}"
                )
        mention.head, mention.is_open = head or mention.head, True
        self._open[label].append((mention, word))

    def _close(self, label: str, word: int, line: int) -> None:
        if not self._open[label]:
            raise InputError(
                self._source, line, f"a mention of {named(label)} is closed but not opened"
            )
        mention, start = self._open[label].pop()
        mention.words.extend(range(start, word + 1))
        mention.parts_done, mention.is_open = mention.parts_done + 1, False
        if mention.parts_done < mention.n_parts:
            return
        self._unfinished.remove(mention)
        words, head = tuple(sorted(set(mention.words))), mention.head or "1"
        if not (head.isdecimal() and len(head) <= _MAX_DIGITS and 1 <= int(head) <= len(words)):
            cause = f"the head of {named(mention.entity)} is {quoted(head)}, "
            cause += f"not a number from 1 to {len(words)}"
            raise InputError(self._source, mention.line, cause)
        self._mentions[mention.entity].append(Mention(words, words[int(head) - 1]))


def write_brackets(entities: Iterable[Entity], *, first_id: int = 1) -> dict[int, str]:
    """The `Entity=` value of each word that has one. The entities must be `legal_entities`."""
    pieces = []
    for number, entity in enumerate(entities, first_id):
        for mention in entity.mentions:
            runs, head = _runs(mention.words), mention.words.index(mention.head) + 1
            for part, (first, last) in enumerate(runs, 1):
                label = f"e{number}[{part}/{len(runs)}]" if len(runs) > 1 else f"e{number}"
                pieces.append((first, last, label, head))
    opening: dict[int, str] = defaultdict(str)
    single: dict[int, str] = defaultdict(str)
    closing: dict[int, str] = defaultdict(str)
    for first, last, label, head in sorted(pieces, key=lambda piece: (piece[0], -piece[1])):
        if first == last:
            single[first] += f"({label}--{head})"
        else:
            opening[first] += f"({label}--{head}"
            closing[last] = f"{label}){closing[last]}"
    # The validator wants one-word mentions after the openings or, if none, before the closings.
    return {
        word: closing[word] + opening[word] + single[word]
        if opening[word]
        else single[word] + closing[word]
        for word in {*opening, *single, *closing}
    }


def _runs(words: Sequence[int]) -> list[tuple[int, int]]:
    """First and last word of each unbroken stretch."""
    present = set(words)
    firsts = [word for word in words if word - 1 not in present]
    lasts = [word for word in words if word + 1 not in present]
    return list(zip(firsts, lasts, strict=True))

"""Putting a model's tokens and mentions back on the documents of a CoNLL-U skeleton."""

import logging
import unicodedata
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import NamedTuple, TypeVar

from crac.corpus.document import Document, Entity, mention_order
from crac.corpus.formats.base import ReadOptions
from crac.corpus.formats.llm_tokens import ZERO, mention_of, token_of, with_named_zeros
from crac.corpus.formats.notes import quoted
from crac.corpus.formats.realignment import comparable, realign
from crac.corpus.limits import MAX_DOCUMENT_WORDS
from crac.corpus.wellformed import legal_entities
from crac.corpus.zeros import without_empty_nodes
from crac.errors import InputError
from crac.source import Source

logger = logging.getLogger(__name__)

_MAX_ZEROS_PER_WORD = 9  # udapi, and so the official scorer, reads the node 1.10 as 1.1.
_CONVINCING_RUN = 20
_TOO_SHORT_TO_JUDGE = 3

_DROPPED = "{} word(s) dropped"
_ADDED = "{} token(s) added"
_CHANGED = "{} token(s) changed"
_UNMATCHED = "{} bracket(s) unmatched within a sentence, and read as one-token mentions"
_CROSSING = "{} mention(s) crossing a sentence, and read as one-token mentions at their ends"
_INVENTED = "{} mention(s) of added tokens only, and left out"
_ILLEGAL = "{} mention(s) repeating a span or crossing another of their entity, and left out"
_EARLY_ZERO = "{} zero(s) before any word, and attached to the first"
_REPORT = (_DROPPED, _ADDED, _CHANGED, _UNMATCHED, _CROSSING, _INVENTED, _ILLEGAL, _EARLY_ZERO)

_Raw = TypeVar("_Raw")


class Unreadable(Exception):
    """A fault in one document, raised where its file and line are not known."""


class Answer:
    """One document as a model wrote it. Mentions are given by the numbers of its tokens."""

    def __init__(self, skeleton: Document, tokens: Sequence[str]) -> None:
        self.repairs: Counter[str] = Counter()
        self._document, self._nodes = _place(skeleton, tokens, self.repairs)
        self._kept = [token for token, nodes in enumerate(self._nodes) if nodes]
        self._spans: dict[str, list[range]] = {}

    def crosses_sentence(self, first: int, last: int) -> bool:
        span, sentences = self._span(first, last), self._document.sentences
        ends = (*span[:1], *span[-1:])
        return len({bisect_right(sentences, node, key=lambda s: s.start) for node in ends}) > 1

    def add(self, entity: str, first: int, last: int) -> None:
        """Add a mention, whose last token is included."""
        span = self._span(first, last)
        if not span:
            self.repairs[_INVENTED] += 1
        elif self.crosses_sentence(first, last):
            self.repairs[_CROSSING] += 1
            self._spans.setdefault(entity, []).extend((span[:1], span[-1:]))
        else:
            self._spans.setdefault(entity, []).append(span)

    def add_unmatched(self, entity: str, token: int) -> None:
        self.repairs[_UNMATCHED] += bool(self._nodes[token])
        self.add(entity, token, token)

    def finish(self) -> Document:
        """Only what CoNLL-U can hold stays, so that scores are the same before and after it."""
        entities = []
        for name, spans in self._spans.items():
            mentions = (mention_of(self._document, span[0], span[-1]) for span in spans)
            entities.append(Entity(tuple(sorted(mentions, key=mention_order)), name))
        entities.sort(key=lambda entity: mention_order(entity.mentions[0]))
        document = self._document.with_entities(legal_entities(self._document, entities))
        self.repairs[_ILLEGAL] = sum(map(len, self._spans.values())) - len(document.mentions)
        return document

    def _span(self, first: int, last: int) -> range:
        kept = self._kept[bisect_left(self._kept, first) : bisect_right(self._kept, last)]
        if not kept:
            return range(0)
        # A zero can have moved past one word, so the ends need not be the outermost nodes.
        ends = [self._nodes[token] for token in (*kept[:2], *kept[-2:])]
        return range(min(nodes.start for nodes in ends), max(nodes.stop for nodes in ends))


def read_answers(
    source: Source,
    options: ReadOptions,
    raw: Sequence[tuple[int, _Raw]],
    parse: Callable[[_Raw, Document], Answer],
) -> list[Document]:
    """Parse each document, given with its line, against the skeleton's in the same position."""
    skeleton = options.skeleton
    counts = f"the skeleton has {len(skeleton)} document(s) and this file {len(raw)}"
    documents, repairs = [], []
    for number, ((line, item), original) in enumerate(zip(raw, skeleton, strict=False), 1):
        try:
            answer = parse(item, without_empty_nodes(original.with_entities(())))
        except Unreadable as error:
            cause = f"document {number}: {error}"
            cause += f"; {counts}" if len(raw) != len(skeleton) else ""
            raise InputError(source, line, cause) from None
        document = answer.finish()
        documents.append(document if options.entities else document.with_entities(()))
        repairs.append(_Repairs(line, number, answer.repairs))
    if len(raw) < len(skeleton):
        cause = f"ends before document {quoted(skeleton[len(raw)].id)}: {counts}; truncated?"
        raise InputError(source, raw[-1][0] if raw else None, cause)
    if len(raw) > len(skeleton):
        raise InputError(source, raw[len(skeleton)][0], f"one document too many: {counts}")
    _warn(source, repairs)
    return documents


class _Repairs(NamedTuple):
    line: int
    document: int
    counts: Counter[str]


def _warn(source: Source, repairs: Iterable[_Repairs]) -> None:
    if not (repaired := [repair for repair in repairs if repair.counts.total()]):
        return
    total = sum((repair.counts for repair in repaired), Counter[str]())
    worst = max(repaired, key=lambda repair: repair.counts.total())
    logger.warning(
        "%s: realigned or repaired %d document(s), most of all document %d on line %d: %s",
        source,
        len(repaired),
        worst.document,
        worst.line,
        "; ".join(phrase.format(f"{total[phrase]:,}") for phrase in _REPORT if total[phrase]),
    )


def _place(
    skeleton: Document, tokens: Sequence[str], repairs: Counter[str]
) -> tuple[Document, list[range]]:
    """The skeleton with the answer's zeros, and the nodes of it that each token stands for."""
    if len(tokens) > MAX_DOCUMENT_WORDS:
        raise Unreadable(f"has {len(tokens):,} tokens and the limit is {MAX_DOCUMENT_WORDS:,}")
    places = _words_of_tokens(skeleton, tokens, repairs)
    zeros: dict[int, tuple[int, str]] = {}
    parent, per_parent = -1, Counter[int]()
    for number, token in enumerate(tokens):
        if number in places:
            parent = places[number][-1] if places[number] else parent
        elif per_parent[max(parent, 0)] == _MAX_ZEROS_PER_WORD:
            repairs[_ADDED] += 1
        else:
            repairs[_EARLY_ZERO] += parent < 0
            per_parent[max(parent, 0)] += 1
            form = unicodedata.normalize("NFC", token.removeprefix(ZERO))
            zeros[number] = max(parent, 0), form if form and form.isprintable() else "_"
    document, numbers = with_named_zeros(skeleton, list(zeros.values()))
    overt = [number for number, word in enumerate(document.words) if not word.is_empty]
    nodes = {
        t: range(overt[words[0]], overt[words[-1]] + 1) for t, words in places.items() if words
    }
    nodes |= {token: range(node, node + 1) for token, node in zip(zeros, numbers, strict=True)}
    return document, [nodes.get(token, range(0)) for token in range(len(tokens))]


def _words_of_tokens(
    skeleton: Document, tokens: Sequence[str], repairs: Counter[str]
) -> dict[int, range]:
    """The skeleton's words for each token that is no zero."""
    words = list(map(token_of, skeleton.words))
    known = set(words)
    # A word may itself start with `##`. Such a token is a zero unless it falls on that word.
    overt = [n for n, token in enumerate(tokens) if token in known or not token.startswith(ZERO)]
    found = realign([tokens[n] for n in overt], words, {s.start for s in skeleton.sentences})
    places, is_same = {}, []
    for number, place in zip(overt, found, strict=True):
        token, meant = tokens[number], words[place.start : place.stop]
        if token.startswith(ZERO) and meant != [token]:
            continue
        places[number] = place
        if meant != [token]:
            repairs[_CHANGED if place else _ADDED] += 1
        is_same.append(meant == [token] or list(map(comparable, meant)) == [comparable(token)])
    repairs[_DROPPED] = len(words) - len({word for place in places.values() for word in place})
    if not _is_same_text(is_same, len(words)):
        raise Unreadable(
            f"is not the text of the skeleton's {quoted(skeleton.id)}, which begins "
            f"{quoted(' '.join(words[:5]))}: only {sum(is_same):,} of {len(is_same):,} token(s) "
            "are its words"
        )
    return places


def _is_same_text(is_same: list[bool], n_words: int) -> bool:
    """A model may stop early, or run on. One that does both is known by a long faithful run."""
    return (
        n_words <= _TOO_SHORT_TO_JUDGE
        or 2 * sum(is_same) >= min(len(is_same), n_words)
        or any(same and len(list(run)) >= _CONVINCING_RUN for same, run in groupby(is_same))
    )

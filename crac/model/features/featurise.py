"""From a document to the arrays that a model reads."""

import unicodedata
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from crac.corpus.document import Document, Sentence, Word
from crac.corpus.text.invisible import visible, with_visible_forms
from crac.model.features.columns import MORPHOLOGY, RELATIONS, SUBTYPES, UPOS, Col, Ints
from crac.model.features.pieces import Splitter
from crac.model.features.windows import Segment, cut_segments, plan_segments, segment_bounds

_QUOTES = frozenset(['"', "“", "”", "„", "«", "»", "``", "''"])
_LONGEST_QUOTATION = 150
_LONGEST_SPEAKER_LABEL = 6
_NEVER_HEAD = 1000
_AFFIX = 5
_PREFIX = 3


@dataclass(frozen=True)
class Features:
    """A document without its annotation."""

    forms: Sequence[str]
    columns: Ints  # [n_words, len(Col)]
    pieces: Ints  # [n_pieces]
    piece_counts: Ints  # [n_words], each at least 1
    window: int

    @cached_property
    def segments(self) -> list[Segment]:
        return plan_segments(
            self.pieces, self.piece_counts, self.columns[:, Col.SENTENCE], self.window
        )

    def mark_pronouns(self, keys: Ints) -> None:
        self.columns[:, Col.LISTED_PRONOUN] = np.isin(self.columns[:, Col.FORM], keys)


def aligned_segments(views: Sequence[Features]) -> list[tuple[Segment, ...]]:
    """One document, as several models' tokenisers split it, cut at the same words for all."""
    bounds = segment_bounds(
        np.max([view.piece_counts for view in views], axis=0),
        views[0].columns[:, Col.SENTENCE],
        min(view.window for view in views),
    )
    cut = (cut_segments(view.pieces, view.piece_counts, bounds, view.window) for view in views)
    return list(zip(*cut, strict=True))


def featurise(document: Document, splitter: Splitter) -> Features:
    words = with_visible_forms(document).words
    columns = np.zeros((len(words), len(Col)), dtype=np.int64)
    if words:
        columns[:, [Col.SHAPE, Col.CONTENT, Col.FORM, Col.STEM, Col.SUFFIX, Col.PREFIX]] = [
            _of_form(word.form[:64]) for word in words
        ]
        columns[:, Col.UPOS : Col.ANIMACY + 1] = [
            _of_tags(word.upos, _relation(word), word.feats) for word in words
        ]
        columns[:, Col.LEMMA] = [form_key(word.lemma) if word.lemma else 0 for word in words]
        columns[:, Col.EMPTY] = [word.is_empty for word in words]
        columns[:, Col.QUOTED] = _quoted(words)
        _, stems, counts = np.unique(columns[:, Col.STEM], return_inverse=True, return_counts=True)
        columns[:, Col.REPEATS] = np.digitize(counts[stems], [2, 3, 5, 9, 17])
        _add_sentences(columns, document)
    pieces, piece_counts = splitter.split(words)
    return Features([word.form for word in words], columns, pieces, piece_counts, splitter.window)


def fold(form: str) -> str:
    return unicodedata.normalize("NFC", visible(form)).casefold()


def form_key(form: str) -> int:
    """A hash that ignores case, is the same in every process, and is never 0."""
    return zlib.crc32(fold(form).encode("utf-8", "replace")) >> 1 | 1


def form_keys(forms: Iterable[str]) -> Ints:
    return np.array([form_key(form) for form in forms], dtype=np.int64)


@lru_cache(maxsize=1 << 16)
def _of_form(form: str) -> tuple[int, ...]:
    if not any(character.isalnum() for character in form):
        shape = 1
    elif form[0].isdigit():
        shape = 2
    elif form.isupper() and len(form) > 1:
        shape = 3
    else:
        shape = 4 if form[0].isupper() else 5
    is_content = shape in (2, 3) or (shape > 1 and len(form) > 3)
    folded = fold(form)
    parts = (form, folded[:_AFFIX], folded[-_AFFIX:], folded if shape == 2 else folded[:_PREFIX])
    return shape, is_content, *map(form_key, parts)


def _relation(word: Word) -> str | None:
    return word.deps[0][1] if word.is_empty and word.deps else word.deprel


@lru_cache(maxsize=1 << 14)
def _of_tags(upos: str | None, relation: str | None, feats: str | None) -> tuple[int, ...]:
    base, _, subtype = (relation or "").partition(":")
    values = dict(pair.partition("=")[::2] for pair in (feats or "").split("|"))
    return (
        UPOS.get(upos or "", 0),
        RELATIONS.get(base, 0),
        SUBTYPES.get(subtype, 0),
        *(tags.get(values.get(name, ""), 0) for name, (_, tags) in MORPHOLOGY.items()),
    )


def _quoted(words: Sequence[Word]) -> Ints:
    """Pair quotation marks; one that stays open too long is taken as unpaired."""
    quoted = np.zeros(len(words), dtype=np.int64)
    opened = None
    for index in (index for index, word in enumerate(words) if word.form in _QUOTES):
        if opened is None or index - opened > _LONGEST_QUOTATION:
            opened = index
        else:
            quoted[opened:index] = 1
            opened = None
    return quoted


def _add_sentences(columns: Ints, document: Document) -> None:
    turn, speaker = 0, None
    for number, sentence in enumerate(document.sentences):
        rows = columns[sentence.start : sentence.end]
        turn += sentence.speaker != speaker or (speaker is None and _is_speaker_label(rows))
        speaker = sentence.speaker
        rows[:, Col.SENTENCE] = number
        rows[:, Col.TURN] = turn
        rows[:, Col.SPEAKER] = form_key(speaker) if speaker else 0
        rows[0, Col.PLACE] += 1
        rows[-1, Col.PLACE] += 2
        _add_tree(rows, document, sentence)


def _is_speaker_label(rows: Ints) -> bool:
    """A few words in capitals, as plays and transcripts open a turn."""
    if len(rows) > _LONGEST_SPEAKER_LABEL or rows[0, Col.SHAPE] != 3:
        return False
    return bool(np.isin(rows[:, Col.SHAPE], (1, 3)).all())


def _add_tree(rows: Ints, document: Document, sentence: Sentence) -> None:
    """Each word's parent, depth and the extent of its subtree without punctuation."""
    words = document.words[sentence.start : sentence.end]
    children: list[list[int]] = [[] for _ in words]
    order = []
    for index, word in enumerate(words):
        parent = word.deps[0][0] if word.is_empty and word.deps else word.parent
        if parent is not None and sentence.start <= parent < sentence.end:
            rows[index, Col.PARENT] = parent - sentence.start - index
            children[parent - sentence.start].append(index)
        else:
            order.append(index)
    if all(word.parent is None for word in words):
        return
    depth = [1] * len(words)
    for index in order:  # grows as it is read: breadth first
        order += children[index]
        for child in children[index]:
            depth[child] = depth[index] + 1
    left, right = list(range(len(words))), list(range(len(words)))
    for index in reversed(order):
        for child in children[index]:
            if words[child].deprel != "punct":
                left[index] = min(left[index], left[child])
                right[index] = max(right[index], right[child])
    positions = np.arange(len(words))
    unlikely = (rows[:, Col.EMPTY] > 0) | (rows[:, Col.UPOS] == UPOS["PUNCT"])
    rows[:, Col.DEPTH] = depth + _NEVER_HEAD * unlikely
    rows[:, Col.LEFT] = left - positions
    rows[:, Col.RIGHT] = right - positions

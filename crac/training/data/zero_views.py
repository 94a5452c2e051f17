"""Views of an annotated document that teach the model about zeros.

BARE    Its empty nodes have only an ID and DEPS, as the shared task's predicted ones do.
HIDDEN  It has no empty nodes, and the zero head is to find its zeros.
DROPPED For a treebank without zeros: some subject pronouns are taken out, to be found as zeros.
        This shows the zero head more languages, so that it transfers to those without data.
"""

import random
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from crac.corpus.document import ROOT, Document, Entity
from crac.corpus.heads import overt_dependency
from crac.corpus.zeros import with_bare_nodes, without_words
from crac.model.features.columns import Ints
from crac.model.features.zeros import N_SLOTS, Zeros, relation_number
from crac.training.data.gold import UNKNOWN

BARE, HIDDEN, DROPPED = "bare", "hidden", "dropped"

_FEWEST_ZEROS = 0.01  # of the mentions; a few empty nodes of ellipsis make no treebank with zeros
_DROPPED_EVERY = 3  # documents; more would only fill the memory
_DROPPED_PRONOUNS = 0.7
_SUBJECTS = ("nsubj", "nsubj:pass")

_Attachments = Mapping[int, tuple[int, str]]  # from a mention's head to its parent and relation


@dataclass(frozen=True)
class View:
    name: str
    document: Document
    zeros: Ints | None
    """As `TrainingDocument.zeros`."""


def marks_zeros(documents: Sequence[Document]) -> bool:
    is_zero = [d.words[mention.head].is_empty for d in documents for mention in d.mentions]
    return sum(is_zero) > _FEWEST_ZEROS * len(is_zero)


def zero_views(documents: Sequence[Document], *, on_verbs: bool) -> Iterator[list[View]]:
    """Each document's views. `on_verbs` says that a dropped subject is marked on its verb."""
    has_zeros = marks_zeros(documents)
    for number, document in enumerate(documents):
        if has_zeros:
            yield [View(BARE, with_bare_nodes(document), None), _hidden(document)]
        elif on_verbs:
            yield [_from_verbs(document)]
        elif number % _DROPPED_EVERY == 0:
            view = _dropped(document, random.Random(number))
            yield [view] if len(view.document.words) < len(document.words) else []
        else:
            yield []


def _hidden(document: Document) -> View:
    """An empty node of several parents is learned by the first overt one."""
    words, zeros = document.words, {}
    for head in (mention.head for mention in document.mentions if words[mention.head].is_empty):
        if edge := overt_dependency(words, head):
            zeros[head] = edge
    return _view(HIDDEN, document, zeros)


def _from_verbs(document: Document) -> View:
    """Such a corpus may mark only some entities, so a clause without a subject may have a zero."""
    clauses = _verbs_without_subject(document)
    marked = {m.head for m in document.mentions if len(m.words) == 1} & clauses.keys()
    zeros = {verb: (clauses[verb], "nsubj") for verb in marked}
    unknown = set(clauses.values()) - {clauses[verb] for verb in marked}
    return _view(HIDDEN, document, zeros, unknown=unknown)


def _dropped(document: Document, rng: random.Random) -> View:
    words, zeros = list(document.words), {}
    parents = {word.parent for word in words}
    firsts = {sentence.start for sentence in document.sentences}
    for head in sorted({m.head for m in document.mentions if len(m.words) == 1} - parents):
        word = words[head]
        is_personal = word.upos == "PRON" and "PronType=Prs" in (word.feats or "").split("|")
        parent = ROOT if word.parent is None else word.parent
        is_subject = word.deprel in _SUBJECTS and parent != ROOT
        if is_personal and is_subject and rng.random() < _DROPPED_PRONOUNS:
            zeros[head] = (parent, word.deprel or "")
            if head in firsts:  # a small letter there would give the zero away
                form = words[head + 1].form
                words[head + 1] = replace(words[head + 1], form=form[:1].upper() + form[1:])
    # The language may drop subjects by itself, without the treebank marking them.
    unknown = {
        clause
        for verb, clause in _verbs_without_subject(document).items()
        if "VerbForm=Fin" in (words[verb].feats or "")
    }
    shown = replace(document, words=tuple(words))
    return _view(DROPPED, shown, zeros, removed=zeros, unknown=unknown)


def _verbs_without_subject(document: Document) -> dict[int, int]:
    """Each with the head of its clause, which for an auxiliary or a copula is its parent."""
    with_subject = {w.parent for w in document.words if w.deprel in (*_SUBJECTS, "csubj", "expl")}
    clauses = {}
    for number, word in enumerate(document.words):
        if word.upos in ("VERB", "AUX"):
            parent = ROOT if word.parent is None else word.parent
            is_auxiliary = (word.deprel or "").startswith(("aux", "cop")) and parent != ROOT
            clauses[number] = parent if is_auxiliary else number
    return {verb: clause for verb, clause in clauses.items() if clause not in with_subject}


def _view(
    name: str,
    document: Document,
    zeros: _Attachments,
    *,
    removed: Collection[int] = (),
    unknown: Collection[int] = (),
) -> View:
    """The document without its empty nodes, the `removed` words and the mentions of `zeros`."""
    gone = {*removed, *(n for n, word in enumerate(document.words) if word.is_empty)}
    moved = np.cumsum([number not in gone for number in range(len(document.words))]) - 1
    entities, found = [], []
    for number, entity in enumerate(document.entities):
        overt = []
        for mention in entity.mentions:
            is_whole = mention.head in gone or len(mention.words) == 1
            if mention.head in zeros and is_whole:
                found.append((mention.head, number))
            else:
                overt.append(mention)
        entities.append(Entity(tuple(overt), str(number)))
    visible = without_words(document.with_entities(tuple(e for e in entities if e.mentions)), gone)

    # An entity of zeros alone gets a number after those of the visible entities.
    numbers = {entity.id: number for number, entity in enumerate(visible.entities)}
    rows = [(moved[word], UNKNOWN, UNKNOWN) for word in unknown]
    for head, entity_number in dict(found).items():
        parent, relation = zeros[head]
        own = numbers.setdefault(str(entity_number), len(numbers))
        rows.append((moved[parent], relation_number(relation), own))
    table = np.array(sorted(rows), dtype=np.int64).reshape(-1, 3)
    return View(name, visible, table[Zeros(table[:, 0], table[:, 1]).slot < N_SLOTS])

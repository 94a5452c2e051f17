"""The table of integers, one row per word, that holds all that the heads know beside the encoder.

0 means absent. Positions are offsets from the row itself, so any run of sentences is a table too.
The numbers of the tags index stored embeddings: changing an inventory changes the model format.
"""

from collections.abc import Iterable
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]


class Col(IntEnum):
    # Tags, which are embedded.
    SHAPE = 0
    PLACE = 1
    QUOTED = 2
    REPEATS = 3
    EMPTY = 4
    LISTED_PRONOUN = 5
    UPOS = 6
    RELATION = 7
    SUBTYPE = 8
    GENDER = 9
    NUMBER = 10
    PERSON = 11
    PRON_TYPE = 12
    CASE = 13
    DEFINITE = 14
    POSSESSIVE = 15
    REFLEXIVE = 16
    ANIMACY = 17
    # Hashes, which are compared.
    FORM = 18
    STEM = 19
    SUFFIX = 20
    LEMMA = 21
    SPEAKER = 22
    # Structure.
    CONTENT = 23
    SENTENCE = 24
    TURN = 25
    DEPTH = 26
    PARENT = 27
    LEFT = 28
    RIGHT = 29
    # A hash of the first letters, which inflection leaves alone even in a short adjective.
    PREFIX = 30


def _numbered(values: str) -> dict[str, int]:
    return {value: number for number, value in enumerate(values.split(), start=1)}


UPOS = _numbered("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X")
RELATIONS = _numbered(
    "acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det discourse "
    "dislocated expl fixed flat goeswith iobj list mark nmod nsubj nummod obj obl orphan "
    "parataxis punct reparandum root vocative xcomp"
)
SUBTYPES = _numbered("poss pass relcl name att pv impers arg agent tmod")
MORPHOLOGY = {
    "Gender": (Col.GENDER, _numbered("Masc Fem Neut Com")),
    "Number": (Col.NUMBER, _numbered("Sing Plur")),
    "Person": (Col.PERSON, _numbered("1 2 3")),
    "PronType": (Col.PRON_TYPE, _numbered("Prs Art Dem Rel Int Ind Neg Tot Rcp Int,Rel")),
    "Case": (Col.CASE, _numbered("Nom Acc Dat Gen Ins Loc Voc")),
    "Definite": (Col.DEFINITE, _numbered("Def Ind")),
    "Poss": (Col.POSSESSIVE, _numbered("Yes")),
    "Reflex": (Col.REFLEXIVE, _numbered("Yes")),
    "Animacy": (Col.ANIMACY, _numbered("Anim Inan Hum")),
}
TAG_SIZES = [
    *(6, 4, 2, 6, 2, 2),
    *(len(tags) + 1 for tags in (UPOS, RELATIONS, SUBTYPES)),
    *(len(tags) + 1 for _, tags in MORPHOLOGY.values()),
]

SYNTAX = {
    "upos": [Col.UPOS],
    "relation": [Col.RELATION, Col.SUBTYPE],
    "morphology": [column for column, _ in MORPHOLOGY.values()],
    "lemma": [Col.LEMMA],
    "tree": [Col.DEPTH, Col.PARENT, Col.LEFT, Col.RIGHT],
}


def without_syntax(columns: Ints, parts: Iterable[str] = SYNTAX) -> Ints:
    """The table as it would be if the file lacked these parts of SYNTAX."""
    columns = columns.copy()
    for part in parts:
        columns[:, SYNTAX[part]] = 0
    return columns


def tagged_as_pronoun(columns: Ints) -> NDArray[np.bool_]:
    upos = columns[:, Col.UPOS]
    return (upos == UPOS["PRON"]) | ((upos == UPOS["DET"]) & (columns[:, Col.POSSESSIVE] > 0))


def is_pronoun(columns: Ints) -> NDArray[np.bool_]:
    """By UPOS where there is one, else by the list learned in training. A zero always is."""
    listed = (columns[:, Col.UPOS] == 0) & (columns[:, Col.LISTED_PRONOUN] > 0)
    return tagged_as_pronoun(columns) | listed | (columns[:, Col.EMPTY] > 0)

"""A response zero with the ID of a different key zero, which the official scorer misreads."""

from dataclasses import astuple

import pytest
from hypothesis import given

from crac.corpus.formats.conllu import read_conllu
from crac.scoring.alignment import align
from crac.scoring.collisions import count_collisions, official_counterparts
from crac.scoring.errors import find_errors
from crac.scoring.scorer import Counts, score_documents
from crac.source import Source
from tests.scoring.moving import AFTER, BEFORE, beside_parents
from tests.scoring.notation import parse
from tests.scoring.strategies import documents, documents_with_zeros, matches

KEY = parse("[1 Ana ] [2 Bo ]\n[1 ∅>1:nsubj ] canta [2 ∅>2:nsubj ] baila")
RESPONSE = beside_parents(KEY, AFTER)


def test_a_perfect_answer_gets_the_official_value():
    scores = score_documents([KEY], [RESPONSE])
    assert scores.conll == pytest.approx(72.86, abs=0.005)
    assert astuple(scores.muc) == pytest.approx((50, 100, 200 / 3))
    assert scores.ceafe.f1 == 75
    assert scores.mentions.f1 == 100


def test_the_alignment_itself_stays_true():
    alignment = align(KEY, RESPONSE, match="head", singletons=False)
    assert count_collisions(alignment) == 1
    assert find_errors(alignment) == []
    assert Counts.of(alignment, collisions=False).scores().conll == 100


@pytest.mark.parametrize(
    ("folder", "treebank", "official"),
    [("Hungarian-KorKor", "hu_korkor", 99.36), ("Czech-Faust", "cs_faust", 99.82)],
)
def test_moved_zeros_get_the_official_values(shared_data, folder, treebank, official):
    """These two values rule out the other orders of writing the table that give 72.86."""
    name = f"treebanks/data/CorefUD_{folder}/{treebank}-corefud-dev.conllu"
    key = read_conllu(Source.from_path(shared_data / "treebanks.zip").member(name))
    for side, expected in ((BEFORE, official), (AFTER, 100)):
        response = [beside_parents(document, side) for document in key]
        assert score_documents(key, response).conll == pytest.approx(expected, abs=0.005)


@given(documents_with_zeros(), documents_with_zeros(), matches)
def test_only_mentions_that_both_sides_have_are_misread(key, response, match):
    alignment = align(key, response, match=match, singletons=True)
    own, read = alignment.counterparts(), official_counterparts(alignment)
    sides = alignment.key, alignment.response
    shared = set.intersection(*({mention.nodes for mention in side} for side in sides))
    for mentions, true, found in zip(sides, own, read, strict=True):
        for index, mention in enumerate(mentions):
            if found.get(index) != true.get(index):
                assert mention.nodes in shared and alignment.is_zero(mention)
    assert own.of_response.items() <= read.of_response.items()


@given(documents(), documents(), matches)
def test_nothing_collides_without_zeros(key, response, match):
    assert count_collisions(align(key, response, match=match, singletons=True)) == 0


@given(documents_with_zeros(), matches)
def test_a_key_with_zeros_scores_100_against_itself(key, match):
    assert score_documents([key], [key], match=match, singletons=True).bcub.f1 == 100

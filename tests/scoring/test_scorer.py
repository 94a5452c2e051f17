from dataclasses import astuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crac.errors import CracError, InputError
from crac.scoring.alignment import align
from crac.scoring.scorer import METRICS, document_counts, score_documents
from tests.scoring.notation import parse
from tests.scoring.strategies import documents, matches


def conll(key, response, **options):
    return score_documents([parse(key)], [parse(response)], **options).conll


def test_each_metric_on_a_worked_example():
    key = parse("[1 a ] [1 b ] [1 c ] [2 d ] [2 e ] [2 f ] [2 g ] h i")
    response = parse("[1 a ] [1 b ] [2 c ] [2 d ] e [3 f ] [3 g ] [3 h ] [3 i ]")
    scores = score_documents([key], [response])
    expected = {
        "muc": (2 / 5, 2 / 5),
        "bcub": ((5 / 3 + 5 / 4) / 7, 4 / 8),
        "ceafe": (1.3 / 2, 1.3 / 3),
        "lea": ((1 + 4 / 6) / 7, (2 + 4 / 6) / 8),
        "mentions": (6 / 7, 6 / 8),
    }
    for metric, (r, p) in expected.items():
        wanted = 100 * r, 100 * p, 200 * r * p / (r + p)
        assert astuple(getattr(scores, metric)) == pytest.approx(wanted)
    assert scores.conll == pytest.approx((40 + 500 / 11 + 52) / 3)
    assert list(scores.to_dict()) == ["conll", *METRICS]


@pytest.mark.parametrize(
    ("response", "matched_by"),
    [
        ("so [1 the *bird ] [1 it ]", {"head", "partial", "exact"}),
        ("so [1 *the bird ] [1 it ]", {"partial", "exact"}),
        ("so the [1 bird ] [1 it ]", {"head", "partial"}),
        ("[1 so the *bird ] [1 it ]", {"head"}),
        ("so [1 the ] bird [1 it ]", set()),
    ],
)
def test_kinds_of_match(response, matched_by):
    key = "so [1 the *bird ] [1 it ]"
    kinds = ("head", "partial", "exact")
    assert {kind for kind in kinds if conll(key, response, match=kind) == 100} == matched_by


def test_singletons_count_only_when_asked():
    key, response = "[1 a ] [1 b ] [2 c ]", "[1 a ] [1 b ] c"
    assert conll(key, response) == 100
    assert conll(key, response, singletons=True) == pytest.approx((100 + 80 + 200 / 3) / 3)


def test_zeros_align_by_dependency_wherever_they_stand():
    key = "[1 Ana ] came\n[1 ∅>1:nsubj ] ate and left [2 it ] [2 there ]"
    moved = "[1 Ana ] ∅ came\nate and [1 ∅>1:obj ] left [2 it ] [2 there ]"
    assert conll(key, moved) == 100
    assert conll(key, moved.replace(">1", ">3")) < 80


def test_zeros_that_tie_are_paired_as_scipy_pairs_them_in_the_whole_document():
    key = parse("[1 ∅>1:nsubj ] a [2 ∅>2:nsubj ] b")
    response = parse("a b [1 ∅>2:obj ] [2 ∅>2:iobj ]")
    assert align(key, response, match="head", singletons=True).pairs == {1: 1}


def test_zeros_without_dependencies_align_by_position():
    key = "[1 Ana ] came\n[1 ∅ ] ate"
    assert conll(key, "[1 Ana ] ∅ came\n[1 ∅ ] ate") == 100
    assert conll(key, "[1 Ana ] came [1 ∅ ]\nate") == 25


@pytest.mark.parametrize(
    ("response", "message"),
    [
        (["a b\nc d"], "r.conllu:2: ends before document 'd': the key has 2 documents"),
        ([], "r.conllu: ends before document"),
        (["a b\nc d", "e", "f"], "r.conllu:1: document 'd' is not in the key"),
        (["a b", "e"], "r.conllu:1: document 'd' has 1 sentences where .* has 2; truncated"),
        (["a b\nc d\nx", "e"], "r.conllu:3: document 'd' has 3 sentences"),
        (["a b\nc", "e"], "r.conllu:2: sentence 2 .* has 1 words where the key has 2"),
        (["a b\nc x", "e"], "r.conllu:2: .* 'x' as word 2 where the key has 'd'"),
        (["a\nb c d", "e"], "r.conllu:1: sentence 1 "),
    ],
)
def test_another_text_is_refused(response, message):
    with pytest.raises(InputError, match=message):
        score_documents(
            [parse("a b\nc d"), parse("e")], list(map(parse, response)), source="r.conllu"
        )


def test_one_document_is_checked_too():
    with pytest.raises(InputError, match="'b' as word 1"):
        document_counts(parse("a"), parse("b"))
    with pytest.raises(CracError, match="unknown match 'heads'"):
        document_counts(parse("a"), parse("a"), match="heads")


@given(documents(), matches)
def test_a_key_scores_100_against_itself(key, match):
    scores = score_documents([key], [key], match=match, singletons=True)
    for score in (scores.bcub, scores.ceafe, scores.lea, scores.mentions):
        assert score.f1 == pytest.approx(100 if key.entities else 0)


@given(documents(), documents(), st.booleans())
def test_swapping_sides_swaps_recall_and_precision(a, b, singletons):
    forward = score_documents([a], [b], match="exact", singletons=singletons)
    backward = score_documents([b], [a], match="exact", singletons=singletons)
    for metric in METRICS:
        assert getattr(forward, metric).recall == pytest.approx(getattr(backward, metric).precision)


@given(documents(), documents(), matches)
def test_counts_add_up_whatever_the_order_of_entities(a, b, match):
    counts = [document_counts(a, b, match=match), document_counts(b, a, match=match)]
    reordered = b.with_entities(b.entities[::-1])
    whole = score_documents([a, b], [reordered, a], match=match)
    assert sum(counts).scores().conll == pytest.approx(whole.conll)
    assert 0 <= whole.conll <= 100

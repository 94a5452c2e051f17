from dataclasses import astuple, replace

import pytest
from hypothesis import given

from crac.corpus.document import ROOT, Entity
from crac.corpus.zeros import without_empty_nodes
from crac.errors import InputError
from crac.scoring.alignment import align
from crac.scoring.zeros import ZeroCounts, has_zero_mentions, score_zeros
from tests.scoring.moving import AFTER, beside_parents
from tests.scoring.notation import parse
from tests.scoring.strategies import documents_with_zeros

KEY = "[1 old *Ana ] met [2 Bo ] [2 there ]\n[1 ∅>1:nsubj ] sang [1 alone ]"


def counts(key, response):
    key, response = (parse(side) if isinstance(side, str) else side for side in (key, response))
    return ZeroCounts.of(key, response, align(key, response, match="head", singletons=False))


def outcomes(key, response):
    found = counts(key, response)
    return {name: n for name in ("tp", "wl", "fn", "fp") if (n := getattr(found, name))}


def with_deps(document, number, *deps):
    words = list(document.words)
    words[number] = replace(words[number], deps=deps)
    return replace(document, words=tuple(words))


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("met", "met", {"tp": 1}),
        ("[1 ∅>1:nsubj ] sang", "sang [1 ∅>1:obj ]", {"tp": 1}),
        ("[1 old *Ana ]", "[1 old ] Ana", {"tp": 1}),
        ("[1 ∅", "[2 ∅", {"wl": 1}),
        ("[1 old *Ana ] met", "old Ana [1 met ]", {"wl": 1}),
        ("[1 old *Ana ]", "old Ana", {"fn": 1}),
        ("[1 ∅", "[3 ∅", {"fn": 1}),
        ("[1 ∅>1:nsubj ]", "", {"fn": 1}),
        ("[1 ∅>1:nsubj ] sang", "sang [1 ∅>2:nsubj ]", {"fn": 1, "fp": 1}),
        ("met", "met [1 ∅>3:nsubj ]", {"tp": 1, "fp": 1}),
        ("[1 old", "[2 ∅>3:obj ] [1 old", {"tp": 1}),
    ],
)
def test_outcomes_of_an_anaphor(old, new, expected):
    assert outcomes(KEY, KEY.replace(old, new)) == expected


def test_a_first_mention_is_no_anaphor():
    key = "Ana came\n[1 ∅>1:nsubj ] sang [1 alone ]"
    assert outcomes(key, key) == {}
    assert outcomes(key, key.replace("Ana", "[1 Ana ]")) == {"fp": 1}


def test_an_antecedent_must_be_earlier_on_both_sides():
    key = "[1 Ana ] Bo\n[1 ∅>1:nsubj ] sang"
    assert outcomes(key, "Ana [1 Bo ]\n[1 ∅>1:nsubj ] sang") == {"wl": 1}
    key = "[1 Ana ]\n[1 she ] [1 ∅>2:obj ] sang"
    response = "Ana\n[1 ∅>2:obj ] [1 she ] sang"
    assert outcomes(key, response) == {"fn": 1}
    assert outcomes("[1 a ] b\nc [1 d ] [1 ∅>1:obj ]", "a [1 b ]\nc [1 ∅>1:obj ] [1 d ]") == {
        "wl": 1
    }


def test_a_zero_antecedent_counts_by_its_counterpart_and_not_by_its_id():
    key = "[1 ∅>1:nsubj ] came [2 ∅>2:nsubj ] left\n[2 ∅>1:nsubj ] sang [1 alone ]"
    moved = "came [1 ∅>1:nsubj ] left [2 ∅>2:nsubj ]\nsang [2 ∅>1:nsubj ] [1 alone ]"
    assert outcomes(key, moved) == {"tp": 1}
    crossed = moved.replace("sang [2", "sang [1").replace("[1 alone", "[2 alone")
    assert outcomes(key, crossed) == {"wl": 1}


def test_the_formulas():
    total = ZeroCounts(2, 1, 0, 5, 4, 6, 3) + ZeroCounts(1, 0, 2, 1, 1, 4, 1)
    scores = total.scores()
    assert astuple(scores.zero) == pytest.approx((50, 30, 37.5))
    assert astuple(scores.zero_parent) == pytest.approx((80, 40, 160 / 3))


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        ("a [1 ∅>1:obj ] b\nc", (1, 1, 1)),
        ("[1 ∅>2:nsubj ] a b\nc", (1, 1, 0)),
        ("a b\n[1 ∅>1:nsubj ] c", (1, 1, 0)),
        ("a [1 ∅>1:nsubj ] [2 ∅>1:obj ] b\nc", (1, 2, 1)),
        ("∅>1:nsubj a b\nc", (1, 0, 0)),
        ("[1 ∅>1:nsubj *a ] b\nc", (1, 0, 0)),
        ("[1 ∅ ] a b\nc", (1, 1, 0)),
    ],
)
def test_parents(response, expected):
    found = counts("[1 ∅>1:nsubj ] a b\nc", response)
    assert (found.in_key, found.in_response, found.same_parent) == expected


def test_a_zero_with_two_parents_leaves_the_other_zero_its_only_one():
    key = with_deps(parse("a b [1 ∅ ] [2 ∅>1:obj ]"), 2, (0, "nsubj"), (1, "nsubj"))
    assert counts(key, "a [1 ∅>1:nsubj ] b [2 ∅>2:obj ]").same_parent == 2


def test_each_sentence_has_its_own_root():
    key = with_deps(parse("[1 ∅ ] a\nb"), 0, (ROOT, "root"))
    assert counts(key, with_deps(parse("a [1 ∅ ]\nb"), 1, (ROOT, "root"))).same_parent == 1
    assert counts(key, with_deps(parse("a\n[1 ∅ ] b"), 1, (ROOT, "root"))).same_parent == 0


def test_zeros_without_deps_on_both_sides_match_by_place():
    assert counts("[1 ∅ ] a [2 ∅ ] b", "[1 ∅ ] a b [2 ∅ ]").same_parent == 1


def test_a_zero_in_two_entities_is_one_zero():
    key = parse("[1 ∅>1:nsubj ] a")
    assert counts(key.with_entities(key.entities * 2), key).in_key == 1


def test_an_empty_node_that_heads_no_mention_is_no_zero():
    assert has_zero_mentions([parse("a"), parse(KEY)])
    assert not has_zero_mentions([parse("∅>1:nsubj [1 *a ∅>1:obj ]")])


def test_documents_add_up_and_must_have_the_keys_text():
    key = parse(KEY)
    scores = score_zeros([key, key], [key, without_empty_nodes(key)])
    assert astuple(scores.zero) == astuple(scores.zero_parent) == pytest.approx((50, 100, 200 / 3))
    with pytest.raises(InputError, match=r"r\.conllu:2: ends before document"):
        score_zeros([key, key], [key], source="r.conllu")


@given(documents_with_zeros(), documents_with_zeros())
def test_every_key_anaphor_has_one_outcome(key, response):
    anaphors = sum(key.words[m.head].is_empty for e in key.entities for m in e.mentions[1:])
    found, alone = counts(key, response), counts(key, key)
    assert found.tp + found.wl + found.fn == anaphors == alone.tp
    assert alone.fp == 0


@given(documents_with_zeros(), documents_with_zeros())
def test_the_parent_score_is_symmetric_and_ignores_places_and_links(key, response):
    found = counts(key, response).same_parent
    assert found == counts(response, key).same_parent
    unlinked = response.with_entities(tuple(Entity((m,)) for m in response.mentions))
    assert found == counts(key, beside_parents(unlinked, AFTER)).same_parent
    a, b = ([w.deps[0][0] for w in d.words if w.is_empty] for d in (key, response))
    a, b = [key.words[p].form for p in a], [response.words[p].form for p in b]
    assert found == sum(min(a.count(form), b.count(form)) for form in "abc")

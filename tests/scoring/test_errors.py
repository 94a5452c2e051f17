from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crac.scoring.alignment import align
from crac.scoring.categories import pair_category
from crac.scoring.errors import ErrorType, find_errors
from crac.scoring.links import by_category, by_distance, find_links
from crac.scoring.scorer import Counts
from tests.scoring.notation import parse
from tests.scoring.strategies import documents, documents_with_zeros, matches

KEY = "[1 the *bird ] saw [2 a *cat ] [1 it ] fled [2 that ] [1 itself ] [1 too ]"


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("saw", "saw", []),
        ("[1 it ]", "it", [("MISSED", True)]),
        ("saw", "[1 saw ]", [("SPURIOUS", True)]),
        ("[1 the *bird ] saw", "[1 the bird *saw ]", [("BOUNDARY", True)]),
        ("[1 the *bird ]", "the [1 bird ]", [("BOUNDARY", False)]),
        ("the *bird", "the bird", [("HEAD", True)]),
        ("[1 itself ] [1", "[3 itself ] [3", [("SPLIT", True)]),
        ("[2", "[1", [("MERGED", True)]),
        ("[1 it ]", "[2 it ]", [("SPLIT", True), ("MERGED", True)]),
    ],
)
def test_types(old, new, expected):
    alignment = align(parse(KEY), parse(KEY.replace(old, new)), match="head", singletons=False)
    assert [(error.type.name, error.costs) for error in find_errors(alignment)] == expected


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        ("[1 Ana *who ran ∅>3:obj ] sang [1 ∅>4:nsubj ] [1 too ]", []),
        ("[1 Ana *who ran ] sang [1 too ]", ["MISSED_ZERO"]),
        ("[1 Ana *who ran ] sang [2 ∅>4:nsubj ] [1 too ]", ["MISSED_ZERO"]),
        ("[1 Ana *who ran ] sang [1 ∅>5:obj ] [1 too ]", ["MISSED_ZERO", "SPURIOUS_ZERO"]),
        ("[1 Ana *who ran ] [1 sang *∅>4:nsubj ] [1 too ]", ["BOUNDARY"]),
    ],
)
def test_zeros(response, expected):
    key = parse("[1 Ana *who ∅>3:obj ran ] [1 ∅>4:nsubj ] sang [1 too ]")
    alignment = align(key, parse(response), match="head", singletons=False)
    assert [error.type.name for error in find_errors(alignment)] == expected


@given(documents_with_zeros(), documents_with_zeros(), matches)
def test_every_unaligned_zero_is_missed_or_spurious(key, response, match):
    alignment = align(key, response, match=match, singletons=True)
    n = Counter(error.type.name for error in find_errors(alignment))
    assert n["MISSED_ZERO"] == len(key.mentions) - len(alignment.pairs)
    assert n["SPURIOUS_ZERO"] == len(response.mentions) - len(alignment.pairs)


def test_a_nested_mention_is_not_a_wrong_boundary():
    key, response = parse("[1 the *train from Bonn ]"), parse("the train from [1 Bonn ]")
    errors = find_errors(align(key, response, match="head", singletons=True))
    assert [error.type for error in errors] == [ErrorType.MISSED, ErrorType.SPURIOUS]


@given(documents(), documents(), matches, st.booleans())
def test_errors_account_for_what_the_scorer_takes_off(key, response, match, singletons):
    alignment = align(key, response, match=match, singletons=singletons)
    n = Counter(error.type.name for error in find_errors(alignment) if error.costs)
    near, aligned = n["BOUNDARY"] + n["HEAD"], len(alignment.pairs)
    assert aligned + near + n["MISSED"] == len(alignment.key)
    assert aligned + near + n["SPURIOUS"] == len(alignment.response)

    muc_links, key_links, _, response_links = Counts.of(alignment).values[:4]
    touched = len({alignment.key[k].entity for k in alignment.pairs})
    assert n["SPLIT"] == aligned - touched - muc_links
    links = find_links(key, response, alignment)
    for groups in (by_distance(links), by_category(links)):
        assert sum(group.in_key for group in groups.values()) == key_links
        assert sum(group.in_response for group in groups.values()) == response_links


@pytest.mark.parametrize(
    ("text", "category"),
    [
        ("[1 she/PRON ] [1 ihr/DET ]", "PRON-PRON"),
        ("[1 Sie ] [1 ∅ ]", "PRON-PRON"),
        ("[1 Anna ] [1 она ]", "ENT-PRON"),
        ("[1 The/DET bird/NOUN ] [1 a/DET Bird/NOUN ]", "MATCH"),
        ("[1 Anna Berg ] [1 Berg ]", "CONTAINS"),
        ("[1 the/DET bird/NOUN ] [1 the/DET cat/NOUN ]", "OTHER"),
        ("[1 US/PROPN ] [1 America/PROPN ]", "OTHER"),
    ],
)
def test_pair_categories(text, category):
    document = parse(text)
    assert pair_category(document, *document.entities[0].mentions) == category


def test_link_accuracy():
    key = parse("[1 Ada ] hid [1 her ] key\n[1 she ] left\nrain\nrain\n[1 Ada ] slept")
    response = parse("[1 Ada ] hid [1 her ] key\n[2 she ] left\n[2 rain ]\nrain\nAda slept")
    links = find_links(key, response, align(key, response, match="head", singletons=False))
    shares = {n: (g.recall, g.accuracy, g.precision) for n, g in by_distance(links).items()}
    assert shares["0"] == (100, 100, 100)
    assert shares["1"] == (0, 0, 0)
    assert shares["2"] == (None, None, None)
    assert shares["3–4"] == (0, None, None)
    assert by_category(links)["ENT-PRON"].recall == 50

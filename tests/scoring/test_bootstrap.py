import pytest

from crac.errors import CracError
from crac.scoring.bootstrap import Interval, interval, mean_interval, paired, paired_mean
from crac.scoring.scorer import document_counts
from tests.scoring.notation import parse

KEY = parse("[1 a ] [1 b ] c d")
RIGHT = document_counts(KEY, KEY)
WRONG = document_counts(KEY, parse("a b [1 c ] [1 d ]"))


def test_the_interval_is_the_binomials():
    result = interval([RIGHT, WRONG] * 50)
    assert result.value == pytest.approx(50)
    assert (result.low, result.high) == pytest.approx((40, 60), abs=1)


def test_the_value_is_the_scorers():
    counts = [RIGHT, WRONG, document_counts(KEY, parse("[1 a ] [1 b ] [1 c ] d"))]
    assert interval(counts).value == pytest.approx(sum(counts).scores().conll)


def test_treebanks_weigh_the_same():
    assert mean_interval({"big": [RIGHT] * 9, "small": [WRONG]}) == Interval(50, 50, 50)


def test_pairing_finds_a_difference_that_the_intervals_hide():
    a, b = [RIGHT] * 50 + [WRONG] * 50, [RIGHT] * 55 + [WRONG] * 45
    result = paired(a, b)
    assert interval(a).high > interval(b).value
    assert (result.a, result.b, result.difference.value) == pytest.approx((50, 55, 5))
    assert result.p_value == pytest.approx(2 * 0.95**100, abs=0.005)
    assert paired(b, a).p_value == result.p_value
    assert paired(a, b) == result != paired(a, b, seed=1)


def test_a_system_does_not_differ_from_itself():
    counts = {"x": [RIGHT, WRONG], "y": [WRONG, RIGHT, RIGHT]}
    result = paired_mean(counts, counts)
    assert (result.difference, result.p_value) == (Interval(0, 0, 0), 1)


def test_one_document_gives_no_interval_and_no_p_value():
    assert interval([RIGHT]) == Interval(100, None, None)
    assert mean_interval({"x": [RIGHT], "y": [WRONG]}) == Interval(50, None, None)
    result = paired([RIGHT], [WRONG])
    assert (result.difference, result.p_value) == (Interval(-100, None, None), None)
    assert result.difference.bounds() is None
    assert interval([RIGHT, WRONG]).bounds() == "[0.0, 100.0]"


def test_unpaired_or_absent_documents_are_refused():
    with pytest.raises(CracError, match="same documents"):
        paired([RIGHT], [RIGHT, RIGHT])
    with pytest.raises(CracError, match="at least one document"):
        interval([])

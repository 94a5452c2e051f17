import pytest
from hypothesis import given
from hypothesis import strategies as st

from crac.model.sharing.credits import load_credits
from crac.model.sharing.licences import LICENCES, inherited


@pytest.mark.parametrize(
    ("licences", "expected"),
    [
        (["mit", "cc0-1.0"], "mit"),
        (["mit", "cc-by-4.0"], "cc-by-4.0"),
        (["mit", "cc-by-4.0", "cc-by-sa-4.0"], "cc-by-sa-4.0"),
        (["cc-by-sa-4.0", "cc-by-nc-4.0"], "cc-by-nc-sa-4.0"),
        (["cc-by-nc-sa-4.0", None], "cc-by-nc-sa-4.0"),
        (["mit", None], "unknown"),
        (["cc-by-4.0", "openrail"], "unknown"),
        ([], "unknown"),
    ],
)
def test_the_inherited_licence(licences, expected):
    assert inherited(licences) == expected


@given(st.lists(st.sampled_from([*LICENCES]), min_size=1), st.lists(st.sampled_from([*LICENCES])))
def test_a_chain_of_runs_inherits_what_one_run_on_everything_would(first, second):
    result = inherited([inherited(first), *second])
    assert result == inherited(first + second)
    order = list(LICENCES)
    assert order.index(result) >= max(map(order.index, first + second))


def test_every_credit_has_authors_and_a_licence_of_the_table_or_says_why_not():
    credits = load_credits()
    for credit in credits.corpora.values():
        assert credit.title and credit.authors
        assert credit.licence in LICENCES or (credit.licence is None and credit.note)
    releases = (credit.licence for credit in credits.releases.values())
    assert {*credits.pretrained.values(), *releases} <= {*LICENCES}


def test_a_corpus_is_known_by_its_checksum_or_official_name_and_not_by_a_namesake():
    credit = load_credits().of_corpus
    assert credit("mine", "803022093b9ac9f8" + "0" * 48, has_official_name=False).title == "GUM"
    assert credit("en_gum", "0" * 64, has_official_name=True).licence == "cc-by-nc-sa-4.0"
    namesake = credit("en_gum", "0" * 64, has_official_name=False)
    assert (namesake.licence, namesake.authors) == (None, None) and "GUM" in namesake.note

from pathlib import Path

import pytest

from crac.corpus.catalog import (
    has_zeros,
    language_of,
    load_catalog,
    load_groups,
    official_treebanks,
)
from crac.errors import InputError
from crac.inference.routing import choose_route

# Those of the model that release 2b75ba5 bundled.
BUNDLED = """cs_faust de_parcorfull de_potsdamcc en_gum en_parcorfull es_ancora fr_ancor fr_democrat
hu_korkor no_bokmaalnarc no_nynorsknarc ru_rucor"""


def test_every_official_treebank_has_a_language_and_a_group():
    assert len(official_treebanks()) == 17
    for name in official_treebanks():
        assert language_of(name) == name[:2]
        assert load_groups().members(name)[name] == 1
        assert load_groups().relatives(name)


def test_unlisted_treebanks():
    groups = load_groups()
    assert set(groups.members("tr_new")) == {"tr_new", "tr_itcc", "hu_korkor", "hu_szegedkoref"}
    assert groups.members("ko_ecmt") == {"ko_ecmt": 1}
    assert groups.relatives("ko") == []


def test_relatives_start_with_the_language():
    groups = load_groups()
    assert groups.relatives("de")[:3] == ["de_potsdamcc", "de_parcorfull", "en_gum"]
    assert groups.relatives("fr")[0] == "fr_democrat"
    assert groups.relatives("ca_ancora") == ["es_ancora", "fr_democrat", "fr_ancor", "fr_litbankfr"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("version: 2\ngroups: {}", "version"),
        ("version: 1\ngroups: {a: {x: 0}}", "groups.a.x: .*greater than 0"),
        ("version: 1\ngroups: {a: {x: 1}, b: {x: 1}}", "x cannot be in more than one group"),
        ("version: 1\n\tgroups:", ":2: not YAML"),
    ],
)
def test_bad_groups(tmp_path, text, message):
    (tmp_path / "groups.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        load_groups(tmp_path / "groups.yaml")


@pytest.mark.parametrize(
    ("year", "n_treebanks", "n_languages", "n_with_zeros"),
    [(2023, 17, 12, 8), (2024, 21, 15, 10), (2025, 22, 17, 10), (2026, 27, 19, 11)],
)
def test_the_editions_have_their_published_sizes(year, n_treebanks, n_languages, n_with_zeros):
    names = official_treebanks(year)
    assert [language_of(name) for name in names] == [name.partition("_")[0] for name in names]
    found = len(names), len(set(map(language_of, names))), sum(map(has_zeros, names))
    assert found == (n_treebanks, n_languages, n_with_zeros)


def test_zeros_outside_the_editions():
    assert has_zeros("cs_faust") and "cs_faust" not in official_treebanks(2026)
    assert not any(map(has_zeros, ["en_gum", "es_unlisted", "es"]))


@pytest.mark.parametrize(
    ("served_by", "treebanks", "languages"),
    [
        ("cs_faust", "cs_pcedt cs_pdt cs_pdtsc cu_proiel", "cs"),
        ("de_potsdamcc", "", "de"),
        ("en_gum", "en_litbank en_fantasycoref", "en"),
        ("es_ancora", "ca_ancora grc_proiel", "es ca"),
        ("fr_democrat", "fr_litbankfr", "fr"),
        ("hu_korkor", "hu_szegedkoref tr_itcc", "hu tr"),
        ("no_bokmaalnarc", "", "no"),
        ("ru_rucor", "lt_lcc pl_pcc", "ru lt pl"),
        (None, "hbo_ptnk hi_hdtb ko_ecmt la_coreflat nl_openboek", "cu grc hbo hi ko la nl it"),
    ],
)
def test_routes_with_the_bundled_treebanks(served_by, treebanks, languages):
    for treebank in treebanks.split():
        assert choose_route(BUNDLED.split(), treebank, None).treebank == served_by
    for language in languages.split():
        assert choose_route(BUNDLED.split(), None, language).treebank == served_by


def test_the_group_comes_before_a_stand_in():
    assert choose_route(["cs_pdt", "grc_proiel"], "cu_proiel", None).treebank == "grc_proiel"
    assert set(load_groups().members("cu_proiel")) == {"cu_proiel", "grc_proiel"}


def test_version_1_is_the_edition_of_2023():
    catalog = load_catalog(Path(__file__).parents[1] / "stored/version-1/treebanks.yaml")
    assert list(catalog.editions) == [2023]
    assert [n for n, t in catalog.treebanks.items() if 2023 in t.editions] == official_treebanks()


@pytest.mark.parametrize("entry", ["editions: [2030]", "stand_ins: [xx_b]"])
def test_a_treebank_names_only_what_is_listed(tmp_path, entry):
    path = tmp_path / "treebanks.yaml"
    path.write_text(f"version: 2\neditions: {{}}\ntreebanks: {{xx_a: {{language: xx, {entry}}}}}")
    with pytest.raises(InputError, match=r"xx_a names \w+, which is not listed"):
        load_catalog(path)

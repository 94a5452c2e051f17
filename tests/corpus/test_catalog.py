import pytest

from crac.corpus.catalog import language_of, load_groups, official_treebanks
from crac.errors import InputError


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
    assert groups.relatives("ca_ancora") == ["es_ancora", "fr_democrat", "fr_ancor"]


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

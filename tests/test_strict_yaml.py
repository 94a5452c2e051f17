import re

import pytest
import yaml

from crac.corpus.catalog import load_catalog, load_groups
from crac.errors import CracError, InputError
from crac.resources import CONF
from crac.strict_yaml import parse_yaml, read_yaml
from crac.training.recipe import load_recipe

EXPLODING = "a0: &a0 [x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12)
)
CHAINED = "a0: &a0 []\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(2000))


@pytest.mark.parametrize("load", [load_recipe, load_groups, load_catalog])
@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "joint:\n  steps: 7\njoint:\n  windows: 2\n",
            "3: the key 'joint' is written twice, first on line 1",
        ),
        ("a:\n  b: 7\n  'b': 8\n", "3: the key 'b' is written twice, first on line 2"),
        ("a: {no: 1, false: 2}", "1: the key 'false' is written twice, first on this line"),
        ("a: {2023: x, '2023': y}", "1: the key '2023' is written twice"),
        ("a: 1\r\r\nb: 2\r\r\na: 3\r\r\n", "3: the key 'a' is written twice, first on line 1"),
        ("a: 1\nb: &b\n  c: [*b]", "3: the alias *b holds itself"),
        ("a: &a {<<: *a}", "1: the alias *a holds itself"),
        (EXPLODING, "6: there are more than 100,000 values"),
        (CHAINED, "31: values are nested more than 30 deep"),
        ("a: " + "[" * 5000, "1: values are nested more than 30 deep"),
        ("a: " + "9" * 5000, "1: cannot read '999"),
        ("a: 0x" + "f" * 5000, "1: the number '0xfff"),
        ("a: 0100", "1: YAML reads '0100' as 64"),
        ("a: !!bool perhaps", "1: cannot read 'perhaps' as bool"),
        ('a: "\\U99999999"', "1: not YAML: a number is out of range"),
        ('a: "\\ud83d"', "1: '\\ud83d' holds a NUL or half a character"),
        ('a: "b\\0"', "1: 'b\\x00' holds a NUL"),
        ("a: 1\nb: \x1b", "2: not YAML: the character '\\x1b' is not allowed"),
        ("a:\n\xa0\xa0b: 1", "2: '\\xa0\\xa0b' has a no-break or other special space"),
        ("a:\xa01\nb: 2", "1: 'a:\\xa01 b' has a no-break or other special space"),
        ("[a]: 1", "1: a key must be a name"),
        ("a: 1\n---\na: 2", "2: not YAML: expected a single document"),
        ("a: 1".encode("utf-16-le").decode(), "1: has a NUL byte"),
    ],
    ids=lambda value: ascii(value)[:24],
)
def test_a_fault_is_located_in_every_kind_of_file(tmp_path, load, text, message):
    (tmp_path / "mine.yaml").write_bytes(text.encode())
    with pytest.raises(InputError, match=re.escape(f"mine.yaml:{message}")):
        load(tmp_path / "mine.yaml")


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("2024-13-45", "seed: Input should be a valid integer"),
        ("!!timestamp soon", "cannot read 'soon' as timestamp"),
        ("{1: a, 1: b}", "the key '1' is written twice"),
        ("&a [*a]", "the alias *a holds itself"),
        ("9" * 5000, "cannot read '999"),
        ("[" * 5000, "nested more than 30 deep"),
        ("${" * 400 + "a" + "}" * 400, "more than 10 references"),
    ],
    ids=lambda value: value[:16],
)
def test_a_value_is_refused_alike_in_a_recipe_and_in_an_override(tmp_path, value, message):
    (tmp_path / "mine.yaml").write_text(f"seed: {value}")
    with pytest.raises(InputError, match=f"mine.yaml.*{re.escape(message)}"):
        load_recipe(tmp_path / "mine.yaml")
    with pytest.raises(CracError, match=f"^seed=.*{re.escape(message)}"):
        load_recipe("cpu", [f"seed={value}"])


def test_an_unknown_key_shows_its_invisible_characters():
    with pytest.raises(
        InputError, match=re.escape(r"unknown key 'se\u200bed'; did you mean 'seed'")
    ):
        load_recipe("cpu", ["se\u200bed=1"])


def test_aliases_merges_and_dates_are_read():
    text = "a: &a {x: 1, y: 007}\nb: {<<: *a, x: 2}\nc: [*a, *a]\nd: 2024-01-02"
    first = {"x": 1, "y": 7}
    expected = {"a": first, "b": {"x": 2, "y": 7}, "c": [first, first], "d": "2024-01-02"}
    assert parse_yaml(text, "f") == expected


def test_cr_cr_lf_adds_no_line_break_to_a_folded_value(tmp_path):
    (tmp_path / "f.yaml").write_bytes(b"a: one\r\r\n  two\r\r\n")
    assert read_yaml(tmp_path / "f.yaml") == {"a": "one two"}


def test_the_bundled_files_are_read_as_pyyaml_reads_them():
    for path in CONF.rglob("*.yaml"):
        assert read_yaml(path) == yaml.safe_load(path.read_bytes())

import json

import pytest

from tests.cli.commands import run, write

ROWS = [
    ("1-3", "Dámelo", "_"),
    ("1", "Da", "_"),
    ("1.1", "_", "_"),
    ("2", "me", "_"),
    ("3", "lo", "_"),
    ("4-5", "del", "SpaceAfter=No"),
    ("4", "de", "_"),
    ("5", "el", "_"),
    ("6", "!", "_"),
]


def conllu(rows):
    return "".join("\t".join([id, form, *"_" * 7, misc]) + "\n" for id, form, misc in rows) + "\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write({"a.conllu": conllu(ROWS) * 2})


@pytest.mark.parametrize("options", ["--to text", "--to markdown", "--to text --blind"])
def test_a_text_spells_them(options, caplog):
    assert run(f"convert a.conllu {options}") == "Dámelo del!\nDámelo del!\n"
    assert "multiword" not in caplog.text


@pytest.mark.parametrize("given", ["a.conllu", "a.conllu --blind", "a.json --skeleton a.conllu"])
def test_conllu_keeps_their_lines(given):
    run("convert a.conllu a.json")
    written = run(f"convert {given} --to conllu")
    assert written.count("1-3\tDámelo\t") == written.count("4-5\tdel\t") == 2


def test_formats_of_words_count_them_as_lost(caplog):
    record = json.loads(run("convert a.conllu --to jsonl"))
    assert record["sentences"] == [["Da", "me", "lo", "de", "el", "!"]] * 2
    run("convert a.conllu --to conll2012")
    assert caplog.text.count("4 multiword token(s), whose words remain") == 2


def test_a_token_without_a_form_leaves_its_words():
    write({"a.conllu": conllu([("1-2", "_", "_"), ("1", "de", "_"), ("2", "el", "_")])})
    assert run("convert a.conllu --to text") == "de el\n"

"""Zeros in the library and in `crac predict`."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

import crac
from crac.cli.main import app
from crac.corpus.formats.conllu import format_conllu, read_conllu
from crac.corpus.validation import validate
from crac.corpus.zeros import without_empty_nodes
from crac.source import Source
from tests import tiny

SENTENCES = [["Anna", "sees", "the", "lamp", "."], ["likes", "the", "book", "."]]
KEY = tiny.story(300, 12, zeros=True)
N_ZEROS = sum(word.is_empty for word in KEY.words)


def test_the_library_gives_zeros_only_when_asked(tiny_zero_model):
    resolver = crac.load(tiny_zero_model)
    plain = resolver.predict(SENTENCES, language="es")
    assert all(mention.text for entity in plain.entities for mention in entity.mentions)
    assert "is_zero" not in plain.to_dict()["entities"][0]["main"]

    document = resolver.predict(SENTENCES, language="es", zeros=True)
    assert (document.words, document.sentences) == (plain.words, plain.sentences)
    anna, zero = document.entities[0].mentions
    assert (anna.is_zero, zero.is_zero, zero.text, zero.head_text) == (False, True, "", "likes")
    assert (zero.start_char, zero.end_char, zero.start, zero.end, zero.head) == (26, 26, 6, 6, 5)
    assert document.entities[-1].main.start == 6 and document.entities[-1].main.text == "the book"
    assert document.to_dict()["entities"][0]["mentions"][1]["is_zero"]
    assert document.resolved_text() == "Anna sees the lamp . Anna likes the book ."
    assert validate(Source.from_bytes("x", document.to_conllu().encode())) == []


def test_the_library_refuses_zeros_that_it_cannot_predict(tiny_model, tiny_zero_model):
    with pytest.raises(crac.CracError, match="has no zero head"):
        crac.load(tiny_model).predict_many([], zeros=True)
    with pytest.raises(crac.CracError, match="when the mentions are given"):
        crac.load(tiny_zero_model).predict(SENTENCES, mentions=[(0, 1)], zeros=True)
    with pytest.raises(TypeError, match="True or False"):
        crac.load(tiny_zero_model).predict(SENTENCES, zeros="keep")


@pytest.fixture
def predict(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    caplog.set_level("INFO", "crac")

    def run(model, name, content, *options):
        Path(name).write_text(content)
        arguments = ["predict", name, "--model", str(model), *options]
        return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout

    return run


@pytest.mark.parametrize(
    ("treebank", "has_nodes", "option", "nodes", "logged"),
    [
        ("es_ancora", False, "auto", "predicted", "predicting zeros"),
        ("pl_pcc", False, "auto", "predicted", "predicting zeros"),
        ("es_ancora", True, "auto", "kept", "keeping its empty nodes"),
        ("en_gum", False, "auto", None, "adding no zeros, as en_gum is not known to have any"),
        ("es_ancora", False, "keep", None, "adding no zeros, as asked"),
        ("es_ancora", True, "predict", "predicted", "predicting zeros in place of its empty nodes"),
        ("en_gum", False, "predict", "predicted", "predicting zeros"),
    ],
)
def test_the_option_decides_and_the_log_says_so(
    predict, tiny_zero_model, caplog, treebank, has_nodes, option, nodes, logged
):
    name = f"{treebank}-corefud-minitest.conllu"
    text = format_conllu([(KEY if has_nodes else without_empty_nodes(KEY)).with_entities(())])
    output = Source.from_bytes(
        name, predict(tiny_zero_model, name, text, "--zeros", option).encode()
    )
    ids = [word.id for word in read_conllu(output)[0].words if word.is_empty]
    assert ids == {"predicted": ["1.1"], "kept": ["0.1"], None: []}[nodes] * N_ZEROS
    assert validate(output) == [] and f"{name}: {logged}" in caplog.messages


def test_a_model_without_the_head_warns_or_refuses(predict, tiny_model, caplog):
    name, text = "es_ancora-corefud-test.conllu", format_conllu([without_empty_nodes(KEY)])
    assert "Entity=" in predict(tiny_model, name, text)
    assert [r.levelname for r in caplog.records if "will be missing" in r.message] == ["WARNING"]
    with pytest.raises(crac.CracError, match="has no zero head"):
        predict(tiny_model, name, text, "--zeros", "predict", "-o", "out.conllu")
    assert not Path("out.conllu").exists()


def test_other_formats_get_zeros_only_when_asked_and_lose_them_aloud(
    predict, tiny_zero_model, caplog
):
    line, options = json.dumps({"sentences": SENTENCES, "genre": "tale"}), ["--treebank=es_ancora"]
    assert "∅" not in predict(tiny_zero_model, "a.jsonl", line, *options, "--view")
    options += ["--zeros", "predict"]
    assert "likes [∅]₁" in predict(tiny_zero_model, "a.jsonl", line, *options, "--view")
    assert "Anna likes" in predict(tiny_zero_model, "a.jsonl", line, *options, "--to", "text")
    record = json.loads(predict(tiny_zero_model, "a.jsonl", line, *options))
    assert (record["sentences"], record["genre"]) == (SENTENCES, "tale")
    assert record["clusters"] == [[[0, 0]], [[2, 3]], [[6, 7]]]
    assert "loses 1 empty node(s); 1 zero mention(s)" in caplog.text
    record = json.loads(predict(tiny_zero_model, "a.jsonl", line, *options, "--no-singletons"))
    assert record["clusters"] == []

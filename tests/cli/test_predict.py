import json

import pytest
from typer.testing import CliRunner

from crac.cli.main import app
from crac.corpus.formats.table import format_documents, read_documents
from crac.errors import CracError
from crac.inference.predictor import Predictor
from crac.source import Source

RECORD = {
    "doc_key": "d",
    "sentences": [["Old", "Anna", "came", "."], ["She", "sat", "."]],
    "clusters": [[[0, 1], [4, 4]]],
    "genre": "tale",
}
LINE = json.dumps(RECORD) + "\n"
GOLD = read_documents(Source.from_bytes("a.jsonl", LINE.encode()))


@pytest.fixture(scope="module")
def predictor(tiny_model):
    return Predictor.load(tiny_model)


@pytest.fixture
def predict(predictor, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Predictor, "load", lambda *_, **__: predictor)

    def run(*arguments, input=None):
        result = CliRunner().invoke(app, ["predict", *arguments], input, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result

    return run


def test_text_in_a_pipe_gives_json_lines_and_names_the_model(tiny_model):
    arguments = ["predict", "-", "--model", str(tiny_model), "--language", "de"]
    result = CliRunner().invoke(app, arguments, "Anna kam.\r\nSie lachte.", catch_exceptions=False)
    record = json.loads(result.stdout)
    assert record["text"] == "Anna kam.\r\nSie lachte."
    assert record["sentences"] == [["Anna", "kam", "."], ["Sie", "lachte", "."]]
    assert f"model: {tiny_model}" in result.stderr


@pytest.mark.parametrize("format", ["conllu", "conll2012", "jsonl"])
def test_gold_has_no_effect(predict, format):
    blind = [document.with_entities(()) for document in GOLD]
    outputs = [predict("-", input=format_documents(d, format)).stdout for d in (GOLD, blind)]
    assert outputs[0] == outputs[1]
    (read,) = read_documents(Source.from_bytes("x", outputs[0].encode()), format=format)
    assert [word.form for word in read.words] == [word.form for word in GOLD[0].words]


def test_given_mentions_are_kept_with_the_other_keys(predict):
    record = json.loads(predict("-", "--given-mentions", input=LINE).stdout)
    assert sorted(span for cluster in record["clusters"] for span in cluster) == [[0, 1], [4, 4]]
    assert record["genre"] == "tale"


def test_singletons_can_be_left_out(predict):
    line = json.dumps(RECORD | {"clusters": [[[0, 1]]]})
    output = predict("-", "--given-mentions", "--no-singletons", input=line).stdout
    assert json.loads(output)["clusters"] == []


def test_a_folder_of_mixed_files_keeps_each_files_documents(predict, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.jsonl").write_text(LINE + '{"text": ""}\n{"text": "Hi"}')
    (tmp_path / "in" / "b.jsonl").write_text("")
    (tmp_path / "in" / "c.txt").write_text("Bye")
    predict("in", "-o", "out")
    sentences = {
        file.name: [json.loads(line)["sentences"] for line in file.read_text().splitlines()]
        for file in (tmp_path / "out").iterdir()
    }
    assert sentences == {
        "a.jsonl": [RECORD["sentences"], [], [["Hi"]]],
        "b.jsonl": [],
        "c.jsonl": [[["Bye"]]],
    }


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], {"treebank": "en_gum", "language": None}),
        (["--treebank", "de_potsdamcc"], {"treebank": "de_potsdamcc", "language": None}),
        (["--language", "de-AT"], {"treebank": None, "language": "de"}),
        (["--language", "German"], {"treebank": None, "language": "de"}),
        (["--treebank", "de_news"], {"treebank": "de_news", "language": None}),
    ],
)
def test_an_official_name_decides_unless_an_option_does(
    predict, predictor, tmp_path, monkeypatch, options, expected
):
    asked, neutral = [], predictor.route()
    monkeypatch.setattr(Predictor, "route", lambda _, **names: asked.append(names) or neutral)
    (tmp_path / "en_gum-corefud-test.jsonl").write_text(LINE)
    predict("en_gum-corefud-test.jsonl", *options)
    assert asked == [expected]


def test_the_view_and_text_show_the_words(predict):
    sentences = [["Anna", "sees", "the", "lamp", "."], ["she", "likes", "the", "lamp", "."]]
    line, options = json.dumps({"sentences": sentences}), ["--treebank", "en_gum"]
    assert predict("-", "--view", *options, input=line).stdout.splitlines() == [
        "[Anna]₁ sees [the lamp]₂ .",
        "[she]₁ likes [the lamp]₂ .",
    ]
    text = predict(
        "-", "--to", "text", *options, input="Anna  sees the lamp.\n\nshe likes the book."
    )
    assert text.stdout == "Anna  sees the lamp.\n\nAnna likes the book.\n"


@pytest.mark.parametrize(
    ("options", "input", "message"),
    [
        ([], LINE + "{", "stdin:2: not valid JSON"),
        ([], b"caf\xe9", "stdin:1: byte 0xe9 is not UTF-8"),
        ([], json.dumps({"sentences": [["a"] * 20_001]}), "stdin:1: a sentence has 20,001 words"),
        (["--given-mentions"], "Anna came.", "has no mentions"),
        (["--view", "-o", "x"], "", "neither -o nor --to"),
        (["--language", "Germn"], "", r"did you mean German \(de\)"),
        (["--treebank", "en_gumm"], "", "did you mean en_gum"),
        ([], LINE + '{"text": "", "language": "englsh"}', "stdin:2: 'englsh' is no language"),
        (["--threshold", "1.5"], "", "from 0 to 1"),
        (["--threshold", "nan"], "", "from 0 to 1"),
        (["--view", "--resolved-text"], "", "shows only the entities"),
        (["--style", "brackets", "--to", "conllu"], "", "cannot hold a resolved text"),
        (["--mention-texts", "--to", "text"], "", "cannot hold the mentions' texts"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_faults_are_found_before_the_model_loads(predict, monkeypatch, options, input, message):
    monkeypatch.delattr(Predictor, "load")
    with pytest.raises(CracError, match=message):
        predict("-", *options, input=input)


def test_a_failure_leaves_the_old_output(predict, tmp_path, monkeypatch):
    def interrupted(*_, **__):
        raise CracError("stopped")

    monkeypatch.setattr(Predictor, "predict", interrupted)
    (tmp_path / "out.jsonl").write_text("old")
    with pytest.raises(CracError, match="stopped"):
        predict("-", "-o", "out.jsonl", input=LINE)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("out.jsonl", "old")]


@pytest.mark.parametrize("language", ["Dutch", "auto"])
def test_a_treebank_serves_the_language_that_is_named_beside_it(predict, monkeypatch, language):
    seen = []

    def record(_, documents, route, **options):
        seen.extend((document.language, route.treebank) for document in documents)
        return iter(documents)

    monkeypatch.setattr(Predictor, "predict", record)
    text = "Mijn zus heeft gisteren een fiets gekocht. Ze is er heel blij mee."
    predict("-", "--treebank", "en_gum", "--language", language, input=text)
    assert seen == [("nl", "en_gum")]

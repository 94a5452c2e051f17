import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from crac.corpus.formats.table import fit, format_documents
from crac.errors import CracError
from crac.inference.predictor import Predictor
from crac.model import storage
from tests import tiny
from tests.mirror import task_zips, zipped
from tests.sharing.samples import contents, run, stored_model

STORIES = [tiny.story(seed) for seed in range(3)]


@pytest.fixture(autouse=True)
def models(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(storage, "BUNDLED_MODEL", stored_model(tmp_path / "bundled"))
    stored_model(tmp_path / "other", version=2)
    tiny.write_treebanks(tmp_path / "data", n_train=1)


@pytest.fixture
def served(monkeypatch):
    """Each document that reaches a model, with the treebank that serves it and the options."""
    seen, predict = [], Predictor.predict

    def spy(self, documents, route, **options):
        seen.extend((document, route.treebank, options) for document in documents)
        return predict(self, documents, route, **options)

    monkeypatch.setattr(Predictor, "predict", spy)
    return seen


def write(name, documents=STORIES, format="jsonl"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(format_documents(fit(documents, format)[0], format), encoding="utf-8")


def as_json(*arguments, **options):
    return json.loads(run(*arguments, "--json", **options).stdout)


def evaluate(*arguments, **options):
    return as_json("evaluate", *arguments, "--precision=fp32", **options)


def test_it_gives_what_predict_and_score_give_on_the_dev_split(tmp_path):
    Path("release.zip").write_bytes(
        zipped({f"x/{p}": c for p, c in contents(Path("data")).items()})
    )
    run("predict", "data", "-o", "by-hand/", "--precision=fp32")
    expected = as_json("score", "data", "by-hand", "--split", "dev")
    assert 0 < expected["conll"] < 100
    for data, folder in [("data", "runs/evaluation"), ("release.zip", "runs/evaluation-2")]:
        assert evaluate(data) == {"default": expected | {"predictions": f"{folder}/default"}}
        assert as_json("score", data, f"{folder}/default") == expected
        run("report", data, f"{folder}/default")


def test_models_are_compared_as_compare_would():
    found = evaluate(
        "data", "--model", "default", "--model", "other", "--model", "default", "-o", "out"
    )
    assert [*found] == ["default", "other", "default (2)"]
    assert found["other"]["comparison"] == as_json("compare", "data", "out/default", "out/other")
    assert found["other"]["comparison"]["mean"]["difference"]["value"] != 0
    assert found["default (2)"]["comparison"]["mean"]["p_value"] == 1
    assert json.loads(Path("out/crac-evaluation.json").read_text()) == found
    text = run("evaluate", "data", "--model=default", "--model=other", "-o", "out").stdout
    assert "A is default, and B is other." in text and "other are in out/other" in text


def test_a_folder_named_default_goes_before_the_bundled_model():
    expected = evaluate("data", "--model", "other")["other"]["conll"]
    assert evaluate("data", "--model", "default")["default"]["conll"] != expected
    shutil.copytree("other", "default")
    assert evaluate("data", "--model", "default")["default"]["conll"] == expected
    assert evaluate("data")["default"]["conll"] != expected


@pytest.mark.parametrize(
    ("name", "format"),
    [("a.conllu", "conllu"), ("a.conll", "conll2012"), ("a.jsonl", "jsonl"), ("a.key", "jsonl")],
)
def test_no_gold_reaches_the_model_in_any_format(name, format, served):
    write(name, format=format)
    options = ["--singletons", "--match=partial", "--from", format]
    found = evaluate(name, *options, "--threshold=0.7")["default"]
    assert [(d.entities, used["threshold"]) for d, _, used in served] == [((), 0.7)] * 3
    kept = found.pop("predictions")
    assert found == as_json("score", name, kept, *options)


def test_standard_input_and_one_document():
    write("a.jsonl", STORIES[:1])
    options = ["--from=jsonl", "--model=default", "--model=other"]
    found = evaluate("-", *options, input=Path("a.jsonl").read_text())
    assert found["default"]["conll"] == evaluate("a.jsonl")["default"]["conll"]
    assert found["other"]["comparison"]["mean"]["difference"]["low"] is None


@pytest.mark.parametrize(
    ("arguments", "scored", "treebanks"),
    [
        ("data", ["de_potsdamcc", "en_gum"], {"de_potsdamcc", "en_gum"}),
        ("data --treebank en_gum", ["en_gum"], {"en_gum"}),
        ("data --language German", ["de_potsdamcc", "en_gum"], {"de_potsdamcc"}),
        ("data/en_gum-corefud-train.conllu --treebank de_potsdamcc", ["en_gum"], {"de_potsdamcc"}),
        ("mine", ["mine"], {None}),
        ("mine --treebank en_gum --split test", ["mine"], {"en_gum"}),
    ],
)
def test_which_treebank_is_scored_and_which_serves_it(arguments, scored, treebanks, served):
    for split in ("train", "dev", "test"):
        write(f"mine/{split}/a.jsonl")
    assert [*evaluate(*arguments.split())["default"]["treebanks"]] == scored
    assert {treebank for _, treebank, _ in served} == treebanks


@pytest.mark.parametrize(
    ("names", "scored"),
    [
        (["train.jsonl", "dev.jsonl", "test.jsonl"], ["dev.jsonl"]),
        (["a.jsonl", "train_wreck.jsonl"], ["a.jsonl", "train_wreck.jsonl"]),
        (["test/a.jsonl"], ["test/a.jsonl"]),
    ],
)
def test_the_default_split(names, scored):
    for name in names:
        write(f"mine/{name}")
    assert sorted(map(str, contents(Path(evaluate("mine")["default"]["predictions"])))) == scored


def test_the_blind_twin_is_resolved_and_zeros_are_scored(served):
    Path("2026").mkdir()
    for name, content in task_zips().items():
        Path("2026", name).write_bytes(content)
    found = evaluate("2026", "--model", "other")["other"]
    assert not any(word.is_empty for document, _, _ in served for word in document.words)
    assert [used["zeros"] for *_, used in served] == [False, False, True, True]
    assert "zero" in found["treebanks"]["es_ancora"]
    assert as_json("score", "2026", found.pop("predictions")) == found


def test_the_key_is_kept_where_the_language_decides_its_words():
    write("a.jsonl")
    evaluate("a.jsonl", "--language=en", "-o", "out")
    assert not Path("out/key").exists()
    with Path("a.jsonl").open("a") as file:
        print(json.dumps({"text": "Anna cannot see the lamp."}), file=file)
    found = evaluate("a.jsonl", "--language=en", "-o", "out")["default"]
    assert '"can", "not"' in Path("out/key/default/a.jsonl").read_text()
    assert as_json("score", "out/key/default", found["predictions"])["conll"] == found["conll"]


def test_each_model_serves_a_file_without_a_name_by_its_own_default(served):
    run("adapter", "export", "--treebank", "de_potsdamcc", "-o", "adapter")
    run("adapter", "add", "adapter", "-o", "tuned")
    write("a.jsonl", STORIES[:1])
    evaluate("a.jsonl", "--model=default", "--model=tuned")
    assert [(d.language, own) for d, own, _ in served] == [(None, None), ("de", "de_potsdamcc")]


def test_kept_predictions_are_not_taken_for_data(monkeypatch):
    monkeypatch.chdir("data")
    assert evaluate(".")["default"]["treebanks"] == evaluate(".")["default"]["treebanks"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("data -o data", "holds the data"),
        ("data -o .", "holds the data"),
        ("data -o other", "holds something other than an evaluation"),
        ("data --model default --model nothing", "no such model folder"),
        ("data --split test", "has no test split"),
        ("data --treebank fr_ancor", "has no fr_ancor"),
        ("data/en_gum-corefud-dev.conllu --treebank en_gun", "did you mean en_gum"),
        ("data --treebank en_gum --language en", "not both"),
        ("data --threshold 2", "from 0 to 1"),
        ("blind.jsonl", "has no coreference to score against"),
        ("story.txt", "has no coreference to score against"),
        ("mine", "has no dev split: give --split test or train"),
    ],
)
def test_faults_are_found_before_a_model_loads(tmp_path, monkeypatch, arguments, message):
    write("blind.jsonl", [replace(story, entities=()) for story in STORIES])
    write("story.txt", format="text")
    write("mine/train/a.jsonl")
    write("mine/test/a.jsonl")
    monkeypatch.delattr(Predictor, "load")
    before = contents(tmp_path)
    with pytest.raises(CracError, match=message):
        evaluate(*arguments.split())
    assert contents(tmp_path) == before


def test_an_earlier_evaluation_is_not_overwritten_as_its_own_key():
    evaluate("data", "-o", "out")
    with pytest.raises(CracError, match="holds the data"):
        evaluate("out/default", "-o", "out")

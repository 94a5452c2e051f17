import json

import pytest
from typer.testing import CliRunner

import crac
from crac.cli.main import app
from crac.corpus.files.discovery import find_files
from crac.corpus.formats.jsonl import format_jsonl
from crac.errors import CracError
from crac.model import storage
from crac.training.run import read_scores
from tests import tiny


def run(*arguments, input=None):
    result = CliRunner().invoke(app, list(map(str, arguments)), input, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def test_finetune_adds_a_corpus_to_the_bundled_model(tmp_path, tiny_model, monkeypatch):
    monkeypatch.setattr(storage, "BUNDLED_MODEL", tiny_model)
    data, out = tmp_path / "mine", tmp_path / "run"
    data.mkdir()
    (data / "train.jsonl").write_text(format_jsonl(map(tiny.story, range(4))))
    (data / "dev.jsonl").write_text(format_jsonl([tiny.story(50)]))
    options = ["--data", data, "--treebank", "nl_news", "--out", out]
    result = run("train", "finetune", *options, *tiny.quick_overrides())
    assert list(storage.treebank_folders(out)) == ["de_potsdamcc", "en_gum", "nl_news"]
    assert f"{read_scores(out)['nl_news']['conll']:.2f}" in result.stdout
    text = "Anna sees the lamp. she likes the lamp."
    line = run("predict", "-", "--model", out, "--language", "nl", input=text).stdout
    assert [[0, 0], [5, 5]] in json.loads(line)["clusters"]


def test_a_fine_tuned_folder_serves_its_new_treebank_unasked(tmp_path, tiny_model):
    data, out = tmp_path / "mine", tmp_path / "my run"
    data.mkdir()
    (data / "texts.jsonl").write_text(format_jsonl(map(tiny.story, range(3))))
    options = ["--data", data, "--from", tiny_model, "--out", out, *tiny.quick_overrides()]
    printed = run("train", "finetune", *options).stdout
    assert all(word in printed for word in ("Before", "After", "Documents", "cross-validation"))
    assert f"--model '{out}'" in printed and f"crac.load('{out}')" in printed
    resolver = crac.load(out)
    served = {
        language: resolver.predict("Anna sees the lamp.", language=language)
        for language in (None, "English", "de", "fi")
    }
    assert [(d.treebank, d.language) for d in served.values()] == [
        *[("mine", "en"), ("mine", "en")],
        *[("de_potsdamcc", "de"), (None, "fi")],
    ]
    assert resolver.predict("Anna sees it.", treebank="en_gum").treebank == "en_gum"
    (text := tmp_path / "text.txt").write_text("Anna sees the lamp. she likes the lamp.")
    unasked, named = (run("predict", text, "--model", out, *o) for o in ([], ["--treebank=mine"]))
    assert unasked.stdout == named.stdout
    assert unasked.stdout != run("predict", text, "--model", tiny_model).stdout


def test_submit_trains_by_a_recipe_and_uses_that_model(tmp_path, tiny_encoder):
    data = tiny.write_treebanks(tmp_path / "data", ["xx_new"])
    settings = [*tiny.overrides(tiny_encoder), "joint.steps=100"]
    options = ["--split", "dev", "--out", tmp_path / "out", "--recipe", "cpu", "--precision=fp32"]
    result = run("submit", data, *options, *(f"--set={setting}" for setting in settings))
    score = read_scores(tmp_path / "out/model")["xx_new"]["conll"]
    assert score > 80 and f"{score:.2f}" in result.stdout
    assert "Zero-shot" not in result.stdout
    (file,) = find_files(tmp_path / "out/submission.zip")
    assert file.source.name == "xx_new-corefud-dev.conllu"


def test_a_submission_refuses_a_device_before_it_trains(tmp_path, tiny_data):
    with pytest.raises(CracError, match="cannot use the device 'meta'"):
        run(
            "submit",
            tiny_data,
            "--split",
            "dev",
            "--recipe",
            "smoke",
            "--device",
            "meta",
            "--out",
            tmp_path,
        )
    assert not (tmp_path / "model").exists()

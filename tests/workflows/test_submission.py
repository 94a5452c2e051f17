import json
import logging
import os
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest
from typer.testing import CliRunner

from crac.cli.main import app
from crac.corpus.catalog import official_treebanks
from crac.corpus.document import Document, Entity, Mention, Sentence, Word
from crac.corpus.files.discovery import find_files
from crac.corpus.files.treebanks import find_treebanks
from crac.corpus.formats.conllu import format_conllu, read_conllu
from crac.corpus.validation import validate
from crac.corpus.zeros import has_empty_nodes, without_empty_nodes
from crac.errors import CracError, InputError
from crac.resources import EXAMPLES
from crac.workflows.submission import submit
from tests import tiny
from tests.mirror import serving, task_zips, zipped

GOLD = (EXAMPLES / "es_example-corefud-test.conllu").read_text(encoding="utf-8")
ROOT = Path(__file__).parents[2]


def without_coreference(text):
    text = re.sub(r"# global.Entity.*\n|Entity=[^|\n]*\|", "", text)
    return re.sub(r"Entity=.*", "_", text)


def folder_of(folder, **texts):
    folder.mkdir()
    for treebank, text in texts.items():
        (folder / f"{treebank}-corefud-test.conllu").write_text(text, encoding="utf-8")
    return folder


def test_a_blind_zip_of_all_17_gives_17_valid_files(tiny_model, tmp_path, caplog):
    names = [f"{treebank}-corefud-test.conllu" for treebank in official_treebanks()]
    with zipfile.ZipFile(tmp_path / "blind.zip", "w") as archive:
        for name in names:
            archive.writestr(name, without_coreference(GOLD))
    result = submit(tmp_path / "blind.zip", tmp_path / "out", model=tiny_model)
    files = find_files(result.path)
    assert [file.source.members for file in files] == [(name,) for name in names]
    for file in files:
        assert validate(file.source) == []
        assert without_coreference(file.source.read_text()) == without_coreference(GOLD)
    assert (len(result.routes), result.scores) == (17, {})
    assert result.zero_shot == sorted({*official_treebanks()} - {"de_potsdamcc", "en_gum"})
    assert all(("zero-shot" in result.routes[n]) == (n in result.zero_shot) for n in result.routes)
    assert "absent" not in caplog.text


def warnings(caplog):
    return [record.getMessage() for record in caplog.records if record.levelno >= logging.WARNING]


def test_the_27_files_of_2026_give_27_valid_files_and_no_warning(tiny_zero_model, tmp_path, caplog):
    blind = tmp_path / "blind.zip"
    blind.write_bytes(task_zips(official_treebanks(2026))["unc-input_blind-minitest.zip"])
    result = submit(blind, tmp_path, model=tiny_zero_model)
    checked = CliRunner().invoke(app, ["validate", str(result.path), "--input", str(blind)])
    assert (result.edition, checked.exit_code, checked.stdout.count(": valid")) == (2026, 0, 27)
    assert warnings(caplog) == []


def test_the_edition_chooses_among_the_files_of_two_years(tiny_model, tmp_path, caplog):
    names = ["de_parcorfull-corefud-test", "en_gum-corefud-test", "en_gum-corefud-minitest"]
    (tmp_path / "data.zip").write_bytes(zipped({f"{name}.conllu": GOLD for name in names}))
    result = submit(tmp_path / "data.zip", tmp_path, edition=2026, model=tiny_model)
    assert [file.source.name for file in find_files(result.path)] == [f"{names[2]}.conllu"]
    assert "26 of the 27 treebanks of the 2026 edition are absent: ca_ancora" in caplog.text


def test_one_command_downloads_trains_and_submits(tiny_encoder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    settings = [*tiny.overrides(tiny_encoder), "stages=[joint,calibrate]", "calibrate.fit=[]"]
    options = ["--edition", "2026", "--download", "--recipe", "cpu"]
    options += [f"--set={setting}" for setting in settings]
    with serving(task_zips(), monkeypatch) as url:
        done = CliRunner().invoke(app, ["submit", *options, "--url", url], catch_exceptions=False)
    assert done.stdout == "Wrote runs/submission/submission.zip with 2 file(s).\n"
    assert {file.split for file in find_files("runs/submission/submission.zip")} == {"minitest"}
    record = json.loads(Path("runs/submission/model/run.json").read_bytes())
    gold = find_treebanks(Path("data/2026/unc-gold-minidev.zip"), split="dev")["es_ancora"]
    assert record["data"]["es_ancora"]["dev"] == gold.fingerprints["dev"]


def test_the_blind_minidev_is_resolved_and_scored_against_the_gold_one(tiny_model, tmp_path):
    data, out = tmp_path / "data", tmp_path / "out"
    data.mkdir()
    for name, content in task_zips().items():
        (data / name).write_bytes(content)
    result = submit(data, out, split="minidev", model=tiny_model)
    alone = submit(data / "unc-input_blind-minidev.zip", tmp_path, split="dev", model=tiny_model)
    assert result.path.read_bytes() == alone.path.read_bytes()
    scored = CliRunner().invoke(app, ["score", str(data), str(result.path), "--json"])
    expected = {name: row["conll"] for name, row in json.loads(scored.stdout)["treebanks"].items()}
    found = {name: scores.to_dict()["conll"] for name, scores in result.scores.items()}
    assert found == pytest.approx(expected) and found["en_gum"] > 50
    checked = CliRunner().invoke(app, ["validate", str(result.path), "--input", str(data)])
    assert checked.exit_code == 0


def test_a_blind_file_with_other_words_than_the_gold_one_is_refused_at_once(tmp_path):
    folder_of(tmp_path / "data")
    for name, text in [
        ("gold", GOLD),
        ("blind", without_coreference(GOLD).replace("un\t", "el\t")),
    ]:
        (tmp_path / "data" / f"{name}.zip").write_bytes(
            zipped({"xx_a-corefud-minidev.conllu": text})
        )
    with pytest.raises(InputError, match=r"blind\.zip/.*:1: .* has 'el' as word 3"):
        submit(tmp_path / "data", tmp_path, split="minidev", model="absent")


def test_a_given_zero_without_deps_is_a_warning(tiny_model, tmp_path, caplog, monkeypatch):
    from crac.inference.predictor import Predictor

    data = folder_of(tmp_path / "data", xx_a=GOLD.replace("_\t2:nsubj", "_\t_"))
    gold = read_conllu(find_files(data)[0].source)
    monkeypatch.setattr(Predictor, "predict", lambda *_, **__: gold)  # the zero is a mention
    assert submit(data, tmp_path, model=tiny_model).path.is_file()
    assert re.search("come from the input.*the zero 0.1 has no parent in DEPS", caplog.text)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"download": True}, "--download needs --edition"),
        ({}, "--url names a mirror, so it needs --download"),
        ({"download": True, "edition": 2022}, "no edition of 2022"),
        ({"download": True, "edition": 2026}, "is a file, and --download needs a folder"),
    ],
)
def test_options_that_do_not_go_together(tmp_path, monkeypatch, options, message):
    (tmp_path / "data.zip").touch()
    with serving({}, monkeypatch) as url, pytest.raises(CracError, match=message):
        submit(tmp_path / "data.zip", tmp_path / "out", url=url, **options)


def test_gold_is_scored_but_does_not_change_the_zip(tiny_model, tmp_path, caplog):
    gold, blind = (
        submit(folder_of(tmp_path / name, ko_new=text), tmp_path / name, model=tiny_model)
        for name, text in [("gold", GOLD), ("blind", without_coreference(GOLD))]
    )
    assert gold.path.read_bytes() == blind.path.read_bytes()
    assert list(gold.scores) == ["ko_new"]
    assert "17 of the 17 treebanks of the 2023 edition are absent: ca_ancora" in caplog.text


def test_placeholder_heads_are_scored_apart(tiny_model, tmp_path):
    entity = Entity((Mention((0, 1), 0), Mention((2,), 2)))
    document = Document("d", tuple(map(Word, "abc")), (Sentence(0, 3),), (entity,))
    data = folder_of(tmp_path / "data", de_parcorfull=format_conllu([document]), es_ancora=GOLD)
    result = submit(data, tmp_path, model=tiny_model)
    assert (list(result.scores), list(result.exact_scores)) == (["es_ancora"], ["de_parcorfull"])


def test_errors_of_the_input_are_warnings(tiny_model, tmp_path, caplog):
    data = folder_of(tmp_path / "data", es_ancora=re.sub(r"# sent_id.*\n", "", GOLD))
    [file] = find_files(submit(data, tmp_path, model=tiny_model).path)
    assert len(read_conllu(file.source)[0].sentences) == 4
    assert "4 validator error(s) come from the input" in caplog.text


def test_without_data_the_examples_are_scored(tiny_model, tmp_path):
    result = CliRunner().invoke(app, ["submit", "--model", str(tiny_model), "--out", str(tmp_path)])
    assert result.exit_code == 0
    assert "mean of 4" in result.stdout
    assert re.search(r"Zero-shot .*: de_example, en_example, es_example, fr_example", result.stdout)
    assert len(find_files(tmp_path / "submission.zip")) == 4


@pytest.mark.parametrize("options", [{"model": "absent"}, {"recipe": "smoke"}])
def test_bad_input_is_refused_before_any_model_is_touched(tmp_path, options):
    data = folder_of(tmp_path / "data", aa_good=GOLD, zz_bad=GOLD.replace("\t", " "))
    with pytest.raises(InputError, match=r"zz_bad-corefud-test\.conllu:6: columns"):
        submit(data, tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


def test_a_missing_split_names_those_there_are(tmp_path):
    with pytest.raises(InputError, match="give --split test"):
        submit(EXAMPLES, tmp_path, split="dev")


def test_the_script_resumes_an_interrupted_install(tmp_path):
    checkout, elsewhere = tmp_path / "my checkout", tmp_path / "elsewhere"
    python = checkout / ".venv" / "bin" / "python"
    python.parent.mkdir(parents=True)
    elsewhere.mkdir()
    python.write_text('#!/bin/sh\necho "$PWD $*" >>"$LOG"\n[ "$3" != install ] || exit "$PIP"\n')
    python.chmod(0o755)
    shutil.copy(ROOT / "submit.sh", checkout)
    for name in ("pyproject.toml", "constraints.txt"):
        (checkout / name).touch()

    def run(pip_status):
        log = tmp_path / "log"
        log.write_text("")
        env = {**os.environ, "LOG": str(log), "PIP": pip_status}
        done = subprocess.run([checkout / "submit.sh", "data.zip"], cwd=elsewhere, env=env)
        calls = log.read_text()
        return (
            done.returncode,
            "pip install" in calls,
            f"{elsewhere} -P -m crac submit data" in calls,
        )

    assert [run("1"), run("0"), run("1")] == [(1, True, False), (0, True, True), (0, False, True)]


def test_blind_files_without_empty_nodes_get_zeros_and_score_better(tiny_zero_model, tmp_path):
    keys = [tiny.story(seed, 20, zeros=True) for seed in (300, 301)]
    blind = [without_empty_nodes(key).with_entities(()) for key in keys]
    for folder, documents in [("gold", keys), ("blind", blind)]:
        (tmp_path / "data" / folder).mkdir(parents=True)
        path = tmp_path / "data" / folder / "es_ancora-corefud-minidev.conllu"
        path.write_text(format_conllu(documents))
    scores = {}
    for zeros in ("auto", "keep"):
        options = {"split": "minidev", "model": tiny_zero_model, "zeros": zeros}
        result = submit(tmp_path / "data", tmp_path / zeros, **options)
        [file] = find_files(result.path)
        assert validate(file.source) == []
        assert any(map(has_empty_nodes, read_conllu(file.source))) == (zeros == "auto")
        scores[zeros] = result.scores["es_ancora"].conll
    assert scores["auto"] > scores["keep"]


def test_a_whole_set_of_2023_gets_no_zeros_where_it_gives_none(tiny_zero_model, tmp_path):
    story = tiny.story(300, 12, zeros=True).with_entities(())
    texts = dict.fromkeys(official_treebanks(2023), format_conllu([story]))
    texts["tr_itcc"] = format_conllu([without_empty_nodes(story)])
    result = submit(folder_of(tmp_path / "data", **texts), tmp_path, model=tiny_zero_model)
    (turkish,) = (file for file in find_files(result.path) if file.treebank == "tr_itcc")
    assert not has_empty_nodes(read_conllu(turkish.source)[0])

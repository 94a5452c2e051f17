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
from crac.corpus.formats.conllu import format_conllu, read_conllu
from crac.corpus.validation import validate
from crac.errors import InputError
from crac.resources import EXAMPLES
from crac.workflows.submission import submit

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


def test_gold_is_scored_but_does_not_change_the_zip(tiny_model, tmp_path, caplog):
    gold, blind = (
        submit(folder_of(tmp_path / name, ko_new=text), tmp_path / name, model=tiny_model)
        for name, text in [("gold", GOLD), ("blind", without_coreference(GOLD))]
    )
    assert gold.path.read_bytes() == blind.path.read_bytes()
    assert list(gold.scores) == ["ko_new"]
    assert "17 of the 17 treebanks of CorefUD 1.1 are absent: ca_ancora" in caplog.text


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

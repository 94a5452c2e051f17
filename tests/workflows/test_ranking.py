"""`crac transfer` without training: the matrix, and which source serves a new treebank best."""

import json
import shlex
import shutil

import pytest

from crac.corpus.catalog import load_groups
from crac.corpus.formats.table import format_documents
from crac.errors import CracError
from crac.scoring.scorer import Counts
from crac.training.run import read_scores
from crac.workflows import matrix
from crac.workflows.results import Amount, Run, Scored
from tests import tiny
from tests.workflows.experiments import crac, forbid_computing, score, sheet

SOURCES = {"de_potsdamcc", "en_gum", "joint"}


def write(path, n_documents=3, *, blind=False):
    """JSON Lines without heads, as most people's own data is."""
    documents = [tiny.story(500 + n) for n in range(n_documents)]
    text = format_documents(
        [d.with_entities(()) if blind else d for d in documents], path.suffix[1:]
    )
    if path.suffix == ".jsonl":
        keys = ("doc_key", "sentences", "clusters")
        lines = map(json.loads, text.splitlines())
        text = "".join(json.dumps({key: line[key] for key in keys}) + "\n" for line in lines)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


@pytest.fixture
def transfer(tmp_path, tiny_model, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(data, *more, out="out"):
        arguments = ["--data", data, "--out", out, "--model", tiny_model, "precision=fp32"]
        return crac("transfer", *arguments, *more)

    return run


def test_the_matrix(transfer, tmp_path, tiny_data, tiny_model, caplog):
    caplog.set_level("INFO", "crac")
    result, out = transfer(tiny_data), tmp_path / "out"
    rows = sheet(out / "matrix.csv")
    assert [row["Source"] for row in rows] == sorted(SOURCES)
    assert rows[1]["en_gum"] == pytest.approx(read_scores(tiny_model)["en_gum"]["conll"])
    mean = (rows[2]["de_potsdamcc"] + rows[2]["en_gum"]) / 2
    assert score(out / "matrix/key", out / "matrix/predictions/joint") == pytest.approx(mean)
    assert "de_potsdamcc" in load_groups(out / "groups.yaml").members("en_gum")
    assert "crac predict" not in result.stdout
    arguments = [out / "matrix/key", "--model", tiny_model, "--precision", "fp32", "-o", "joint"]
    assert (
        "the joint model" in crac("predict", *arguments, "--treebank", "joint").stderr + caplog.text
    )
    assert score(out / "matrix/key", "joint") == pytest.approx(mean)


@pytest.mark.parametrize(
    ("file", "target"),
    [
        ("a.jsonl", "mine"),
        ("dev.jsonl", "mine"),
        ("train/a.conllu", "mine"),
        ("nl_x-corefud-train.conllu", "nl_x"),
        ("nl_x-corefud-dev.conllu", "nl_x"),
    ],
)
def test_a_new_treebank_gets_a_ranking_and_a_command(transfer, tmp_path, file, target):
    data, out = write(tmp_path / "mine" / file), tmp_path / "out"
    result = transfer("mine")
    rows = sheet(out / "ranking.csv")
    assert {row["Source"] for row in rows} == SOURCES and {row["Target"] for row in rows} == {
        target
    }
    assert [row["CoNLL"] for row in rows] == sorted((row["CoNLL"] for row in rows), reverse=True)
    for row in rows:
        assert row["Low"] <= row["CoNLL"] <= row["High"] and row["Dev documents"] == 3
        assert score(out / row["Key"], out / row["Predictions"]) == pytest.approx(row["CoNLL"])

    claimed = result.stderr.splitlines()[-1].partition(": ")[2].split(", ")
    assert set(claimed) == {path.name for path in out.glob("[!.]*.*")} >= {"ranking.pdf"}

    _, *command = shlex.split(result.stdout.splitlines()[-1])
    command[command.index("INPUT")] = data
    crac(*command, "--precision", "fp32", "-o", f"predicted{data.suffix}")
    assert score(data, f"predicted{data.suffix}") == pytest.approx(rows[0]["CoNLL"])


def test_one_document_gives_no_interval(transfer, tmp_path):
    result = transfer(write(tmp_path / "a.jsonl", 1))
    for row in sheet(tmp_path / "out/ranking.csv"):
        assert [row[key] for key in ("Low", "High", "Gain low", "Gain high", "p")] == [None] * 5
    assert "[" not in result.stdout and "one document cannot show that" in result.stdout


def test_known_and_new_targets_share_a_matrix(transfer, tmp_path, tiny_data):
    data = shutil.copytree(tiny_data, tmp_path / "data")
    (data / "de_potsdamcc-corefud-dev.conllu").unlink()
    write(data / "ca_x-corefud-dev.conllu")
    transfer(data)
    rows = sheet(tmp_path / "out/matrix.csv")
    assert list(rows[0]) == ["Source", "en_gum", "ca_x"] and len(rows) == len(SOURCES)


def test_only_what_changed_is_computed_again(transfer, tmp_path, monkeypatch):
    """The folder lies in the data, whose dev set its predictions must not join."""
    write(tmp_path / "mine/a.jsonl", 2)
    out = tmp_path / "mine/out"
    transfer("mine", out=out)
    write(tmp_path / "mine/a.jsonl", 3)
    transfer("mine", out=out)
    lost = out / sheet(out / "ranking.csv")[0]["Predictions"]
    lost.unlink()
    first = transfer("mine", out=out)
    assert lost.is_file() and sheet(out / "ranking.csv")[0]["Dev documents"] == 3
    forbid_computing(monkeypatch)
    assert transfer("mine", out=out).stdout == first.stdout


@pytest.mark.parametrize(
    ("file", "more", "message"),
    [
        ("blind.conllu", [], "mine has no coreference to score"),
        ("test.conllu", [], "has no train or dev split"),
        ("a.conllu", ["--zero-shot", "nl"], "no chosen dev set in the language 'nl'"),
        ("a.conllu", ["--no-matrix"], "leaves nothing to do"),
        ("a.conllu", ["--finetune-recipe", "cpu"], "cpu cannot fine-tune"),
    ],
)
def test_a_refused_command_leaves_no_folder(transfer, tmp_path, file, more, message):
    write(tmp_path / "mine" / file, blind="blind" in file)
    with pytest.raises(CracError, match=message):
        transfer("mine", *more)
    assert not (tmp_path / "out").exists()


def test_a_failure_before_any_result_leaves_no_folder(tmp_path, tiny_model, tiny_data):
    model = shutil.copytree(tiny_model, tmp_path / "model")
    (model / "heads.safetensors").write_bytes(b"cut")
    with pytest.raises(CracError, match=r"heads\.safetensors"):
        crac("transfer", "--data", tiny_data, "--out", tmp_path / "out", "--model", model)
    assert not (tmp_path / "out").exists()


def advice(target, **scores):
    def run(own):
        counts = [Counts((value, 100) * 10) for value in own]
        return Run({target: Scored(counts, Amount(len(own), 9), "head", False, "", "")})

    ranking = matrix.rank({source: run(own) for source, own in scores.items()}, target)
    return matrix.advise(target, ranking, None)


def test_the_advice_says_how_sure_it_is_and_reaches_the_joint_model():
    good, close, bad = [70, 80, 75], [75, 70, 74], [20, 31, 25]
    assert advice("nl_x", en_gum=bad, de_potsdamcc=good, joint=close) == [
        "nl_x is served best by de_potsdamcc, though not clearly better than by 1 of the 2 others:",
        "crac predict INPUT --treebank de_potsdamcc",
    ]
    assert advice("hi_a", en_gum=bad, joint=good) == [
        "hi_a is served best by the joint model:",
        "crac predict INPUT --treebank hi_a",
    ]
    assert advice("en_a", en_gum=bad, joint=good)[1] == "crac predict INPUT --treebank joint"

"""`crac score`, `compare`, `report` and `stats` on files."""

import json
import logging
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from crac.cli.main import app
from crac.corpus.formats.table import format_documents
from crac.errors import CracError
from tests.scoring.notation import parse

GOLD = "[1 the *bird ] saw [2 a *cat ]\n[1 it ] fled [2 that ]"
HALF = "[1 the *bird ] saw a cat\n[1 it ] fled that"


def write(name, text=GOLD, format="conllu", copies=1):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    documents = [parse(text, f"d{i}") for i in range(copies)]
    path.write_text(format_documents(documents, format), encoding="utf-8")
    return name


def run(*arguments, stdin=None):
    result = CliRunner().invoke(app, arguments, input=stdin, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def score(*arguments, stdin=None):
    return json.loads(run("score", *arguments, "--json", stdin=stdin).stdout)


@pytest.fixture(autouse=True)
def release(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("aa_x", "bb_y"):
        write(f"key/{name}/{name}-corefud-train.conllu", "other text")
        write(f"key/{name}/{name}-corefud-dev.conllu")
    write("out/aa_x-corefud-dev.conllu")
    write("out/bb_y-corefud-dev.conllu", HALF)


def test_a_release_against_a_zip_of_one_split():
    result = score("key", shutil.make_archive("submission", "zip", "out"))
    assert result["conll"] == pytest.approx((100 + 200 / 3) / 2)
    assert result["treebanks"]["bb_y"]["muc"] == pytest.approx(
        {"recall": 50, "precision": 100, "f1": 200 / 3}
    )
    table = run("score", "key", "out").stdout
    assert "83.33" in table and "official" in table


def test_a_missing_treebank_counts_as_zero():
    Path("out/bb_y-corefud-dev.conllu").unlink()
    result = run("score", "key", "out", "--json")
    assert json.loads(result.stdout)["conll"] == 50
    assert json.loads(result.stdout)["missing"] == ["bb_y"]
    assert "counted as 0: bb_y" in result.stderr
    assert score("key", "out", "--treebank", "aa_x")["conll"] == 100
    run("report", "key", "out", "-o", "page.html")
    assert "<strong>50.00</strong>" in Path("page.html").read_text(encoding="utf-8")


def test_a_response_file_without_a_key_is_named(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("crac"), "propagate", True)
    write("out/cc_z-corefud-dev.conllu")
    assert list(score("key", "out", "--treebank", "aa_x")["treebanks"]) == ["aa_x"]
    assert not caplog.messages
    assert list(score("key", "out")["treebanks"]) == ["aa_x", "bb_y"]
    assert caplog.messages == ["out: not in the key, so not scored: cc_z-corefud-dev"]


def test_one_file_against_a_release_says_what_it_left_out():
    result = run("score", "key", "out/bb_y-corefud-dev.conllu")
    assert "66.67" in result.stdout
    assert "Not scored, since the response is one file: aa_x" in result.stdout


def test_two_shared_splits_need_a_choice():
    with pytest.raises(CracError, match=r"shares dev and train .* --split"):
        score("key", "key")
    assert score("key", "key", "--split", "dev")["conll"] == 100
    with pytest.raises(CracError, match="has no test split; it has dev, train"):
        score("key", "key", "--split", "test")


def test_any_names_and_stdin():
    assert list(score(write("a.key"), write("a.response"))["treebanks"]) == ["a"]
    text = Path("a.key").read_text(encoding="utf-8")
    assert score("key", "-", "--split", "dev", "--treebank", "aa_x", stdin=text)["conll"] == 100
    with pytest.raises(CracError, match="--treebank and --split"):
        score("key", "-", stdin=text)
    with pytest.raises(CracError, match="only one input"):
        score("-", "-")


def test_a_folder_of_other_names_is_one_treebank_and_must_be_whole():
    for name in ("books/dev/a", "books/dev/b", "books/train/c"):
        write(f"{name}.conll", format="conll2012")
    write("mine/a.jsonl", GOLD, "jsonl")
    with pytest.raises(CracError, match=r"mine: has no file for b\.conll of books"):
        score("books", "mine")
    write("mine/b.jsonl", HALF, "jsonl")
    result = run("score", "books", "mine", "--json")
    assert json.loads(result.stdout)["treebanks"]["books"]["muc"]["recall"] == 75
    assert "Exact match for books" in result.stderr


def test_placeholder_heads_are_pointed_out():
    flat, gold = write("flat.conllu", GOLD.replace("*", "")), write("gold.conllu")
    assert "--match exact" in run("score", flat, gold).stdout
    assert "--match exact" not in run("score", flat, gold, "--match", "exact").stdout
    assert "every head in the response is a first word" in run("score", gold, flat).stdout


def test_a_truncated_response_leaves_no_page():
    write("out/bb_y-corefud-dev.conllu", "the bird saw a cat")
    with pytest.raises(CracError, match=r"out/bb_y-corefud-dev.conllu:\d+: .*truncated"):
        run("report", "key", "out", "-o", "page.html")
    assert not Path("page.html").exists()


def test_the_page_never_replaces_an_input():
    with pytest.raises(CracError, match="is an input"):
        run("report", write("a.conllu"), "-o", "a.conllu")


ZEROS = "[1 Ana ] [2 Bo ]\n[1 ∅>1:nsubj ] canta [2 ∅>2:nsubj ] baila"


def test_treebanks_with_zeros_get_the_zero_scores():
    write("key/aa_x/aa_x-corefud-dev.conllu", ZEROS)
    write("out/aa_x-corefud-dev.conllu", ZEROS.replace("[2 ∅", "[3 ∅"))
    result = score("key", "out")["treebanks"]
    assert list(result["bb_y"]) == ["conll", "muc", "bcub", "ceafe", "lea", "mentions"]
    assert list(result["aa_x"]) == [*result["bb_y"], "zero", "zero_parent"]
    assert result["aa_x"]["zero"] == pytest.approx({"recall": 50, "precision": 100, "f1": 200 / 3})
    assert result["aa_x"]["zero_parent"]["f1"] == 100

    def rows(*options):
        return [
            " ".join(line.split())
            for line in run("score", "key", "out", *options).stdout.splitlines()
        ]

    assert rows()[-1] == "aa_x 2 50.00 100.00 66.67 100.00 100.00 100.00"
    assert "Zero score 50.00 100.00 66.67" in rows("--treebank", "aa_x")
    assert "Zero" not in "".join(rows("--treebank", "bb_y"))


def test_colliding_zero_ids_are_scored_officially_and_pointed_out():
    key = write("k.conllu", ZEROS)
    response = write("r.conllu", "[1 Ana ] [2 Bo ]\ncanta [1 ∅>1:nsubj ] baila [2 ∅>2:nsubj ]")
    note = "misread 1 mention. CoNLL F1 would otherwise be 100.00."
    result = run("score", key, response, "--json")
    assert json.loads(result.stdout)["conll"] == pytest.approx(72.86, abs=0.005)
    assert note in " ".join(result.stderr.split())
    assert "misread" not in run("score", key, key).stdout
    page = run("report", key, response, "-o", "-").stdout
    assert "<strong>72.86</strong>" in page and note in page and 'class="note"' not in page
    assert "+27.14" in run("compare", key, response, key).stdout


def test_the_page_counts_zeros_only_if_a_side_has_them():
    key, bare = write("k.conllu", ZEROS), write("b.conllu", "[1 Ana ] [2 Bo ]\ncanta baila")
    assert "missed zero <b>2</b>" in run("report", key, bare, "-o", "-").stdout
    assert "spurious zero <b>2</b>" in run("report", bare, key, "-o", "-").stdout
    assert "missed zero" not in run("report", bare, bare, "-o", "-").stdout


def test_compare():
    gold, half = write("g.conllu", copies=3), write("h.conllu", HALF, copies=3)
    result = json.loads(run("compare", gold, half, gold, "--json").stdout)
    assert result["mean"]["difference"]["value"] == pytest.approx(100 / 3)
    table = run("compare", gold, half, gold).stdout
    assert "+33.33" in table and "fewer than 10 documents" in table
    write("less/aa_x-corefud-dev.conllu")
    with pytest.raises(CracError, match="less: has no file for bb_y"):
        run("compare", "key", "out", "less")


def test_one_document_gives_no_interval():
    gold, half = write("g.conllu"), write("h.conllu", HALF)
    result = json.loads(run("compare", gold, half, gold, "--json").stdout)
    for own in (result["mean"], result["treebanks"]["g"]):
        assert [own["difference"]["low"], own["difference"]["high"], own["p_value"]] == [None] * 3
    table = run("compare", gold, half, gold).stdout
    assert "[" not in table and "One document gives no interval" in table
    assert "66.7–66.7" not in run("report", gold, half, "-o", "-").stdout


def test_stats():
    result = json.loads(run("stats", "key", "--json").stdout)
    assert {split: s["words"] for split, s in result["aa_x"].items()} == {"train": 2, "dev": 8}
    assert ["all", "dev", "2", "4", "16", "0"] in map(
        str.split, run("stats", "key").stdout.splitlines()
    )


def test_scoring_imports_nothing_slow():
    command = [sys.executable, "-X", "importtime", "-m", "crac", "score"]
    paths = [str(Path(name).absolute()) for name in ("key", "out")]
    root = Path(__file__).parents[2]
    result = subprocess.run(command + paths, capture_output=True, text=True, check=True, cwd=root)
    imported = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert "crac.scoring.scorer" in imported
    assert not imported & {"torch", "numpy", "scipy", "spacy", "jinja2"}

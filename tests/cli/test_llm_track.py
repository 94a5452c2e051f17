"""`crac convert`, `score`, `compare` and `report` on the LLM track's files."""

import json
import os
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from crac.cli.main import app
from crac.corpus.files.inputs import find_inputs
from crac.corpus.files.outputs import plan_outputs
from crac.errors import CracError
from crac.scoring.inputs import pair_files
from tests.corpus.test_llm_formats import GOLD, LINE, RECORD

NAME = "es_x-corefud-minidev"
BLIND = "La hermana de Ana llegó Compró pan\n"


def run(command, stdin=None):
    result = CliRunner().invoke(app, command.split(), input=stdin, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def score(arguments, stdin=None):
    return json.loads(run(f"score {arguments} --json", stdin).stdout)["conll"]


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


@pytest.fixture(autouse=True)
def official(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for suffix, text in {"conllu": GOLD, "txt": LINE, "json": json.dumps([RECORD])}.items():
        write(f"gold.{suffix}", text)
        write(f"all/{NAME}.{suffix}", text)
        write(f"{suffix}/{NAME}.{suffix}", text)
        write(f"{suffix}/README.txt", "About these answers.")
        write(f"{suffix}/config.json", "{}")
    shutil.make_archive("all", "zip", "all")
    shutil.make_archive("txt", "zip", "txt")


@pytest.mark.parametrize(
    "arguments",
    [
        "gold.conllu gold.txt",
        "gold.conllu gold.json",
        f"all.zip txt/{NAME}.txt",
        "all.zip txt.zip",
        "all json",
        "all.zip all.zip",
    ],
)
def test_answers_are_scored_without_options(arguments, caplog):
    assert score(arguments) == 100
    assert all(m.endswith("2 file(s): config.json, README.txt") for m in caplog.messages)


def test_answers_are_scored_by_the_heads_of_the_keys_tree():
    write("short.txt", "La hermana|[e1] de Ana llegó Compró ##|[e1] pan")
    assert score("gold.conllu short.txt") == 100
    assert score("gold.conllu short.txt --match exact") < 50
    write("parent.txt", "La hermana|[e1] de Ana llegó Compró pan ##|[e1]")
    assert score("gold.conllu parent.txt") < 50


def test_answers_come_through_pipes():
    assert score("gold.conllu -", LINE) == score("gold.conllu -", json.dumps([RECORD])) == 100
    assert score("gold.conllu - --from llm-text", BLIND) == 0
    assert score("- gold.txt --from llm-text", GOLD) == 100
    reader, writer = os.pipe()
    os.write(writer, LINE.encode())
    os.close(writer)
    assert score(f"gold.conllu /dev/fd/{reader}") == 100
    os.close(reader)


def test_compare_and_report_take_answers():
    write("blind.txt", BLIND)
    result = json.loads(run("compare gold.conllu blind.txt gold.json --json").stdout)
    assert result["mean"]["difference"]["value"] == 100
    assert "hermana" in run("report all.zip txt -o -").stdout


def test_other_formats_may_still_have_these_suffixes():
    write("answer.txt", GOLD)
    assert score("gold.conllu answer.txt") == 100
    run("convert gold.conllu key.jsonl")
    run("convert gold.conllu lines.json --to jsonl")
    assert (
        score("key.jsonl lines.json --singletons")
        == score("lines.json key.jsonl --from jsonl --singletons")
        > 0
    )
    inputs = find_inputs([Path("key.jsonl")])
    assert plan_outputs([Path("key.jsonl")], inputs, "out.json").format_for(inputs[0]) == "jsonl"
    assert run("convert txt/README.txt --to text").stdout == "About these answers.\n"


def test_conllu_goes_before_its_namesakes_unless_a_format_is_named():
    run(f"convert gold.conllu all/{NAME}.conllu --blind")
    result = run("score conllu all --json")
    assert json.loads(result.stdout)["conll"] == 0 and "--from llm-text" in result.stderr
    for format in ("llm-text", "llm-json"):
        (treebank,) = pair_files("conllu", ["all"], format=format).read(None, False, format)
        assert len(treebank.responses[0][0].mentions) == 3


def test_two_answers_of_one_name_need_a_choice():
    Path(f"all/{NAME}.conllu").unlink()
    with pytest.raises(CracError, match=r"lies beside .* --from llm-text or --from llm-json"):
        score("conllu all")


def test_both_formats_are_written_also_blind():
    assert run("convert gold.conllu --to llm-text").stdout == LINE
    assert run("convert gold.conllu --to llm-text --blind").stdout == BLIND
    run("convert gold.conllu blind.json --blind")
    assert json.loads(Path("blind.json").read_bytes()) == [
        dict.fromkeys(RECORD) | {"doc_id": "d1", "tokens": BLIND.split()}
    ]
    run("convert all.zip out --to llm-text")
    assert {p.name: p.read_bytes().decode() for p in Path("out").iterdir()} == {f"{NAME}.txt": LINE}


@pytest.mark.parametrize(
    "arguments",
    [
        "txt --skeleton all.zip",
        "json --skeleton conllu",
        "all.zip --skeleton all.zip --from llm-text",
    ],
)
def test_answers_become_a_valid_submission(arguments):
    run(f"convert {arguments} -o out.zip --to conllu")
    assert f"{NAME}.conllu: valid" in run("validate out.zip --input all.zip").stdout
    assert score("all out.zip") == 100


def test_the_skeletons_columns_are_kept():
    run("convert gold.conllu blind.conllu --blind")
    back = run("convert - --skeleton blind.conllu --to conllu", LINE).stdout
    expected = [line for line in GOLD.splitlines() if not line.startswith("0.1")]
    found = [line for line in back.splitlines() if not line.startswith("1.1")]
    assert found == [line.replace("e5", "e1").replace("e7", "e2") for line in expected]
    assert run("convert gold.json --skeleton blind.conllu --to llm-text").stdout == LINE


def test_files_of_one_name_pair_by_their_folders():
    write("answers/a/dev.txt", LINE)
    write("answers/b/dev.txt", LINE)
    write("bare/a/dev.conllu", GOLD)
    write("bare/b/dev.conllu", GOLD.replace("d1", "d2"))
    run("convert answers out --to conllu --skeleton bare")
    assert "d2" in Path("out/b/dev.conllu").read_bytes().decode()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("gold.txt new.conllu", "looks like llm-text, .*--skeleton"),
        ("gold.json new.conllu", "llm-json is read against .*--skeleton"),
        ("json new --to conllu --from llm-json", "llm-json is read against"),
        ("gold.conllu new.json --skeleton gold.conllu", "looks like neither"),
        ("gold.txt new.json --skeleton gold.conllu --from text", "not for text"),
        ("gold.txt gold.conllu --skeleton gold.conllu", "is an input"),
        ("- gold.conllu --skeleton gold.conllu", "is an input"),
        ("txt all.zip --to conllu --skeleton all.zip", "is an input"),
        ("txt all --to conllu --skeleton all", "is an input"),
        ("txt new --to conllu --skeleton gold.conllu", f"has no {NAME}.conllu"),
        ("conllu new --to conllu --skeleton all", "has no .json or .txt file named like"),
    ],
)
def test_refusals_write_nothing(arguments, message):
    before = {path: path.read_bytes() for path in Path().rglob("*.*")}
    with pytest.raises(CracError, match=message):
        run(f"convert {arguments}", LINE)
    assert {path: path.read_bytes() for path in Path().rglob("*.*")} == before

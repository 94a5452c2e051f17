"""Files that are left out are named, and an output is what its suffix promises."""

import json
import logging
import shutil
import zipfile
from pathlib import Path

import pytest

from crac.corpus.files.treebanks import find_treebanks
from tests.cli.commands import CONLLU, GOLD, LINE, process, refused, run, write

pytestmark = pytest.mark.usefixtures("workplace")


@pytest.fixture
def notes(caplog):
    caplog.set_level(logging.INFO, "crac")
    return lambda: [(r.levelname, r.message) for r in caplog.records if "left out" in r.message]


@pytest.mark.parametrize("data", ["gold", "gold.zip"])
@pytest.mark.parametrize(
    "arguments",
    [
        "predict {} -o out",
        "convert {} --to jsonl",
        "stats {}",
        "report {}",
        "score {} pred",
        "score pred {}",
        "compare pred pred {}",
        "validate {}",
        "evaluate {}",
        "submit {} --split dev",
    ],
)
def test_every_command_names_what_it_leaves_out(arguments, data, notes):
    write(dict.fromkeys(["gold/b.docx", "gold/c/d", "gold/LICENSE", "gold/.e.txt"], ""))
    write({"gold/.git/a": "", "gold/.git/b": ""})
    shutil.make_archive("gold", "zip", "gold")
    run(arguments.format(data))
    names = "b.docx, c/d, .e.txt, .git/, LICENSE"
    assert notes() == [("WARNING", f"{data}: left out 4 file(s) and 1 folder(s): {names}")]


def test_training_names_them_too(notes):
    write({"gold/more.conlu": CONLLU})
    find_treebanks(Path("gold"))
    assert notes() == [("WARNING", "gold: left out 1 file(s): more.conlu")]


def test_paperwork_and_results_are_no_cause_for_a_warning(notes):
    write({"gold/README.md": "About."})
    run("convert gold --to jsonl -o gold/out")
    run("stats gold/out")
    run("stats gold")
    assert notes() == [
        ("INFO", "gold: left out 1 file(s): README.md"),
        ("INFO", "gold: left out 1 file(s) and 1 folder(s): README.md, out/"),
    ]


def test_a_folder_with_nothing_but_results_says_so():
    write({"texts/s.txt": "Anna sat."})
    run("convert texts --to jsonl -o texts/out")
    refused("stats texts", "such as texts/out, is read only if it is named")


def test_closed_zips_the_rest_of_open_ones_and_other_formats_are_named(notes):
    write({"d/a.jsonl": LINE, "d/b.txt": "Hi"})
    shutil.make_archive("zips/inner", "zip", "d")
    shutil.copy("zips/inner.zip", "d")
    run("convert d --from jsonl --to jsonl")
    run("stats zips")
    assert [message for _, message in notes()] == [
        "d: left out 2 file(s): b.txt, inner.zip",
        "zips: left out 1 file(s): inner.zip/b.txt",
    ]


def test_a_text_beside_its_annotation_and_a_blind_twin_are_read(notes):
    write({"gold/t.txt": "Anna sat.", "gold/t.ann": "T1\tMention 0 4\tAnna\n"})
    run(f"convert {GOLD} --blind -o {GOLD.replace('gold/', 'gold/blind/')}")
    run("stats gold")
    assert notes() == []


def test_many_are_counted_by_suffix_and_told_once():
    write({f"gold/{n:02}.{'pdf' if n < 17 else 'doc'}": "" for n in range(20)})
    (line,) = process("score gold gold --split dev").stderr.decode().splitlines()
    assert line.startswith("warning: gold: left out 20 file(s): 00.pdf, 01.pdf")
    assert line.endswith("11.pdf and 8 more (5 .pdf, 3 .doc)")


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ("predict s.txt -o out.xlsx", "name a .jsonl file, or say --to$"),
        ("predict s.txt -o en.HTML", "crac report makes a page"),
        ("predict s.txt -o out.jsonl.gz", "name a .jsonl"),
        (f"predict {GOLD} -o out.json", "name a .conllu"),
        (f"predict {GOLD} -o out.tsv", "name a .conllu"),
        ("predict gold -o out.csv", "name a .conllu"),
        ("convert a.jsonl -o out.xml", "with --to"),
        ("report gold -o out.pdf", "name a .html"),
        ("report gold pred -o s.txt", "name a .html"),
    ],
)
def test_a_suffix_of_another_format_is_refused(arguments, advice):
    refused(arguments, rf"^{arguments.split()[-1]}: .* not written as \.\w+: .*{advice}")


@pytest.mark.parametrize(
    "arguments",
    [
        "predict s.txt -o out",
        "predict s.txt -o story.pl",
        "predict s.txt -o story.out",
        "predict s.txt -o story.json",
        "predict s.txt --to jsonl -o out.xlsx",
        "predict lines.json --from jsonl -o out.json",
        "convert pred --to jsonl -o all.json",
    ],
)
def test_other_names_and_named_formats_are_free(arguments, caplog):
    write({"lines.json": LINE})
    run(arguments)
    assert json.loads(Path(arguments.split()[-1]).read_text())["sentences"]
    assert "gets JSON Lines" not in caplog.text


def test_json_lines_under_the_name_of_json_get_a_warning(caplog):
    run("predict a.jsonl s.txt -o out.json")
    assert len(Path("out.json").read_text().splitlines()) == 2
    assert "out.json gets JSON Lines" in caplog.text


def test_a_folder_or_zip_may_have_any_name():
    for output in ("v1.2", "a.csv/", "a.csv", "a.zip"):
        run(f"predict pred -o {output}")
    name = Path(GOLD).name
    assert Path("v1.2", name).is_file() and Path("a.csv", name).is_file()
    assert zipfile.ZipFile("a.zip").namelist() == [name]

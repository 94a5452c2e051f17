import json
import os
import subprocess
import sys
import threading
import zipfile

import pytest
from typer.testing import CliRunner

from crac.cli.main import app
from crac.errors import CracError

RECORD = {
    "doc_key": "d",
    "sentences": [["Anna", "came"], ["She", "sat"]],
    "clusters": [[[0, 0], [2, 2]]],
}
LINE = json.dumps(RECORD) + "\n"


def convert(*arguments, input=None):
    result = CliRunner().invoke(app, ["convert", *arguments], input=input, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in" / "sub").mkdir(parents=True)
    (tmp_path / "in" / "a.jsonl").write_text(LINE)
    (tmp_path / "in" / "sub" / "a.jsonl").write_text(LINE)
    (tmp_path / "in" / "README.txt").write_text("About this corpus.")
    return tmp_path


def test_a_pipe_through_every_annotated_format_loses_nothing(caplog):
    conll = convert("-", "--to", "conll2012", input=LINE)
    assert convert("-", "--to", "jsonl", input=conll) == LINE
    conllu = convert("-", "--to", "conllu", input=conll)
    assert convert("-", "--to", "jsonl", input=conllu) == LINE
    assert caplog.text == ""


def test_text_keeps_its_line_ends(folder):
    (folder / "t.txt").write_bytes(b"\xef\xbb\xbfMr. Li\r\nsat.")
    convert("t.txt", "t.jsonl", "--language", "en")
    record = json.loads((folder / "t.jsonl").read_text())
    assert (record["text"], record["sentences"]) == ("Mr. Li\r\nsat.", [["Mr.", "Li", "sat", "."]])


def test_losses_are_reported(caplog):
    line = json.dumps(RECORD | {"genre": "news"})
    assert convert("-", "--to", "text", input=line) == "Anna came\nShe sat\n"
    assert "stdin: writing text loses 2 mention(s); the key(s) genre" in caplog.text
    convert("-", "--to", "jsonl", input="#begin document (d)\nd 0 0 a NN -\n#end document")
    assert "loses the columns other than" in caplog.text


def test_folders_and_zips_keep_their_layout(folder):
    convert("in", "-o", "out.zip", "--to", "conll2012")
    with zipfile.ZipFile(folder / "out.zip") as archive:
        assert sorted(archive.namelist()) == ["a.conll", "sub/a.conll"]
    convert("out.zip", "-o", "back", "--to", "jsonl")
    assert (folder / "back" / "sub" / "a.jsonl").read_text() == LINE


def test_a_final_slash_makes_a_folder(folder):
    convert("in/a.jsonl", "-o", "new/", "--to", "jsonl")
    assert (folder / "new" / "a.jsonl").read_text() == LINE


def test_a_zip_member_stays_inside_the_output(folder):
    with zipfile.ZipFile(folder / "x.zip", "w") as archive:
        archive.writestr("../up.jsonl", LINE)
    convert("x.zip", "-o", "out", "--to", "jsonl")
    assert list(folder.rglob("up.jsonl")) == [folder / "out" / "up.jsonl"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("in/a.jsonl", "name the format"),
        ("in/a.jsonl -o in/a.jsonl", "is an input"),
        ("in/a.jsonl -o link.jsonl", "is an input"),
        ("in -o in --to jsonl", "is an input"),
        ("in --to conllu", "holds 2 files"),
        ("in -o all.conllu", "holds 2 files"),
        ("in/a.jsonl -o in/README.txt/a.conllu", "is not a folder"),
        ("missing.txt --to jsonl", "no such file"),
    ],
)
def test_refusals_change_nothing(folder, arguments, message):
    (folder / "link.jsonl").symlink_to("in/a.jsonl")
    before = sorted(folder.rglob("*"))
    with pytest.raises(CracError, match=message):
        convert(*arguments.split())
    assert sorted(folder.rglob("*")) == before
    assert (folder / "in" / "a.jsonl").read_text() == LINE


def test_two_inputs_may_not_share_an_output(folder):
    (folder / "in" / "a.ndjson").write_text(LINE)
    with pytest.raises(CracError, match="would both be written"):
        convert("in", "-o", "out", "--to", "conllu")


def test_one_bad_file_means_no_output(folder):
    (folder / "in" / "z.jsonl").write_text(LINE + "{")
    with pytest.raises(CracError, match=r"in/z\.jsonl:2: not valid JSON"):
        convert("in", "-o", "out", "--to", "conllu")
    assert not (folder / "out").exists()


def test_named_pipes_are_read_once_and_not_replaced(folder):
    os.mkfifo("source")
    os.mkfifo("sink")
    received = []

    def other_end():
        (folder / "source").write_text(LINE)
        received.append((folder / "sink").read_text())

    thread = threading.Thread(target=other_end, daemon=True)
    thread.start()
    convert("source", "-o", "sink", "--to", "jsonl")
    thread.join()
    assert received == [LINE]


def test_a_closed_pipe_ends_quietly(request):
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run(
        [sys.executable, "-m", "crac", "convert", "-", "--to", "conllu"],
        input=LINE.encode(),
        stdout=writer,
        stderr=subprocess.PIPE,
        cwd=request.config.rootpath,
    )
    os.close(writer)
    assert result.stderr == b""

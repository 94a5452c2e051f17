"""Names in Latin-1 stay as they are on disk, and are spelt with `%` in anything written."""

import json
import os
import shutil
import sys
import zipfile
from pathlib import Path

import pytest

from tests import tiny
from tests.cli.commands import CONLLU, LINE, process, refused, run, write

pytestmark = [
    pytest.mark.usefixtures("workplace"),
    pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such names"),
]

CAFE = os.fsdecode(b"caf\xe9")
UNNAMED = LINE.replace('"doc_key": "d", ', "")


@pytest.mark.parametrize(
    ("suffix", "format"),
    [(".txt", "jsonl"), (".txt", "conll2012"), (".jsonl", "conllu"), (".ann", "llm-json")],
)
def test_a_document_is_named_legibly(suffix, format):
    write({f"{CAFE}.txt": "Anna sat.", f"{CAFE}.jsonl": UNNAMED, f"{CAFE}.ann": ""})
    assert "caf%E9" in run(f"convert {CAFE}{suffix} --to {format}")


def test_a_folder_keeps_the_bytes_and_a_zip_or_one_file_tells_the_names_apart():
    other = os.fsdecode(b"caf\xe8")
    write({f"d/{CAFE}/{CAFE}.txt": "Anna sat.", f"d/{CAFE}/{other}.txt": "Bo sat."})
    for output in ("out", "out.zip", "out.jsonl"):
        run(f"predict d -o {output}")
    assert Path("out", CAFE, f"{CAFE}.jsonl").is_file()
    names = ["caf%E9/caf%E8", "caf%E9/caf%E9"]
    assert zipfile.ZipFile("out.zip").namelist() == [f"{name}.jsonl" for name in names]
    lines = Path("out.jsonl").read_text().splitlines()
    assert [json.loads(line)["doc_key"] for line in lines] == names


@pytest.mark.parametrize(
    "arguments",
    [
        "stats {0}",
        "stats {0} --json",
        "stats {0} --treebank {0}",
        "score {0} {0}",
        "score {0} out.zip --json",
        "compare {0} {0} out.zip --json",
        "report {0} -o -",
        "report {0} {0} -o -",
        "validate {0} --input out.zip",
        "predict {0} s.txt --view",
        "evaluate {0} -o {0}-out",
        "evaluate gold --model {0}-model --json",
    ],
)
def test_results_show_the_name(arguments):
    write({f"{CAFE}/{CAFE}.conllu": CONLLU})
    shutil.copytree("model", f"{CAFE}-model")
    run(f"convert {CAFE} --to conllu -o out.zip")
    assert "caf%E9" in run(arguments.format(CAFE))


def test_a_submission_names_its_files_legibly():
    write({f"data/en_{CAFE}-corefud-test.conllu": CONLLU})
    run("submit data --out out")
    assert zipfile.ZipFile("out/submission.zip").namelist() == ["en_caf%E9-corefud-test.conllu"]


def test_a_zip_that_calls_such_a_name_utf8_is_refused():
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.writestr("café.conllu", CONLLU)
    Path("a.zip").write_bytes(Path("a.zip").read_bytes().replace("café".encode(), b"caf\xe9s"))
    refused("stats a.zip", "^a.zip: damaged or unreadable zip")


def test_messages_show_the_name():
    done = process(f"stats {CAFE}.conllu")
    assert done.stderr == b"error: caf%E9.conllu: no such file or folder\n"


def test_a_terminal_may_lack_a_letter():
    done = process("score gold pred", {"PYTHONIOENCODING": "ascii"})
    assert done.returncode == 0 and b"B\\xb3" in done.stdout


def test_a_run_logs_and_records_its_name(tiny_encoder):
    settings = " ".join(tiny.overrides(tiny_encoder)[:2])
    quick = "stages=[joint] joint.steps=1 joint.evaluations=0 encoder_training.frozen_layers=1"
    for _ in range(2):
        run(f"train cpu --data gold --out {CAFE} {settings} {quick}")
    assert "caf%E9 is already trained" in Path(CAFE, "train.log").read_text()
    assert json.loads(Path(CAFE, "provenance.json").read_text())["name"] == "caf%E9"

"""An output never destroys an input or a model, and a failure names its file."""

import os
import resource
import shutil
import signal
import stat
import subprocess
import time
from pathlib import Path

import pytest

from crac.corpus.files.protection import check_writable
from crac.errors import CracError
from crac.resources import CONF, NAMED_MODELS
from tests.cli.commands import (
    COMMAND,
    CONLLU,
    ENVIRONMENT,
    GOLD,
    LINE,
    process,
    refused,
    run,
    state,
    write,
)

pytestmark = pytest.mark.usefixtures("workplace")


@pytest.mark.parametrize(
    "arguments",
    [
        f"report gold -o {GOLD}",
        f"report gold --split train -o {GOLD}",
        f"report gold pred -o {GOLD}",
        f"report pred gold -o {GOLD}",
        "report gold -o soft.html",
        "report gold pred -o hard.html",
        "report gold.zip -o gold.zip",
        "report linked -o hard.html",
        "predict gold --to jsonl -o hard.html",
        "convert gold --to jsonl -o soft.html",
        "convert gold.zip --to jsonl -o gold.zip",
        "convert gold --to conllu -o linked",
        "submit packed --split dev --out packed",
    ],
)
def test_no_name_or_link_lets_an_output_replace_an_input(arguments):
    Path("soft.html").symlink_to(GOLD)
    os.link(GOLD, "hard.html")
    Path("linked").symlink_to("gold")
    shutil.make_archive("gold", "zip", "gold")
    shutil.make_archive("packed/submission", "zip", "gold")
    refused(arguments, "is an input and would be overwritten")


def test_the_twin_of_a_dev_set_is_an_input_too():
    blind = GOLD.replace("gold/", "gold/blind/")
    run(f"convert {GOLD} --blind -o {blind}")
    refused(f"convert gold --to jsonl -o {blind}", "is an input")
    refused(f"report gold -o {blind}", "is an input")


@pytest.mark.parametrize(
    "arguments",
    ["predict - -o a.jsonl", "convert - -o a.jsonl", "report - --from jsonl -o a.jsonl"],
)
def test_the_file_behind_standard_input_is_an_input(arguments):
    with Path("a.jsonl").open() as stream:
        done = process(arguments, stdin=stream)
    assert (done.returncode, Path("a.jsonl").read_text()) == (1, LINE)
    assert done.stderr.startswith(b"error: a.jsonl is an input")


@pytest.mark.parametrize(
    "arguments",
    [
        "score gold pred",
        "compare pred pred gold",
        "stats gold",
        "validate gold",
        "report gold -o -",
        "predict gold --view",
        "evaluate gold --model model",
        "submit gold --split dev",
    ],
)
def test_results_are_not_added_to_an_input(arguments, monkeypatch):
    from crac.cli.main import app

    with Path(GOLD).open("a") as stream, pytest.raises(CracError, match="standard output is an"):
        monkeypatch.setattr("sys.stdout", stream)
        app(arguments.split())
    assert Path(GOLD).read_text() == CONLLU


@pytest.mark.parametrize("arguments", ["report a.jsonl", "convert a.jsonl --to jsonl"])
def test_a_link_is_written_through_and_its_file_keeps_its_permissions(arguments):
    write({"private": "old"})
    Path("private").chmod(0o600)
    Path("link").symlink_to("private")
    run(f"{arguments} -o link")
    assert Path("link").is_symlink() and "Anna" in Path("private").read_text()
    assert stat.S_IMODE(Path("private").stat().st_mode) == 0o600


@pytest.mark.parametrize("arguments", ["report a.jsonl", "convert a.jsonl --to jsonl"])
def test_a_link_to_a_descriptor_is_added_to(arguments):
    write({"log": "earlier\n"})
    with Path("log").open("a") as stream:
        Path("link").symlink_to(f"/dev/fd/{stream.fileno()}")
        run(f"{arguments} -o link")
    assert Path("log").read_text().startswith("earlier\n") and "Anna" in Path("log").read_text()


@pytest.mark.parametrize(
    "arguments",
    [
        "report gold -o loop",
        "convert a.jsonl --to jsonl -o loop",
        "convert gold --to jsonl -o loop/a",
        "evaluate gold -o loop",
        "submit gold --out loop",
        "adapter export -o loop",
        "download -o loop --url none",
        "ablate --data gold --out loop",
        "evaluate gold -o s.txt/a",
        "download -o s.txt --url none",
    ],
)
def test_a_place_that_cannot_be_written_to_is_refused_first(arguments):
    Path("loop").symlink_to("loop")
    refused(arguments, "cannot write (loop.*: Too many levels|s.txt.* is not a folder)")


def test_a_read_only_file_is_not_replaced(monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, _: Path(path).name != "s.txt")  # Root may all.
    refused("convert a.jsonl -o s.txt", "cannot write s.txt: it is read-only")


@pytest.mark.parametrize(
    "arguments",
    [
        "predict s.txt -o model/model.json",
        "predict s.txt --to text -o weights",
        "predict s.txt -o model/treebanks/new/",
        "report gold -o model/heads.safetensors",
        "evaluate gold -o model/treebanks/new",
        "submit gold --out model/generator",
        "adapter export -o model/stages/new",
        "transfer --data gold --out model/treebanks/new",
        "train smoke --data gold --out model/treebanks/new",
        "convert a.jsonl -o bundled/a.jsonl",
    ],
)
def test_a_model_is_not_changed(arguments, monkeypatch):
    monkeypatch.setattr("crac.corpus.files.protection.BUNDLED_MODEL", Path("bundled").resolve())
    Path("weights").symlink_to("model/heads.safetensors")
    refused(arguments, "would change a model")


def test_every_file_that_is_stored_with_a_model_is_kept(tiny_model, tiny_encoder):
    run(f"adapter export {tiny_model} --treebank en_gum -o adapter")
    for folder in (tiny_model, tiny_encoder, Path("adapter")):
        files = [path for path in folder.rglob("[!.]*") if path.is_file()]
        assert files
        for file in files:
            with pytest.raises(CracError, match="would change a model"):
                check_writable(file)


def test_results_may_lie_beside_a_model():
    for _ in range(2):
        run("convert a.jsonl -o model/a.json")
        run("convert gold --to jsonl -o model/converted")
    assert Path("model/a.json").is_file()


@pytest.mark.parametrize(
    "arguments",
    [
        "predict texts -o texts/out",
        "predict gold -o gold/out",
        "convert gold --to jsonl -o gold/a/b",
        "submit packed --split dev --out packed/out",
    ],
)
def test_a_folder_inside_the_input_can_be_written_twice(arguments):
    write({"texts/s.txt": "Anna sat."})
    shutil.make_archive("packed/release", "zip", "gold")
    before = state()
    run(arguments)
    first = state()
    run(arguments)
    assert state() == first and first.items() > before.items()


def test_results_inside_the_gold_folder_are_no_gold():
    run("predict gold -o gold/out")
    run("predict gold -o out")
    inside, outside = (run(f"score gold {out} --split dev --json") for out in ("gold/out", "out"))
    assert inside == outside


def test_a_folder_of_data_is_never_taken_for_an_earlier_output():
    write({"data/a.jsonl": LINE, "data/sub/a.jsonl": LINE})
    refused("predict data -o data/sub", "is an input")
    Path("data/sub/a.jsonl").rename("data/sub/b.jsonl")
    run("predict data -o data/sub")
    assert len(run("convert data --to jsonl").splitlines()) == 4


@pytest.mark.parametrize(
    ("arguments", "data"),
    [
        ("ablate --data out/key --out out", "out/key"),
        ("ablate --data out --out out/more", "out/more"),
        ("transfer --data out/matrix/key --out out", "out/matrix/key"),
        ("transfer --data out/en_gum/data --target en_gum --out out", "out/en_gum/data"),
    ],
)
def test_an_experiment_neither_replaces_nor_hides_its_data(arguments, data):
    shutil.copytree("gold", data)
    refused(arguments, "holds the data")


def test_an_experiment_does_not_replace_the_groups_that_it_was_given():
    write({"out/groups.yaml": (CONF / "groups.yaml").read_text()})
    refused("transfer --data gold --out out data.groups=out/groups.yaml", "is an input")


def test_a_folder_with_only_hidden_files_can_be_written_twice():
    write({"texts/s.txt": "Anna sat.", "texts/out/.gitkeep": ""})
    for _ in range(2):
        run("convert texts --to jsonl -o texts/out")
    assert [path.name for path in Path("texts/out").glob("[!.]*")] == ["s.jsonl"]


def test_a_users_folder_beside_a_bundled_model_is_theirs():
    check_writable(NAMED_MODELS["large"].with_name("mine") / "a.jsonl")
    with pytest.raises(CracError, match="would change a model"):
        check_writable(NAMED_MODELS["large"] / "a.jsonl")


def test_an_experiment_does_not_remove_its_model():
    shutil.copytree("model", "out/en_gum/new")
    with pytest.raises(CracError, match="out/en_gum/new would be replaced"):
        run("transfer --data gold --target en_gum --no-matrix --model out/en_gum/new --out out")
    assert Path("out/en_gum/new/model.json").is_file()


@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        (f"convert {GOLD} -o a.conllu", "a.conllu"),
        ("convert gold --to conllu -o a.zip", "a.zip"),
        ("report gold", "report.html"),
        (f"convert {GOLD} --to conllu", "standard output"),
        ("stats gold", "standard output"),
        ("validate gold", "standard output"),
        ("score gold pred --json", "standard output"),
    ],
)
def test_a_file_that_grows_too_large_is_named(arguments, name, tmp_path_factory):
    before = state()
    with (tmp_path_factory.mktemp("stdout") / "a").open("w") as stream:
        done = process(
            arguments,
            {"PYTHONDONTWRITEBYTECODE": "1"},
            stdout=stream,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50)),
        )
    assert (done.returncode, done.stderr.decode()) == (1, f"error: {name}: File too large\n")
    assert state() == before


@pytest.mark.parametrize(
    ("number", "output"), [(signal.SIGTERM, "a.jsonl"), (signal.SIGHUP, "a.zip")]
)
def test_a_signal_leaves_the_old_output_and_no_draft(number, output):
    before = state()
    with subprocess.Popen(
        [*COMMAND, "convert", "-", "--to", "jsonl", "-o", output],
        env=ENVIRONMENT,
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as command:
        command.stdin.write(LINE.encode() * 300)
        command.stdin.flush()
        while command.poll() is None and not any(Path().glob(".*.partial/*")):
            time.sleep(0.01)
        command.send_signal(number)
        assert command.wait() == 128 + number
        assert command.stderr.read().decode() == f"stopped by {number.name}\n"
    assert state() == before


def test_a_second_signal_and_a_librarys_own_error_change_nothing():
    program = """
import signal
from crac.cli.stopping import stopping_cleanly
with stopping_cleanly():
    try:
        signal.raise_signal(signal.SIGTERM)
    finally:
        signal.raise_signal(signal.SIGTERM)
        print("cleaned", flush=True)
        raise RuntimeError
"""
    done = subprocess.run([COMMAND[0], "-c", program], env=ENVIRONMENT, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (
        143,
        b"cleaned\n",
        b"stopped by SIGTERM\n",
    )


def test_a_command_that_cannot_unwind_still_ends():
    program = """
import signal, time
from crac.cli import stopping
stopping._SECONDS_TO_UNWIND = 0.01
with stopping.stopping_cleanly():
    try:
        signal.raise_signal(signal.SIGTERM)
    finally:
        time.sleep(10)
        print("waited", flush=True)
"""
    done = subprocess.run([COMMAND[0], "-c", program], env=ENVIRONMENT, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (143, b"", b"stopped by SIGTERM\n")

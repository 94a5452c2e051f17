import hashlib

import pytest
from typer.testing import CliRunner

from crac.cli.main import app
from crac.corpus.catalog import load_catalog, official_treebanks
from crac.corpus.files.discovery import find_files
from crac.corpus.files.download import EDITIONS, download, download_edition
from crac.corpus.files.treebanks import find_treebanks
from crac.errors import CracError, InputError
from tests.mirror import serving, task_zips, zipped

RELEASE = zipped({"CorefUD-1.1-public/data/xx_a-corefud-train.conllu": "words"})
ANSWERS = {
    "release": RELEASE,
    "cut": RELEASE,
    "item": zipped({"CorefUD-1.1-public.zip": RELEASE}),
    "newer": zipped({"CorefUD-1.2-public/data/xx_a-corefud-train.conllu": "words"}),
    "blind": zipped({"xx_a-corefud-test.conllu": "words"}),
    "corrupt": RELEASE.replace(b"words", b"wards"),
    "page": b"<html>Please agree to the licence</html>",
}
TASK = task_zips()
GOLD_DEV, BLIND_DEV = "unc-gold-minidev.zip", "unc-input_blind-minidev.zip"


@pytest.fixture
def answers():
    return ANSWERS | TASK


@pytest.fixture
def server(answers, monkeypatch):
    with serving(answers, monkeypatch) as address:
        yield address


def test_a_release_is_fetched_once(server, tmp_path):
    path = download(
        "1.1", tmp_path, url=f"{server}/moved", sha256=hashlib.sha256(RELEASE).hexdigest()
    )
    assert (path.name, path.read_bytes()) == ("CorefUD-1.1-public.zip", RELEASE)
    assert download("1.1", tmp_path, url=f"{server}/absent") == path
    assert download("1.1", tmp_path, url=f"{server}/item", force=True).read_bytes() != RELEASE


def test_the_blind_set_and_its_checksum(server, tmp_path):
    with pytest.raises(InputError, match="has SHA-256"):
        download("test-blind", tmp_path, url=f"{server}/blind", sha256="0" * 64)
    assert download("test-blind", tmp_path, url=f"{server}/blind").read_bytes() == ANSWERS["blind"]


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("/absent", "answered 404"),
        ("/page", "is not a whole zip"),
        ("/cut", "the download failed"),
        ("/corrupt", "damaged"),
        ("/blind", "has no files named <treebank>-corefud-train"),
        ("/newer", "is CorefUD 1.2, not 1.1"),
    ],
)
def test_a_wrong_answer_leaves_nothing(server, tmp_path, path, message):
    with pytest.raises(InputError, match=message):
        download("1.1", tmp_path, url=server + path)
    assert list(tmp_path.iterdir()) == []


def test_every_edition_has_its_addresses():
    assert {int(name[:4]) for name in EDITIONS} == set(load_catalog().editions)
    assert EDITIONS["2024"][1].url.endswith("/files/corefud-1.2/test-blind.zip")
    assert EDITIONS["2025-zeropred"][3].url.endswith("/crac25/unc-input_zeropred-minitest.zip")
    assert [package.url.partition("/crac26/")[2] for package in EDITIONS["2026"]] == list(TASK)


def test_an_editions_folder_serves_training_and_scoring(server, tmp_path):
    arguments = ["download", "2026", "--out", str(tmp_path), "--url", f"{server}/"]
    folder = tmp_path / "2026"
    assert CliRunner().invoke(app, arguments).stdout == f"{folder}\n"
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == TASK
    files = find_treebanks(folder)["es_ancora"]
    assert [s.path.name for s in files.train + files.dev] == ["unc-gold-train.zip", GOLD_DEV]
    assert {f.input.path.name for f in find_files(folder) if f.split == "minidev"} == {BLIND_DEV}
    scored = CliRunner().invoke(app, ["score", str(folder), str(folder / GOLD_DEV), "--json"])
    assert '"conll": 100' in scored.stdout


@pytest.mark.parametrize(
    ("year", "version", "answer"), [(2023, 1.1, "release"), (2024, 1.2, "newer")]
)
def test_an_earlier_edition_is_a_release_and_a_blind_set(
    server, answers, tmp_path, year, version, answer
):
    answers |= {
        f"CorefUD-{version}-public.zip": ANSWERS[answer],
        "test-blind.zip": ANSWERS["blind"],
    }
    folder = download(str(year), tmp_path, url=server)
    assert [file.split for file in find_files(folder)] == ["test", "train"]


@pytest.mark.parametrize(
    ("name", "answer", "message", "kept"),
    [
        (GOLD_DEV, TASK[BLIND_DEV], "has no coreference", 1),
        (BLIND_DEV, TASK[GOLD_DEV], "so it is not blind", 2),
        (BLIND_DEV, b"", "answered 404", 2),
    ],
    ids=["blind-for-gold", "gold-for-blind", "absent"],
)
def test_a_failed_edition_goes_on_where_it_stopped(
    server, answers, tmp_path, name, answer, message, kept
):
    answers[name] = answer
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        download("2026", tmp_path, url=server)
    assert len(list((tmp_path / "2026").iterdir())) == kept
    answers |= {name: TASK[name], "unc-gold-train.zip": b""}
    assert len(list(download("2026", tmp_path, url=server).iterdir())) == 4


def test_one_checksum_cannot_serve_an_edition(server, tmp_path):
    with pytest.raises(CracError, match="checks one zip, and 2026 has 4"):
        download("2026", tmp_path, url=server, sha256="0" * 64)


def test_the_zips_of_another_year_are_not_taken_for_these(tmp_path):
    for name, content in task_zips(official_treebanks(2025)).items():
        (tmp_path / name).write_bytes(content)
    assert download_edition("2025", tmp_path) == tmp_path
    with pytest.raises(CracError, match="has the treebanks of 2025, not of 2026"):
        download_edition("2026", tmp_path)

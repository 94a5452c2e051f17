import pytest

from crac.corpus.files.discovery import find_files, parse_name
from crac.corpus.files.splits import select_split
from crac.corpus.files.treebanks import find_treebanks
from crac.errors import InputError
from tests.mirror import zipped

DEV = "xx_a-corefud-dev.conllu"
MINIDEV = "xx_a-corefud-minidev.conllu"
TEST = "xx_a-corefud-test.conllu"
GOLD, BLIND = b"_\tEntity=(e1--1)", b"# global.Entity = eid"


def fill(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def test_names():
    assert parse_name("data/cs_pdt-corefud-minitest.conllu") == ("cs_pdt", "minitest")
    assert parse_name("notes.conllu") == (None, None)


def test_a_zip_in_a_zip(tmp_path):
    inner = zipped({f"data/{DEV}": "text", f"__MACOSX/{DEV}": "junk", "._b.conllu": "junk"})
    fill(tmp_path, {"item.zip": zipped({"release.zip": inner, "licence.txt": ""})})
    [file] = find_files(tmp_path / "item.zip")
    assert (file.treebank, file.split, file.source.name) == ("xx_a", "dev", DEV)
    assert str(file.source) == f"{tmp_path}/item.zip/release.zip/data/{DEV}"
    assert file.source.read_text() == "text"


def test_a_folder_skips_hidden_files_copies_and_its_own_zips(tmp_path):
    same = {f"a/{DEV}": b"1", f"b/{DEV}": b"1", "other.conllu": b""}
    fill(tmp_path, {**same, f".old/{DEV}": b"2", "submission.zip": zipped({DEV: "3"})})
    (tmp_path / "a" / "loop").symlink_to(tmp_path)
    assert [file.source.name for file in find_files(tmp_path)] == ["other.conllu", DEV]


def test_one_file_may_have_any_name(tmp_path):
    fill(tmp_path, {"TC.key": b""})
    assert [file.treebank for file in find_files(tmp_path / "TC.key")] == [None]


def test_minidev_stands_in_per_treebank(tmp_path):
    names = [DEV, "xx_a-corefud-minidev.conllu", "xx_b-corefud-minidev.conllu"]
    fill(tmp_path, dict.fromkeys(names, b""))
    assert [f.source.name for f in select_split(find_files(tmp_path), "dev")] == names[::2]


@pytest.mark.parametrize(
    ("files", "path", "message"),
    [
        ({}, ".", "holds no .conllu files"),
        ({}, "absent", "no such file"),
        ({"a.zip": zipped({DEV: "text"})[:-9]}, "a.zip", "a.zip: damaged"),
        ({"a.zip": zipped({DEV: "text"}).replace(b"text", b"test")}, "a.zip", "a.zip: damaged"),
        ({f"a/{DEV}": b"1", f"b/{DEV}": b"2"}, ".", "differs from .*also xx_a dev"),
        ({f"a/{DEV}": GOLD, f"b/{DEV}": GOLD * 2, f"c/{DEV}": BLIND}, ".", "b/.* differs from"),
        ({f"a/{DEV}": GOLD, f"b/{DEV}": BLIND, f"c/{DEV}": BLIND * 2}, ".", "c/.* differs from"),
        ({f"a/{TEST}": GOLD, f"b/{TEST}": BLIND}, ".", "differs from .*also xx_a test"),
    ],
)
def test_faults(tmp_path, files, path, message):
    fill(tmp_path, files)
    with pytest.raises(InputError, match=message):
        find_files(tmp_path / path)[0].source.read_bytes()


@pytest.mark.parametrize(("first", "second"), [(GOLD, BLIND), (BLIND, GOLD)])
def test_a_gold_and_a_blind_dev_file_of_one_name_are_one_file(tmp_path, first, second):
    fill(tmp_path, {f"a/{MINIDEV}": first, f"b/{MINIDEV}": second})
    [file] = find_files(tmp_path)
    assert (file.source.read_bytes(), file.input.read_bytes()) == (GOLD, BLIND)


def test_a_blind_minidev_is_no_dev_set(tmp_path, caplog):
    fill(tmp_path, {"xx_a-corefud-train.conllu": GOLD, MINIDEV: BLIND})
    assert find_treebanks(tmp_path)["xx_a"].dev == []
    assert "where it has no coreference: xx_a" in caplog.text
    fill(tmp_path, {f"gold/{MINIDEV}": GOLD})
    assert [source.read_bytes() for source in find_treebanks(tmp_path)["xx_a"].dev] == [GOLD]

"""Training, `stats`, `score` and `report` read treebank and split from a path alike."""

import json
import shutil

import pytest
from typer.testing import CliRunner

from crac.cli.main import app
from crac.corpus.files.treebanks import find_treebanks
from crac.corpus.formats.jsonl import format_jsonl
from tests import tiny

LAYOUTS = [
    ("train/a.jsonl", "val/a.jsonl"),
    ("Training/a.jsonl", "dev/2024/b.jsonl"),
    ("train.jsonl", "dev.jsonl"),
    ("news_train.jsonl", "news.valid.jsonl"),
]


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize("paths", LAYOUTS)
def test_every_command_finds_the_same_dev_sets(tmp_path, paths, zipped):
    data = tmp_path / "data"
    for seed, treebank in enumerate(["de_news", "en_news"]):
        for n_sentences, path in zip((8, 6 + seed), paths, strict=True):
            file = data / treebank / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(format_jsonl([tiny.story(seed, n_sentences)]))
    if zipped:
        data = data.with_name(shutil.make_archive(data, "zip", data).rpartition("/")[2])
    found = find_treebanks(data)
    assert {name: (len(f.train), len(f.dev)) for name, f in found.items()} == {
        "de_news": (1, 1),
        "en_news": (1, 1),
    }
    counts = json.loads(run("stats", data, "--split", "dev", "--json"))
    assert {name: counts[name]["dev"]["words"] for name in counts} == {"de_news": 30, "en_news": 35}
    scores = json.loads(run("score", data, data, "--split", "dev", "--json"))["treebanks"]
    assert {name: scores[name]["conll"] for name in scores} == {"de_news": 100, "en_news": 100}
    assert "en_news" in run("report", data, data, "--split", "dev", "-o", "-")


def test_a_file_named_alone_is_its_own_treebank_unless_its_split_is_asked_for(tmp_path):
    file = tmp_path / "de_news" / "dev.jsonl"
    file.parent.mkdir()
    file.write_text(format_jsonl([tiny.story(0)]))
    for options, expected in [([], {"dev": ["all"]}), (["--split", "dev"], {"de_news": ["dev"]})]:
        counts = json.loads(run("stats", file, "--json", *options))
        assert {name: list(splits) for name, splits in counts.items()} == expected


def test_files_whose_names_only_sound_like_splits_are_all_scored(tmp_path):
    for seed, name in enumerate(["train_wreck", "test_pilot", "emma"]):
        for folder in ("gold", "answers"):
            story = tiny.story(seed)
            story = (
                story.with_entities(()) if (name, folder) == ("test_pilot", "answers") else story
            )
            (tmp_path / folder).mkdir(exist_ok=True)
            (tmp_path / folder / f"{name}.jsonl").write_text(format_jsonl([story]))
    scores = json.loads(run("score", tmp_path / "gold", tmp_path / "answers", "--json"))
    assert scores["treebanks"]["gold"]["muc"]["precision"] == 100 > scores["conll"] > 60

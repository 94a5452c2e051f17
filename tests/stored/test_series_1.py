"""Version 1 of a series of runs. Never write the sample in series-1/ again."""

import shutil
from pathlib import Path

from crac.model.storage import read_description
from crac.training.series import load_series, train_series
from tests.stored.copies import enter_copy
from tests.stored.test_version_6 import SAMPLES, assert_resumed


def test_a_series_that_was_stopped_in_its_first_run_resumes(tmp_path, monkeypatch):
    enter_copy(SAMPLES.with_name("version-7"), tmp_path, monkeypatch, "version-5/model")
    series = load_series(shutil.copy(SAMPLES.parent / "series-1/series.yaml", "."))
    first = shutil.copytree("stopped-in-joint", Path("run/earlier/1"))
    train_series(series, Path("data"), Path("run"), base="model", treebanks=["en_gum"])
    assert_resumed(first)
    assert read_description(Path("run")).config.thresholds.link == -1.0

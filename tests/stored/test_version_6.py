"""Version 6 of run.json. Never write the samples in version-6/ again."""

import json
from pathlib import Path

import pytest

from crac.training.pipeline import train
from crac.training.recipe import load_recipe
from tests.stored.copies import enter_copy
from tests.stored.test_version_5 import predict

SAMPLES = Path(__file__).resolve().with_name("version-6")


def assert_resumed(run):
    assert "joint: resuming after step" in (run / "train.log").read_text()
    expected = json.loads(Path("expected.json").read_bytes())["stopped-in-joint"]
    assert predict(run) == pytest.approx(expected, abs=5e-3)


def resume(samples, tmp_path, monkeypatch):
    """Finish a copy of the stopped run, which must then predict as recorded."""
    enter_copy(samples, tmp_path, monkeypatch, "version-5/model")
    run = Path("stopped-in-joint")
    train(load_recipe("recipe.yaml"), Path("data"), run, base="model", treebanks=["en_gum"])
    assert_resumed(run)
    return run


def test_a_run_that_regresses_its_teachers_vectors_resumes(tmp_path, monkeypatch):
    resume(SAMPLES, tmp_path, monkeypatch)

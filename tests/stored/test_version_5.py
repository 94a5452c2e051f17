"""Version 5 of model.json and run.json. Never write the samples in version-5/ again."""

import json
from pathlib import Path

import pytest

import crac
from crac.training.pipeline import train
from crac.training.recipe import load_recipe
from tests.stored.copies import enter_copy

SAMPLES = Path(__file__).resolve().with_name("version-5")
TEXT = "Anna sees the lamp. Emil likes her. he paints the lamp. she sees the book."


@pytest.fixture(autouse=True)
def stored(tmp_path, tiny_encoder, monkeypatch):
    """A copy of the samples, beside the encoder and the data of version 1."""
    enter_copy(SAMPLES, tmp_path, monkeypatch)


def predict(model):
    document = crac.load(model, precision="fp32", device="cpu").predict(TEXT, treebank="en_gum")
    return {
        f"e{number} {m.start}:{m.end}": m.confidence
        for number, entity in enumerate(document.entities)
        for m in entity.mentions
    }


def expected(name, tolerance=1e-3):
    return pytest.approx(json.loads((SAMPLES / "expected.json").read_bytes())[name], abs=tolerance)


def test_a_pruned_model():
    assert predict("model") == expected("model")


def test_a_run_that_pruned_it_further_resumes():
    run = Path("stopped-in-joint")
    train(load_recipe("recipe.yaml"), Path("data"), run, base="model", treebanks=["en_gum"])
    assert "joint: resuming after step" in (run / "train.log").read_text()
    assert predict(run) == expected(run.name, 5e-3)

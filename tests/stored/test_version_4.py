"""Version 4 of model.json and run.json, and version 2 of generator.json and export.json.

Never write the samples in version-4/ again. Their paths are relative, since they have checksums.
"""

import json
import shutil
from pathlib import Path

import pytest

import crac
from crac.model.relisting import relist
from crac.training.pipeline import train
from crac.training.recipe import load_recipe
from tests.stored.copies import enter_copy

SAMPLES = Path(__file__).resolve().with_name("version-4")
TEXT = "Anna sees the lamp. Emil likes her. he paints the lamp. she sees the book."


@pytest.fixture(autouse=True)
def stored(tmp_path, tiny_encoder, monkeypatch):
    """A copy of the samples, beside the pretrained models and the data of version 1."""
    enter_copy(SAMPLES, tmp_path, monkeypatch, "version-1/t5")


def predict(model, adapter=None):
    resolver = crac.load(model, precision="fp32", device="cpu")
    if adapter:
        resolver.add_adapter(adapter)
    return {
        f"e{number} {m.start}:{m.end}": m.confidence
        for number, entity in enumerate(resolver.predict(TEXT, treebank="en_gum").entities)
        for m in entity.mentions
    }


def expected(name, tolerance=1e-3):
    return pytest.approx(json.loads((SAMPLES / "expected.json").read_bytes())[name], abs=tolerance)


def test_a_model_with_a_generator():
    assert predict("model") == expected("model")


@pytest.mark.parametrize("file", ["model/generator/generator.json", "t5/tokenizer.json"])
def test_its_checksums_and_pins_hold(file):
    with Path(file).open("a") as opened:
        opened.write(" ")
    with pytest.raises(crac.CracError, match=f"{file}: is not the file"):
        predict("model")


def test_an_exported_adapter():
    shutil.rmtree("model/treebanks")
    relist(Path("model"))
    assert predict("model", "adapter") == expected("model") != predict("model")


def test_a_run_with_a_teacher_resumes():
    run = Path("stopped-in-joint")
    train(load_recipe("recipe.yaml"), Path("data"), run, base="model", treebanks=["en_gum"])
    assert "joint: resuming after step" in (run / "train.log").read_text()
    assert predict(run) == expected(run.name, 5e-3)

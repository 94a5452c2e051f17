"""The formats that have a version 3, and version 1 of provenance.json and export.json.

Never write the samples in version-3/ again.
"""

import json
import shutil
from pathlib import Path

import pytest

import crac
from crac.model import storage
from crac.model.sharing.provenance import PROVENANCE_FILE, Provenance
from crac.training.pipeline import train
from crac.training.recipe import load_recipe

SAMPLES = Path(__file__).with_name("version-3")
TEXT = "Anna sees the lamp. Emil likes her. he paints the lamp. she sees the book."


@pytest.fixture
def stored(tmp_path, tiny_encoder):
    """A copy of the samples, with the path of their encoder, that of version 1, filled in."""
    folder = shutil.copytree(SAMPLES, tmp_path / "stored")
    for path in [*folder.rglob("*.json"), *folder.rglob("*.yaml")]:
        text = path.read_text(encoding="utf-8").replace("$SAMPLES", str(SAMPLES.resolve().parent))
        path.write_text(text, encoding="utf-8")
    return folder


def predict(resolver):
    document = resolver.predict(TEXT)
    return {
        f"{document.treebank} {document.language} e{number} {m.start}:{m.end}": m.confidence
        for number, entity in enumerate(document.entities)
        for m in entity.mentions
    }


def load(model):
    return crac.load(model, precision="fp32", device="cpu")


def expected(tolerance=1e-3):
    return pytest.approx(json.loads((SAMPLES / "expected.json").read_bytes()), abs=tolerance)


def test_a_fine_tuned_model_with_modifier_features_and_calibration(stored):
    assert predict(load(stored / "model")) == expected()
    provenance = storage.read_json(stored / "model" / PROVENANCE_FILE, Provenance)
    assert [corpus.name for corpus in provenance.corpora] == ["en_gum", "mine"]


def test_an_exported_adapter(stored):
    shutil.rmtree(stored / "model/treebanks")
    resolver = load(stored / "model")
    resolver.add_adapter(stored / "adapter")
    assert predict(resolver) == expected()


def test_a_run_resumes_in_its_cross_validation(stored):
    run = stored / "stopped-in-few-shot"
    train(load_recipe(stored / "recipe.yaml"), stored / "mine.jsonl", run)
    assert "adapt/mine: resuming after step" in (run / "train.log").read_text()
    assert predict(load(run)) == expected(5e-3)

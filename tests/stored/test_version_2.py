"""The formats that have a version 2. Never write the samples in version-2/ again."""

import json
import shutil
from pathlib import Path

import pytest

from crac.corpus.catalog import load_catalog
from crac.corpus.formats.conllu import read_conllu
from crac.inference.predictor import Predictor
from crac.source import Source
from crac.training.pipeline import train
from crac.training.recipe import load_recipe

SAMPLES = Path(__file__).with_name("version-2")
EXPECTED = json.loads((SAMPLES / "expected.json").read_bytes())


@pytest.fixture
def stored(tmp_path, tiny_encoder):
    """A copy of the samples, with the path of their encoder, that of version 1, filled in."""
    folder = shutil.copytree(SAMPLES, tmp_path / "stored")
    for path in [*folder.rglob("*.json"), *folder.rglob("*.yaml")]:
        text = path.read_text(encoding="utf-8").replace("$SAMPLES", str(SAMPLES.resolve().parent))
        path.write_text(text, encoding="utf-8")
    return folder


def predict(model):
    key = read_conllu(Source.from_path(SAMPLES / "data/es_ancora-corefud-dev.conllu"))
    predictor = Predictor.load(model, precision="fp32", device="cpu")
    assert predictor.was_trained_with_zeros("es_ancora")
    (document,) = predictor.predict(key, predictor.route("es_ancora"), zeros=True)
    return {
        f"e{number} {m.start}:{m.end} {document.words[m.head].form}": m.confidence
        for number, entity in enumerate(document.entities)
        for m in entity.mentions
    }


def test_a_model_with_a_zero_head(stored):
    assert any(mention.endswith(" _") for mention in EXPECTED)
    assert predict(stored / "model") == pytest.approx(EXPECTED, abs=1e-3)


def test_a_run_resumes_by_its_recipe(stored):
    run = stored / "stopped-in-tune"
    train(load_recipe(stored / "recipe.yaml"), stored / "data", run)
    assert "tune/es_ancora: resuming after step 2" in (run / "train.log").read_text()
    assert predict(run) == pytest.approx(EXPECTED, abs=5e-3)


def test_treebanks():
    catalog = load_catalog(SAMPLES / "treebanks.yaml")
    assert {year: splits.test for year, splits in catalog.editions.items()} == {
        2024: "test",
        2025: "minitest",
    }
    assert {n: (t.editions, t.zeros, t.stand_ins) for n, t in catalog.treebanks.items()} == {
        "cs_faust": ((), True, ()),
        "cu_proiel": ((2024, 2025), True, ("cs_faust",)),
        "en_parcorfull": ((2024,), False, ()),
    }

"""What release 2b75ba5 stored still opens, and gives what it gave there.

That release wrote version-1/, with the tiny encoders and the made-up corpus of tests/tiny.py.
Never write those files again: a new version of a format gets a sample of its own beside them.
"""

import json
import shutil
from pathlib import Path

import pytest

from crac.corpus import catalog
from crac.corpus.formats.conllu import read_conllu
from crac.inference.predictor import Predictor
from crac.source import Source
from crac.training.pipeline import train
from crac.training.recipe import load_recipe
from crac.training.run import read_scores

SAMPLES = Path(__file__).with_name("version-1")
EXPECTED = json.loads((SAMPLES / "expected.json").read_bytes())


@pytest.fixture
def stored(tmp_path, tiny_encoder):
    """A copy of the samples. They name their encoders by path, so that is filled in."""
    folder = shutil.copytree(SAMPLES, tmp_path / "stored")
    for path in [*folder.rglob("*.json"), *folder.rglob("*.yaml")]:
        text = path.read_text(encoding="utf-8").replace("$SAMPLES", str(folder.resolve()))
        path.write_text(text, encoding="utf-8")
    return folder.resolve()


def predict(model, treebank):
    key = read_conllu(Source.from_path(SAMPLES / "data/en_gum-corefud-dev.conllu"))
    predictor = Predictor.load(model, precision="fp32", device="cpu")
    (document,) = predictor.predict(key, predictor.route(treebank))
    return {
        f"e{number} {m.start}:{m.end} {m.head}": m.confidence
        for number, entity in enumerate(document.entities)
        for m in entity.mentions
    }


@pytest.mark.parametrize("treebank", ["de_potsdamcc", "en_gum", None])
def test_a_model(stored, treebank):
    expected = EXPECTED["model"][str(treebank)]
    assert predict(stored / "model", treebank) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("treebank", ["xx_fused", "xx_lora"])
def test_treebanks_with_fused_adapters_or_an_encoder_of_their_own(stored, treebank):
    shutil.copytree(stored / "treebanks", stored / "model/treebanks", dirs_exist_ok=True)
    expected = EXPECTED["treebanks"][treebank]
    assert predict(stored / "model", treebank) == pytest.approx(expected, abs=1e-3)


def test_a_generator(stored):
    shutil.copytree(stored / "generator", stored / "model/generator")
    assert predict(stored / "model", "en_gum") == pytest.approx(EXPECTED["generator"], abs=1e-3)


def test_a_finished_run_is_recognised_and_can_be_trained_further(stored):
    run = stored / "model"
    weights = (run / "heads.safetensors").read_bytes()
    train(load_recipe(run / "recipe.yaml"), stored / "data", run)
    assert "is already trained" in (run / "train.log").read_text()
    assert (run / "heads.safetensors").read_bytes() == weights
    recipe = load_recipe(stored / "recipe.yaml", ["stages=[adapt,calibrate]"])
    train(recipe, stored / "data", stored / "further", base=run, treebanks=["en_gum"])
    assert read_scores(stored / "further")["en_gum"]["conll"] > 70


@pytest.mark.parametrize(
    ("name", "overrides", "resumed"),
    [
        ("stopped-in-joint", ["stages=[joint]"], "joint: resuming after step 45"),
        (
            "stopped-in-tune",
            ["tune={evaluations: 2, head_rate: 0.003}", "calibrate.fit=[]"],
            "tune/en_gum: resuming after step 9",
        ),
    ],
)
def test_a_checkpoint_resumes_to_the_same_model(stored, name, overrides, resumed):
    recipe = load_recipe(stored / "recipe.yaml", ["joint.steps=60", *overrides])
    train(recipe, stored / "data", stored / name, treebanks=["en_gum"])
    assert resumed in (stored / name / "train.log").read_text()
    assert predict(stored / name, "en_gum") == pytest.approx(EXPECTED[name], abs=5e-3)


def test_groups_and_treebanks(stored):
    groups = catalog.load_groups(stored / "groups.yaml")
    assert groups.members("de_potsdamcc") == {"de_potsdamcc": 1.0, "en_gum": 0.5}
    treebanks = catalog.load_treebanks(stored / "treebanks.yaml")
    assert (len(treebanks), treebanks["no_bokmaalnarc"].language) == (17, "no")

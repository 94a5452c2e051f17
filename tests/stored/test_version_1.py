"""What release 2b75ba5 stored still opens, and gives what it gave there.

That release wrote version-1/, with the tiny encoders and the made-up corpus of tests/tiny.py.
Never write those files again: a new version of a format gets a sample of its own beside them.
"""

import json
import shutil
from pathlib import Path
from unittest.mock import Mock

import pytest

from crac.corpus import catalog
from crac.corpus.formats.conllu import read_conllu
from crac.inference.predictor import Predictor
from crac.model import storage
from crac.source import Source
from crac.training.pipeline import train
from crac.training.recipe import load_recipe
from crac.training.run import as_experiment_started, read_scores
from tests import tiny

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


def test_a_run_resumes_though_its_groups_have_grown(stored):
    """The bundled groups gained members, which may be in the data or not."""
    with (stored / "groups.yaml").open("a") as file:
        file.write("    xx_absent: 0.4\n    xx_present: 0.4\n")
    tiny.write_treebanks(stored / "data", ["xx_present"], n_train=1)
    overrides = ["joint.steps=60", "tune={evaluations: 2, head_rate: 0.003}", "calibrate.fit=[]"]
    run = stored / "stopped-in-tune"
    train(
        load_recipe(stored / "recipe.yaml", overrides), stored / "data", run, treebanks=["en_gum"]
    )
    assert predict(run, "en_gum") == pytest.approx(EXPECTED[run.name], abs=5e-3)


def test_fine_tuning_resumes_though_another_model_is_bundled_now(stored, tiny_model, monkeypatch):
    recipe, run = load_recipe("finetune", tiny.quick_overrides()), stored / "run"
    monkeypatch.setattr(storage, "BUNDLED_MODEL", stored / "model")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(
            "crac.training.pipeline.calibrate_treebank", Mock(side_effect=KeyboardInterrupt)
        )
        train(recipe, stored / "data", run, treebanks=["en_gum"])
    monkeypatch.setattr(storage, "BUNDLED_MODEL", tiny_model)
    train(recipe, stored / "data", run, treebanks=["en_gum"])
    assert predict(run, "de_potsdamcc") == pytest.approx(
        EXPECTED["model"]["de_potsdamcc"], abs=1e-3
    )


def test_an_old_recipe_and_an_old_experiment_get_no_zero_head(stored):
    new = load_recipe("cpu")
    assert new.model.heads.zeros and new.objective.bare_zeros
    for old in (load_recipe(stored / "model/recipe.yaml"), as_experiment_started(stored, new)):
        assert (old.model.heads.zeros, old.objective.bare_zeros) == (False, 0)

import pickle
import shutil

import pytest
import spacy

import crac
from crac.inference import spacy_component
from crac.inference.udapiblock import UdapiBlock
from crac.model import storage
from crac.training.pipeline import train
from crac.training.recipe import load_recipe
from tests import tiny
from tests.sharing.samples import STORED, info, run, stored_model

TEXT = "Anna sees the lamp. she likes the book."


@pytest.fixture
def small(tmp_path, monkeypatch):
    """A bundled model named `small`, whose one treebank the default model lacks."""
    monkeypatch.setattr(storage, "BUNDLED_MODEL", stored_model(tmp_path / "adapters"))
    monkeypatch.setattr(storage, "NAMED_MODELS", {"small": tmp_path / "models/small"})
    monkeypatch.chdir(tmp_path)
    return stored_model(tmp_path / "models/small", version=2)


def test_the_checkout_bundles_a_large_and_a_fast_model():
    assert info("large")["encoder"]["name"] == "FacebookAI/xlm-roberta-large"
    assert "its lowest 10 layers, pruned to" in run("info", "fast").stdout


def test_every_way_in_finds_a_name(small):
    assert [*info("small")["treebanks"]] == ["es_ancora"]
    assert crac.load("small").predict(TEXT, language="es").treebank == "es_ancora"
    by_name, by_path = (run("predict", "-", "--model", m, input=TEXT) for m in ("small", small))
    assert by_name.stdout == by_path.stdout != run("predict", "-", input=TEXT).stdout
    assert [*UdapiBlock(model="small")._predictor.treebanks] == ["es_ancora"]
    component = spacy.blank("es").add_pipe("crac", config={"model": "small", "language": "es"})
    assert component._prepare()[0].folders == [small]
    spacy_component._load.cache_clear()


def test_training_starts_from_a_name(small, tmp_path, tiny_encoder):
    recipe = load_recipe("finetune", [*tiny.quick_overrides(), "stages=[calibrate]"])
    train(recipe, STORED / "version-2/data", tmp_path / "out", base="small")
    assert info("out")["fingerprint"] == info("small")["fingerprint"] != info()["fingerprint"]


def test_a_folder_wins_over_a_name_but_a_file_does_not(small, tmp_path):
    (tmp_path / "small").touch()
    assert storage.locate("small") == small
    (tmp_path / "small").unlink()
    (tmp_path / "small").mkdir()
    assert storage.locate("small").resolve() == tmp_path / "small"


def test_a_pickle_keeps_the_bundled_model_beside_a_folder_of_its_name(small):
    pickled = pickle.dumps(crac.load("small"))
    shutil.copytree("adapters", "small")
    assert pickle.loads(pickled)._predictor().folders == [small]


def test_an_unknown_name_is_refused_with_the_names_there_are(small):
    with pytest.raises(crac.CracError, match=r"^smal: .* bundled models are default, small$"):
        crac.load("smal")

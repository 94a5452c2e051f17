import json
import shutil

import pytest
from typer.testing import CliRunner

from crac.cli.main import app
from crac.errors import CracError
from crac.inference.predictor import Predictor
from crac.scoring.scorer import score_documents
from crac.training.pipeline import train
from tests import tiny


@pytest.fixture(scope="module")
def other_model(tmp_path_factory, tiny_data):
    """It has another tokeniser, window and link loss than `tiny_model`, and only en_gum."""
    encoder = tiny.write_encoder(tmp_path_factory.mktemp("encoder"))
    file = encoder / "tokenizer.json"
    file.write_text(file.read_text().replace('"sees"', '"unused"'))  # now four subwords
    settings = ["stages=[joint]", "joint.steps=100", "model.encoder.window=40"]
    out = tmp_path_factory.mktemp("other")
    recipe = tiny.recipe(encoder, *settings, "model.heads.link_loss=binary")
    train(recipe, tiny_data, out, treebanks=["en_gum"])
    return out


def predict(models, documents, **options):
    predictor = Predictor.load(models, precision="fp32")
    return list(predictor.predict(documents, predictor.route("en_gum"), **options))


def test_a_model_with_itself_is_that_model(tiny_model):
    stories = [tiny.story(3, 200), tiny.story(4, 0), tiny.story(5)]
    assert predict([tiny_model, tiny_model], stories) == predict(tiny_model, stories)


@pytest.mark.parametrize("given", [False, True])
def test_unlike_models_resolve_together_in_either_order(tiny_model, other_model, given):
    keys = [tiny.story(9, 200)]
    together = predict([tiny_model, other_model], keys, given_mentions=given)
    assert score_documents(keys, together).conll > 85
    assert together != predict(tiny_model, keys, given_mentions=given)
    assert together != predict(other_model, keys, given_mentions=given)
    swapped = predict([other_model, tiny_model], keys, given_mentions=given)
    assert score_documents(together, swapped).conll == pytest.approx(100)


def test_the_commands_take_several_models_and_name_each_route(tiny_model, other_model, tmp_path):
    models = ["--model", str(tiny_model), "--model", str(other_model)]
    arguments = ["predict", "-", *models, "--treebank", "de_potsdamcc"]
    result = CliRunner().invoke(app, arguments, "Anna sees the lamp.", catch_exceptions=False)
    assert [[0, 0]] in json.loads(result.stdout)["clusters"]
    assert f"{tiny_model} + {other_model}" in result.stderr

    CliRunner().invoke(app, ["submit", *models, "--out", str(tmp_path)], catch_exceptions=False)
    assert (tmp_path / "submission.zip").is_file()
    assert Predictor.load([tiny_model, other_model]).route("de_potsdamcc").describe() == (
        "the model of de_potsdamcc + the joint model as en_gum, of the same group (zero-shot)"
    )


def test_a_generating_model_is_refused(tiny_model, tmp_path):
    (shutil.copytree(tiny_model, tmp_path / "model") / "generator").mkdir()
    with pytest.raises(CracError, match="cannot be part of an ensemble"):
        Predictor.load([tiny_model, tmp_path / "model"])

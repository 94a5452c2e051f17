import pytest

from crac.errors import CracError
from crac.inference.decoding.proposals import Proposal
from crac.inference.predictor import Predictor
from crac.model.generator.generator import Prompt
from crac.model.generator.prompts import parse
from crac.scoring.scorer import score_documents
from crac.training import run
from crac.training.engine.trainer import Trainer
from crac.training.pipeline import train
from crac.training.recipe import load_recipe
from tests import tiny


def recipe(t5, *more):
    quick = ["generator={lora_rank: 8, lora_rate: 0.02, epochs: 4, batch: 4, max_tokens: 64}"]
    stages = ["stages=[generator,calibrate]", "precision=fp32", f"generator.name={t5}"]
    return load_recipe("mprompt-best", [*quick, *stages, *more])


@pytest.fixture(scope="module")
def trained(tmp_path_factory, tiny_t5, tiny_model, tiny_data):
    out = tmp_path_factory.mktemp("mprompt")
    train(recipe(tiny_t5), tiny_data, out, base=tiny_model, treebanks=["en_gum"])
    return out


def predict(predictor, story, **options):
    return next(predictor.predict([story], predictor.route("en_gum"), **options))


def spans(document):
    return {mention.words for entity in document.entities for mention in entity.mentions}


def test_generated_mentions_are_learned_scored_and_linked(trained):
    generated = run.read_scores(trained)["en_gum"]["generated"]
    assert generated["f1"] == 100 and generated["outputs"]["correct"] == sum(
        generated["outputs"].values()
    )
    story = tiny.story(50, 30)
    assert score_documents([story], [predict(Predictor.load(trained), story)]).conll > 85


@pytest.mark.parametrize("replaces", [True, False])
def test_a_proposal_replaces_or_joins_the_extracted(trained, monkeypatch, replaces):
    def verbs(generator, segments):
        outputs = [(Prompt(0, ["a"] * 5, []), parse("1 1 | 0 0", "indices"))]
        return {segment: Proposal(outputs, replaces) for _, segment in segments}

    monkeypatch.setattr("crac.inference.predictor.propose", verbs)
    predictor, story = Predictor.load(trained), tiny.story(1, 4)
    assert spans(predict(predictor, story)) == {(0,), (1,)} | (set() if replaces else spans(story))
    assert spans(predict(predictor, story, given_mentions=True)) == spans(story)


@pytest.mark.parametrize("change", ["generator.epochs=0", "stages=[calibrate]"])
def test_a_later_run_keeps_the_generator(trained, tiny_t5, tiny_data, tmp_path, change):
    settings = recipe(tiny_t5, change, "generator.mentions=add")
    train(settings, tiny_data, tmp_path, base=trained, treebanks=["en_gum"])
    weights = "generator/weights.safetensors"
    assert (tmp_path / weights).read_bytes() == (trained / weights).read_bytes()
    assert (Predictor.load(tmp_path).generator.config.mentions == "add") == ("epochs" in change)


def test_the_papers_recipe_resumes_to_the_same_weights(
    tiny_t5, tiny_encoder, tiny_data, tmp_path, monkeypatch
):
    more = [f"generator.name={tiny_t5}", "stages=[joint,generator]", "checkpoint_seconds=0"]
    more += ["generator={max_examples: 6, max_tokens: 48, evaluations: 1}", "data.dev_words=1"]
    settings = load_recipe("mprompt", [*tiny.overrides(tiny_encoder), *more])
    train(settings, tiny_data, tmp_path / "whole")
    step = Trainer._train

    def failing(loop, current):
        if loop._job.name == "generator" and current.position == 3:
            raise KeyboardInterrupt
        return step(loop, current)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Trainer, "_train", failing)
        train(settings, tiny_data, tmp_path / "broken")
    train(settings, tiny_data, tmp_path / "broken")
    assert "generator: resuming after step 3" in (tmp_path / "broken/train.log").read_text()
    whole, broken = (tmp_path / n / "generator/weights.safetensors" for n in ("whole", "broken"))
    assert whole.read_bytes() == broken.read_bytes()


def test_mistakes_in_the_generator_settings_cost_no_training(
    tiny_t5, tiny_encoder, tiny_model, tiny_data, tmp_path
):
    misspelt = load_recipe(
        "mprompt", [*tiny.overrides(tiny_encoder), f"generator.name={tmp_path}/a"]
    )
    with pytest.raises(CracError, match="cannot load the generator"):
        train(misspelt, tiny_data, tmp_path)
    with pytest.raises(CracError, match="epochs=0 needs"):
        train(recipe(tiny_t5, "generator.epochs=0"), tiny_data, tmp_path, base=tiny_model)

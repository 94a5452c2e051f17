import json
import shutil
from importlib.metadata import version

import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from crac.errors import CracError
from crac.inference.predictor import Predictor
from crac.model.config import Thresholds
from crac.model.delta import apply_delta, names_in
from crac.model.encoder import transformer
from crac.model.kernels import cpu_has_avx2
from crac.model.model import Model
from crac.model.relisting import relist
from crac.model.storage import Shared, Specialisation
from crac.training import evaluation
from crac.training.engine import trainer
from crac.training.pipeline import train
from crac.training.recipe import load_recipe
from crac.training.run import read_scores
from crac.training.stages.calibration import fit_thresholds
from tests import tiny


def predictions(folder, treebank):
    predictor = Predictor.load(folder, precision="fp32")
    return list(predictor.predict([tiny.story(91, 14)], predictor.route(treebank)))


def test_the_whole_pipeline_learns_and_records_how(tiny_model):
    scores = read_scores(tiny_model)
    assert {name: entry["conll"] > 95 for name, entry in scores.items()} == {
        "de_potsdamcc": True,
        "en_gum": True,
    }
    record = json.loads((tiny_model / "run.json").read_text())
    assert (record["recipe"]["joint"]["steps"], record["versions"]["torch"]) == (
        220,
        version("torch"),
    )
    assert len(record["data"]["en_gum"]["train"]) == 64
    log = (tiny_model / "train.log").read_text()
    assert "hardest by loss in epoch 1: story" in log
    assert "not in the data, skipped: de_parcorfull" in log
    assert len((tiny_model / "losses/tune-en_gum.jsonl").read_text().splitlines()) == 4
    curve = EventAccumulator(str(tiny_model / "tensorboard/joint")).Reload().Scalars("rate")
    rates = [point.value for point in curve]
    assert len(rates) == 220 and rates[0] < 0.1 and rates[9] > 0.99 and rates[-1] < 0.01


@pytest.fixture
def watched(monkeypatch):
    """For each job: the names of what was meant to train, got a gradient, and changed."""
    jobs, run = {}, trainer.Trainer.run

    def watch(self):
        weights = dict(self._job.model.named_parameters())
        before = {name: weight.detach().clone() for name, weight in weights.items()}
        listed = {p for group, _ in self._job.groups for p in group.values()}
        trainable, moved = {n for n, p in weights.items() if p in listed}, set()
        assert trainable == {name for name, weight in weights.items() if weight.requires_grad}
        for name in trainable:
            weights[name].register_hook(lambda g, name=name: moved.add(name) if g.any() else None)
        result = run(self)
        changed = {name for name in weights if not torch.equal(weights[name], before[name])}
        jobs[self._job.name] = trainable, moved, changed
        return result

    monkeypatch.setattr(trainer.Trainer, "run", watch)
    return jobs


def parts(names):
    kinds = ("heads.", "adapters", "lora", "embeddings", "encoder")
    return {next(kind for kind in kinds if kind in name).strip(".") for name in names}


@pytest.mark.parametrize(
    ("architecture", "settings", "joint", "tune"),
    [
        *((name, [], {"lora"}, set()) for name in tiny.ARCHITECTURES),
        (
            "bert",
            ["model.heads={characters: true, span_attention: true}", "tune.adapter=train"],
            {"lora"},
            {"adapters"},
        ),
        (
            "xlm-roberta",
            [
                "model.heads={link_loss: binary, experts: false, pair_features: false}",
                "model.heads={syntax: false, treebank_embedding: false}",
                "objective.mentions=gold",
                "joint.encoder=full",
                "tune.encoder=lora",
                "precision=bf16",
            ],
            {"encoder"},
            {"lora"},
        ),
        pytest.param(
            "xlm-roberta",
            ["precision=int8", "encoder_training.lora_optimizer=muon", "tune.stored_rank=1"],
            {"lora"},
            set(),
            marks=pytest.mark.skipif(not cpu_has_avx2(), reason="needs AVX2"),
        ),
        pytest.param(
            "modernbert",
            ["precision=int8"],
            {"lora"},
            set(),
            marks=pytest.mark.skipif(not cpu_has_avx2(), reason="needs AVX2"),
        ),
        (
            "modernbert",
            ["joint.encoder=frozen", "tune.encoder=full", "encoder_training.frozen_layers=0"],
            set(),
            {"encoder", "embeddings"},
        ),
    ],
)
def test_what_trains_gets_a_gradient_and_the_rest_stays_bit_identical(
    tmp_path, tiny_data, tiny_encoder, watched, architecture, settings, joint, tune
):
    encoder = tiny.write_encoder(tmp_path / "encoder", architecture)
    recipe = tiny.recipe(encoder, "stages=[joint,adapt,tune]", *settings)
    train(recipe, tiny_data, tmp_path / "run", treebanks=["en_gum"])
    expected = {"joint": joint, "adapt/en_gum": {"adapters"}, "tune/en_gum": tune}
    assert list(watched) == list(expected)
    for job, (trainable, moved, differing) in watched.items():
        assert parts(trainable) == {"heads"} | expected[job]
        assert trainable == moved
        assert differing <= trainable and parts(differing) == parts(trainable)
    assert len(predictions(tmp_path / "run", "en_gum")[0].words) == 70


@pytest.mark.parametrize("method", ["lora", "full"])
def test_a_stored_model_encodes_as_it_did_when_training_ended(
    tmp_path, tiny_data, tiny_encoder, monkeypatch, method
):
    seen, run = [], trainer.Trainer.run

    def encode(model):
        return model.encoder(model.featurise(tiny.story(0)).segments)[0].detach()

    def watch(self):
        result = run(self)
        seen.append(encode(self._job.model))
        return result

    monkeypatch.setattr(trainer.Trainer, "run", watch)
    rates = [f"{stage}={{encoder: {method}, encoder_rate: 0.02}}" for stage in ("joint", "tune")]
    recipe = tiny.recipe(
        tiny_encoder, "stages=[joint,adapt,tune]", "adapt.adapter_rate=0.02", *rates
    )
    train(recipe, tiny_data, tmp_path, treebanks=["en_gum"])
    model = Predictor.load(tmp_path, precision="fp32").model
    model.specialise("en_gum", Specialisation.read(tmp_path / "treebanks/en_gum"))
    assert torch.allclose(encode(model), seen[2], atol=5e-3)
    model.specialise("", Specialisation())
    assert torch.allclose(encode(model), seen[0], atol=5e-3)
    assert not torch.allclose(seen[0], seen[2], atol=5e-2)


def test_fine_tuning_adds_a_treebank_and_changes_no_other(tmp_path, tiny_model, tiny_encoder):
    data = tiny.write_treebanks(tmp_path / "data", ["xx_new"])
    recipe = tiny.recipe(tiny_encoder, "stages=[adapt,tune,calibrate]")
    train(recipe, data, tmp_path / "run", base=tiny_model)
    for treebank in ("de_potsdamcc", "en_gum", "fi_unknown"):
        assert predictions(tmp_path / "run", treebank) == predictions(tiny_model, treebank)
    assert Predictor.load(tmp_path / "run").route(language="xx").treebank == "xx_new"
    assert read_scores(tmp_path / "run")["xx_new"]["conll"] > 90


def test_mention_heads_can_start_afresh(tmp_path, tiny_model, tiny_encoder, tiny_data):
    recipe = tiny.recipe(
        tiny_encoder, "stages=[adapt]", "adapt={head_rate: 0, reset_mention_heads: true}"
    )
    train(recipe, tiny_data, tmp_path, base=tiny_model / "stages/joint", treebanks=["en_gum"])
    changed = Specialisation.read(tmp_path / "treebanks/en_gum").heads
    assert {key.split(".")[1].split("_")[0] for key in changed} == {"start", "span"}


def test_joint_training_goes_on_from_a_model_with_new_treebanks(tmp_path, tiny_model, tiny_encoder):
    data = tiny.write_treebanks(tmp_path / "data", ["xx_new", "yy_out"], n_train=2)
    recipe = tiny.recipe(tiny_encoder, "stages=[joint]", "data.exclude=[yy]")
    train(recipe, data, tmp_path / "run", base=tiny_model)
    shared = Shared.read(tmp_path / "run")
    assert shared.description.vocabulary.treebanks == ("de_potsdamcc", "en_gum", "xx_new")
    assert not (tmp_path / "run/treebanks").exists()  # they fitted the old encoder


def test_early_stopping_keeps_the_best_weights(
    tmp_path, tiny_model, tiny_encoder, tiny_data, monkeypatch
):
    scores, weights, evaluate = iter([10, 50, 40, 30]), [], evaluation.evaluate

    def record(model, *arguments, **options):
        weights.append(model.bottlenecks.state("en_gum"))
        return evaluate(model, *arguments, **options)

    monkeypatch.setattr(evaluation, "evaluate", record)
    monkeypatch.setattr(evaluation, "conll", lambda _: next(scores))
    stage = "adapt={max_examples: 10, evaluations: 10, patience: 2}"
    recipe = tiny.recipe(tiny_encoder, "stages=[adapt]", stage)
    train(recipe, tiny_data, tmp_path, base=tiny_model, treebanks=["en_gum"])
    kept = Specialisation.read(tmp_path / "treebanks/en_gum").adapter
    assert [all(torch.equal(kept[k], w[k]) for k in kept) for w in weights] == [0, 1, 0, 0]
    assert "stopped early, after step 3" in (tmp_path / "train.log").read_text()


def test_without_a_joint_stage_the_untrained_heads_never_serve(tmp_path, tiny_encoder, tiny_data):
    recipe = tiny.recipe(tiny_encoder, "stages=[tune]", "tune.encoder=lora")
    train(recipe, tiny_data, tmp_path / "news", treebanks=["de_potsdamcc"])
    assert Predictor.load(tmp_path / "news").route().treebank == "de_potsdamcc"

    idle = tiny.recipe(tiny_encoder, "stages=[tune]", "tune.head_rate=0")
    novels = tiny.write_treebanks(tmp_path / "data", ["xx_novels"])
    train(idle, novels, tmp_path / "novels", base=tmp_path / "news")
    old, new = (
        Specialisation.read(tmp_path / "novels/treebanks" / name)
        for name in ("de_potsdamcc", "xx_novels")
    )
    assert old.encoder and all(torch.equal(new.encoder[k], v) for k, v in old.encoder.items())
    assert new.heads.keys() == old.heads.keys()

    predictor = Predictor.load(tmp_path / "novels", precision="bf16")
    model, name = predictor.model, "encoder.layer.2.output.dense.weight"
    model.specialise("xx_novels", new)
    exact = apply_delta(Model(tmp_path / "novels").encoder.weights[name], name, new.encoder)
    assert torch.equal(model.encoder.weights[name], exact.bfloat16())  # rounded only once
    with pytest.raises(CracError, match="name one of de_potsdamcc, xx_novels"):
        predictor.route(language="tr")


@pytest.mark.parametrize("name", ["bundled", "gpu", "dfki-adapt", "maverick-de"])
def test_the_long_recipes_run(tmp_path, tiny_encoder, tiny_data, name):
    # With evaluations, a stage that does not beat its start keeps the start's heads.
    recipe = load_recipe(name, [*tiny.overrides(tiny_encoder), "tune.evaluations=0"])
    train(recipe, tiny_data, tmp_path, treebanks=["en_gum"])
    assert Specialisation.read(tmp_path / "treebanks/en_gum").heads
    assert len(predictions(tmp_path, "en_gum")) == 1


@pytest.mark.parametrize("method", ["lora", "full"])
def test_a_share_of_the_encoders_change_is_kept(tmp_path, tiny_data, tiny_encoder, method):
    def change(share):
        joint = f"joint={{encoder: {method}, encoder_rate: 0.02, encoder_share: {share}}}"
        recipe = tiny.recipe(tiny_encoder, "stages=[joint]", joint)
        train(recipe, tiny_data, tmp_path / str(share), treebanks=["en_gum"])
        delta = Shared.read(tmp_path / str(share)).encoder
        name = next(name for name in names_in(delta) if name.endswith("query.weight"))
        width = len(delta.get(name, delta.get(name + ":up")))
        return apply_delta(torch.zeros(width, width), name, delta)

    whole = change(1.0)
    assert whole.abs().max() > 1e-3
    assert torch.allclose(change(0.5), whole / 2, atol=1e-5)


@pytest.mark.parametrize(("fit", "link"), [([], 0.2), (["mention"], 0.2), (["link"], -1.5)])
def test_calibration_fits_what_is_named_and_tries_the_models_own_value(fit, link):
    """Here lower is always better, and the model's mention threshold is below the grid."""
    start = Thresholds(mention=0.03, link=0.2)
    found = fit_thresholds(start, lambda t: -t.mention - t.link, fit, trained_with_syntax=False)
    assert found == Thresholds(mention=0.03, link=link)


def test_fine_tuning_keeps_the_thresholds_that_it_does_not_fit(
    tmp_path, tiny_model, tiny_encoder, tiny_data
):
    base = shutil.copytree(tiny_model, tmp_path / "base")
    stored = base / "treebanks/en_gum/treebank.json"
    record = json.loads(stored.read_text())
    record["thresholds"].update(mention=0.123, link=0.7, syntax=False)
    stored.write_text(json.dumps(record))
    relist(base)
    recipe = tiny.recipe(tiny_encoder, "stages=[calibrate]", "calibrate.fit=[]")
    train(recipe, tiny_data, tmp_path / "run", base=base, treebanks=["en_gum"])
    kept = Specialisation.read(tmp_path / "run/treebanks/en_gum").thresholds
    assert kept == Thresholds(mention=0.123, link=0.7, syntax=True)


def test_a_run_loads_its_encoder_once(tmp_path, tiny_encoder, tiny_data, monkeypatch):
    loads, load = [], transformer.load_encoder
    monkeypatch.setattr(
        transformer, "load_encoder", lambda *a, **k: loads.append(a) or load(*a, **k)
    )
    train(tiny.recipe(tiny_encoder), tiny_data, tmp_path)
    assert len(loads) == 1 and len(read_scores(tmp_path)) == 2


@pytest.mark.parametrize("architecture", ["bert", "modernbert"])
@pytest.mark.parametrize("method", ["lora", "full"])
def test_a_treebank_trains_alike_whatever_the_encoder_did_before(
    tmp_path, tiny_data, tiny_encoder, architecture, method
):
    encoder = tiny.write_encoder(tmp_path / "encoder", architecture)
    train(tiny.recipe(encoder, "stages=[joint]"), tiny_data, tmp_path / "base")
    settings = ["stages=[adapt]", f"adapt.encoder={method}", "precision=bf16"]
    for name, treebanks in [("second", []), ("alone", ["en_gum"])]:
        recipe = tiny.recipe(encoder, *settings)
        train(recipe, tiny_data, tmp_path / name, base=tmp_path / "base", treebanks=treebanks)
    for part in ("adapter", "encoder", "heads"):
        file = f"treebanks/en_gum/{part}.safetensors"
        assert (tmp_path / "second" / file).read_bytes() == (tmp_path / "alone" / file).read_bytes()

"""Fine-tuning on a few documents."""

from dataclasses import replace

import pytest
import torch

from crac.corpus.formats.jsonl import format_jsonl
from crac.inference.predictor import Predictor
from crac.model import mixing
from crac.model.delta import apply_delta
from crac.model.storage import Shared, Specialisation, link_model
from crac.report.training_tables import score_table
from crac.scoring.scorer import Counts
from crac.training import pipeline
from crac.training.recipe import load_recipe
from crac.training.run import read_scores
from crac.training.stages import few_shot
from tests import tiny


def only_people(seed):
    """Another convention: things are no mentions, and there are no singletons."""
    story = tiny.story(seed)
    return story.with_entities(
        tuple(
            entity
            for entity in story.entities
            if story.words[entity.mentions[0].head].form.istitle() and len(entity.mentions) > 1
        )
    )


def fine_tune(folder, base, train, dev=(), overrides=()):
    (data := folder / "xx_mine").mkdir(parents=True, exist_ok=True)
    for split, seeds in (("train", train), ("dev", dev)):
        if seeds:
            (data / f"{split}.jsonl").write_text(format_jsonl(map(only_people, seeds)))
    quick = ["precision=fp32", "adapt.head_rate=0.01", "few_shot.max_epochs=5", "tune.epochs=1"]
    recipe = load_recipe("finetune", [*quick, *overrides])
    pipeline.train(recipe, data, folder / "run", base=base, treebanks=["xx_mine"])
    return folder / "run"


def conll(rows):
    return sum((Counts(tuple(row)) for row in rows), Counts()).scores().conll


@pytest.fixture
def trained_on(monkeypatch):
    """The documents of each call that adapts, and how many dev documents it could look at."""
    calls, train = [], few_shot.train_treebank

    def watched(context, stage, name, *rest):
        if stage == "adapt":
            corpus = context._corpora[name]
            calls.append((sorted(document.id for document in corpus.train), len(corpus.dev)))
        return train(context, stage, name, *rest)

    monkeypatch.setattr(few_shot, "train_treebank", watched)
    return calls


def test_without_a_dev_set_each_document_is_scored_unseen_and_then_trained_on(
    tmp_path, tiny_model, trained_on
):
    run = fine_tune(tmp_path, tiny_model, range(100, 106))
    *folds, (everything, _) = trained_on
    assert len(everything) == 6 and len(folds) == 3
    assert sorted(name for ids, _ in folds for name in {*everything} - {*ids}) == everything
    entry = read_scores(run)["xx_mine"]
    assert (entry["estimate"], len(entry["documents"])) == ("cross-validation", 6)
    assert entry["conll"] > conll(entry["before"]) + 5
    stored = Specialisation.read(run / "treebanks/xx_mine")
    assert (stored.generation, stored.thresholds.singletons) == (1, False)
    assert "cross-validation" in score_table(read_scores(run)).to_markdown()


def test_the_dev_set_chooses_nothing(tmp_path, tiny_model, trained_on):
    runs = [fine_tune(tmp_path / str(seed), tiny_model, [100, 101], [seed]) for seed in (7, 8)]
    assert {n_dev for _, n_dev in trained_on} == {0}
    for name in ("treebank.json", "heads.safetensors"):
        first, second = ((run / "treebanks/xx_mine" / name).read_bytes() for run in runs)
        assert first == second
    table = score_table(read_scores(runs[0]))
    assert table.columns[2:] == ["Documents", "Before", "After", "Gain", "95% interval"]
    assert (table.rows[0][2], table.rows[0][-1]) == (1, "none")
    assert "chose nothing: xx_mine" in table.to_markdown()


def test_training_that_does_harm_is_not_kept(tmp_path, tiny_model):
    harm = ["adapt.head_rate=3", "adapt.reset_link_heads=true", "few_shot.max_epochs=1"]
    run = fine_tune(tmp_path, tiny_model, range(100, 106), range(7, 12), harm)
    entry = read_scores(run)["xx_mine"]
    assert entry["conll"] >= conll(entry["before"]) - 2
    assert "keeping 0%" in (run / "train.log").read_text()


def test_one_document_is_enough(tmp_path, tiny_model):
    entry = read_scores(fine_tune(tmp_path, tiny_model, [100], range(7, 12)))["xx_mine"]
    assert entry["conll"] > conll(entry["before"])


def test_a_new_treebank_starts_from_the_one_that_suits_it(tmp_path, tiny_model):
    first = fine_tune(tmp_path, tiny_model, range(100, 106))
    (data := tmp_path / "yy_next.jsonl").write_text(format_jsonl(map(only_people, range(6))))
    recipe = load_recipe("finetune", [*tiny.quick_overrides(), "few_shot.max_words=0"])
    pipeline.train(recipe, data, tmp_path / "next", base=first)
    assert "yy_next starts from xx_mine" in (tmp_path / "next/train.log").read_text()
    assert Specialisation.read(tmp_path / "next/treebanks/yy_next").generation == 2


def test_a_borrowed_treebank_predicts_as_it_does_under_its_own_name(tmp_path, tiny_model):
    own = tiny_model / "treebanks/en_gum"
    link_model(tiny_model, {"en_gum": own}, tmp_path)
    borrowed = mixing.borrow(Shared.read(tiny_model), Specialisation.read(own), "en_gum")
    borrowed.write(tmp_path / "treebanks/xx_new")
    predictor = Predictor.load(tmp_path, precision="fp32")

    def confidences(route):
        (found,) = predictor.predict([tiny.story(5)], route)
        return [mention.confidence for mention in found.mentions]

    expected = pytest.approx(confidences(predictor.route("en_gum")), abs=1e-3)
    assert confidences(predictor.route("xx_new")) == expected
    assert confidences(replace(predictor.route("en_gum"), treebank=None)) != expected


def test_interpolation_goes_from_the_start_to_the_tuned_weights(tiny_model):
    shared = Shared.read(tiny_model)
    start, tuned = (Specialisation.read(path) for path in sorted(tiny_model.glob("treebanks/*")))
    key = next(k for k, w in shared.heads.items() if k.startswith("extractor") and w.ndim == 2)
    weight = shared.heads[key].float()
    middle = mixing.interpolate(shared, start, tuned, 0.25, None)
    first, between, last = (apply_delta(weight, key, s.heads) for s in (start, middle, tuned))
    assert not torch.equal(first, last)
    assert torch.allclose(between, 0.75 * first + 0.25 * last, atol=1e-4)
    from_nothing = mixing.interpolate(shared, Specialisation(), tuned, 0.5, None)
    for name, matrix in tuned.adapter.items():
        expected = matrix / 2 if "adapter_up" in name else matrix
        assert torch.allclose(from_nothing.adapter[name], expected, atol=1e-4)

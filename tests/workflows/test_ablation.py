import json
import shutil
from statistics import fmean, stdev

import pytest

from crac.corpus.formats.conllu import format_conllu
from crac.errors import CracError
from crac.resources import CONF
from crac.settings import load_yaml
from crac.training.engine.trainer import Trainer
from crac.training.recipe import load_recipe
from crac.training.run import read_scores
from crac.workflows.ablation import Plan
from tests import tiny
from tests.workflows.experiments import crac, forbid_computing, repeated, score, sheet

VARIANTS = ["separate", "joint", "joint-pre-training"]


def ablate(data, out, encoder, *seeds):
    choice = ["--variant", VARIANTS[-1], *repeated("--seed", *seeds)]
    settings = [*tiny.overrides(encoder), "joint.steps=40", "calibrate.fit=[]"]
    return crac("ablate", "--data", data, "--out", out, *choice, *settings)


@pytest.fixture(scope="module")
def ablation(tmp_path_factory, tiny_data, tiny_encoder):
    out = tmp_path_factory.mktemp("ablation")
    ablate(tiny_data, out, tiny_encoder, 0, 1)
    return out


def test_no_two_variants_are_the_same_experiment():
    plan = load_yaml(Plan, CONF / "ablation.yaml")
    runs = {
        (load_recipe("ablation", plan.common + v.set).model_dump_json(), v.start)
        for v in plan.variants.values()
    }
    assert len(runs) == len(plan.variants) == 14
    assert plan.in_order(["adapters-tuned"]) == ["separate", "adapters-only", "adapters-tuned"]
    with pytest.raises(CracError, match="no variant 'chars'"):
        plan.in_order(["chars"])


def test_each_seed_has_its_score(ablation):
    rows = sheet(ablation / "ablation.csv")
    assert [row["Variant"] for row in rows] == VARIANTS
    assert list(rows[0])[:6] == ["Variant", "de_potsdamcc", "en_gum", "Mean", "Gain", "Interval"]
    for row in rows:
        runs = [read_scores(ablation / f"seed-{n}" / row["Variant"]).values() for n in (0, 1)]
        seeds = [fmean(treebank["conll"] for treebank in run) for run in runs]
        assert [row["Seed 0"], row["Seed 1"]] == pytest.approx(seeds)
        assert (row["Mean"], row["SD"]) == pytest.approx((fmean(seeds), stdev(seeds)))
        assert row["MUC"] == pytest.approx(fmean(t["muc"]["f1"] for run in runs for t in run))
        assert fmean([row["MUC"], row["B3"], row["CEAF-e"]]) == pytest.approx(row["Mean"])
        assert row["Gain"] == pytest.approx(row["Mean"] - rows[0]["Mean"])
    joint = rows[1]
    assert joint["SD"] > 0 and joint["Gain low"] < joint["Gain"] < joint["Gain high"]
    assert 0 < joint["p"] <= joint["Holm p"] <= 1 and rows[0]["p"] is None


def test_the_tables_say_what_was_trained_on_what(ablation):
    _, joint, after = sheet(ablation / "ablation.csv")
    amounts = [joint[f"{a} {b}"] for a in ("Train", "Dev") for b in ("documents", "words")]
    assert amounts == [20, 2 * 560, 6, 2 * 190]
    assert (joint["Overrides"], after["Starts from"]) == ("stages=[joint,calibrate]", "joint")
    assert "joint.steps=40" in joint["Common overrides"]
    first = sheet(ablation / "intervals.csv")[0]
    assert list(first)[:5] == ["Variant", "Treebank", "CoNLL", "Low", "High"]
    assert first["Train documents"] == 10
    assert "| joint-pre-training |" in (ablation / "ablation.md").read_text()
    assert r"de\_potsdamcc & en\_gum" in (ablation / "ablation.tex").read_text()
    assert (ablation / "ablation.png").read_bytes().startswith(b"\x89PNG")
    assert (ablation / "ablation.pdf").read_bytes().startswith(b"%PDF")


def test_the_kept_predictions_give_the_tables_scores(ablation, tiny_data):
    separate, joint, _ = sheet(ablation / "ablation.csv")
    a, b = (ablation / "predictions/seed-1" / name for name in VARIANTS[:2])
    for key in (ablation / "key", tiny_data):
        mean = json.loads(crac("compare", key, a, b, "--json").stdout)["mean"]
        assert (mean["a"], mean["b"]) == pytest.approx((separate["Seed 1"], joint["Seed 1"]))
    page = crac("report", ablation / "key", b, "-o", "-").stdout
    assert f"CoNLL F1 <strong>{joint['Seed 1']:.2f}</strong>" in page
    row = sheet(ablation / "seeds.csv")[-1]
    assert score(ablation / row["Key"], ablation / row["Predictions"]) == row["CoNLL"]


def test_repeating_computes_nothing(ablation, tmp_path, tiny_data, tiny_encoder, monkeypatch):
    out = shutil.copytree(ablation, tmp_path / "out")
    (out / "ablation.csv").unlink()
    forbid_computing(monkeypatch)
    ablate(tiny_data, out, tiny_encoder, 1, 0, 1)
    assert (out / "ablation.csv").read_text() == (ablation / "ablation.csv").read_text()


def test_a_folder_without_predictions_gains_them_and_a_seed(
    ablation, tmp_path, tiny_data, tiny_encoder, monkeypatch
):
    """The first release left only the runs."""
    out, trained, run = tmp_path / "out", set(), Trainer.run
    shutil.copytree(ablation / "seed-0", out / "seed-0")
    monkeypatch.setattr(Trainer, "run", None)
    ablate(tiny_data, out, tiny_encoder, 0)
    assert sheet(out / "ablation.csv")[1]["SD"] is None
    assert "leave out the variation between seeds" in (out / "ablation.md").read_text()

    def watched(trainer):
        trained.update(path.name for path in out.glob("seed-*") if not is_finished(path))
        return run(trainer)

    def is_finished(seed):
        return all((seed / name / "model.json").is_file() for name in VARIANTS)

    monkeypatch.setattr(Trainer, "run", watched)
    ablate(tiny_data, out, tiny_encoder, 0, 1)
    assert trained == {"seed-1"}
    assert (out / "ablation.csv").read_text() == (ablation / "ablation.csv").read_text()


def test_little_data_without_splits_is_scored_on_a_held_out_document(tmp_path, tiny_encoder):
    data, out = tmp_path / "mine.conllu", tmp_path / "out"
    data.write_text(format_conllu(map(tiny.story, range(3))))
    recipe = tmp_path / "recipe.yaml"
    recipe.write_text("few_shot: {max_words: 1000}")
    options = ["--recipe", recipe, "--variant", "separate", *tiny.overrides(tiny_encoder)]
    crac("ablate", "--data", data, "--out", out, *options, "calibrate.fit=[]")
    (row,) = sheet(out / "ablation.csv")
    assert (row["Train documents"], row["Dev documents"], row["Mean low"]) == (2, 1, None)

"""`crac transfer` with little or no data of the target."""

import json
import logging
import re
import shutil
from statistics import fmean, stdev

import pytest

from crac.corpus.formats.conllu import format_conllu
from crac.model import storage
from crac.workflows.few_shot import FineTuning
from tests import tiny
from tests.workflows.experiments import crac, forbid_computing, repeated, score, sheet

TARGET = "no_bokmaalnarc"


def curve(data, out, model, *more):
    arguments = ["--data", data, "--out", out, "--model", model, "--no-matrix"]
    return crac("transfer", *arguments, "--method", "fine-tuned", *more, *tiny.quick_overrides())


def record(run):
    return json.loads((run / "run.json").read_bytes())


def test_every_way_to_serve_a_language_that_was_left_out(
    tmp_path, tiny_model, tiny_encoder, monkeypatch
):
    data = tiny.write_treebanks(tmp_path / "data", ["de_potsdamcc", "en_gum", TARGET])
    out = tmp_path / "out"
    arguments = ["--data", data, "--out", out, "--model", tiny_model, "--no-matrix"]
    arguments += ["--zero-shot", "no", "--documents", 2, *tiny.overrides(tiny_encoder)]
    first = crac("transfer", *arguments, "stages=[joint,adapt]")
    rows = sheet(out / "zero-shot.csv")
    assert list(rows[0])[:4] == ["Target", "Served by", "CoNLL", "95% interval"]
    assert [(row["Served by"], row["Train documents"]) for row in rows] == [
        ("trained with its language", 10),
        ("joint model", 0),
        ("nearest: de_potsdamcc", 0),
        ("averaged adapters", 0),
        ("fine-tuned, 2 documents", 2),
        ("new adapter, 2 documents", 2),
        ("averaged adapter, 2 documents", 2),
        ("fused adapter, 2 documents", 2),
    ]
    assert [row["Gain"] for row in rows] == pytest.approx(
        [row["CoNLL"] - rows[2]["CoNLL"] for row in rows]
    )
    assert "stages=" in rows[0]["Overrides"] and "stages=" not in rows[-1]["Overrides"]
    assert list(record(out / "without-no")["data"]) == ["de_potsdamcc", "en_gum"]
    fused = storage.Specialisation.read(out / TARGET / "seed-0/fused-2/treebanks" / TARGET)
    assert fused.layout.fused == 2
    history = json.loads((out / TARGET / "seed-0/fused-2/provenance.json").read_bytes())
    assert [training["name"] for training in history["trainings"]] == ["without-no", "fused-2"]

    forbid_computing(monkeypatch)
    assert crac("transfer", *arguments, "stages=[joint,adapt]").stdout == first.stdout


def test_the_learning_curve_gains_a_seed(tmp_path, tiny_model):
    data, out = tiny.write_treebanks(tmp_path / "data", ["xx_new"]), tmp_path / "out"
    sizes = repeated("--documents", 3, 0, 1)
    curve(data, out, tiny_model, *sizes)
    kept = [*out.glob("xx_new/seed-0/*/model.json"), *out.glob("xx_new/predictions/**/*.conllu")]
    written = {path: path.stat().st_mtime_ns for path in kept}
    curve(data, out, tiny_model, *sizes, "--seed", 0, "--seed", 1)
    assert len(kept) == 5 and written == {path: path.stat().st_mtime_ns for path in kept}

    points, runs = sheet(out / "curve.csv"), sheet(out / "seeds.csv")
    assert [(row["Method"], row["Documents"]) for row in points] == [
        ("fine-tuned", size) for size in (0, 1, 3)
    ]
    for row in points:
        seeds = [row["Seed 0"], row["Seed 1"]]
        assert (row["CoNLL"], row["SD"]) == pytest.approx((fmean(seeds), stdev(seeds)))
        assert row["Train documents"] == row["Documents"]
    for row in runs:
        assert score(out / row["Key"], out / row["Predictions"]) == pytest.approx(row["CoNLL"])
    assert [row["CoNLL"] for row in runs[-2:]] == pytest.approx(seeds)
    losses = (out / f"xx_new/seed-{n}/fine-tuned-3/losses/adapt-xx_new.jsonl" for n in (0, 1))
    first, second = (set(re.findall(r"story\d+", path.read_text())) for path in losses)
    assert len(first) == len(second) == 3 and first != second
    assert (out / "curve.pdf").is_file() and r"$\pm$" in (out / "curve.tex").read_text()


def test_data_without_splits_is_never_scored_on_what_was_trained_on(tmp_path, tiny_model, caplog):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/a.conllu").write_text(format_conllu(map(tiny.story, range(3))))
    out = tmp_path / "out"
    with caplog.at_level(logging.WARNING):
        curve(tmp_path / "mine", out, tiny_model, "--documents", 5, "--documents", 20)
    assert "mine has 2 documents to train on, not 20" in caplog.text
    _, row = sheet(out / "zero-shot.csv")
    assert (row["Served by"], row["Dev documents"]) == ("fine-tuned, 2 documents", 1)
    assert [row["95% interval"], row["Low"], row["p"]] == [None] * 3

    def stories(path):
        return {line for line in path.read_text().splitlines() if line.startswith("# newdoc")}

    train = stories(out / "mine/data/mine-corefud-train.conllu")
    assert len(train | stories(out / "mine/key/mine-corefud-dev.conllu")) == 3


def test_a_known_target_does_not_start_from_its_own_adapter(tmp_path, tiny_model, tiny_data):
    """Beside it lies a run of the first release, which trained in another way."""
    out = tmp_path / "out"
    shutil.copytree(tiny_model, out / "en_gum/new-1")
    curve(tiny_data, out, tiny_model, "--target", "en_gum", "--documents", 1, "--method", "fused")
    assert list(storage.treebank_folders(out / "en_gum/others")) == ["de_potsdamcc"]
    base = record(out / "en_gum/seed-0/fine-tuned-1")["base"]
    assert base == storage.fingerprint(out / "en_gum/others")
    labels = [row["Served by"] for row in sheet(out / "zero-shot.csv")]
    assert labels[-1] == "fine-tuned, 1 document (joint stage saw the target)"


def test_fine_tuning_takes_the_overrides_that_apply_and_chooses_nothing_on_dev():
    overrides = ["stages=[joint]", "joint.add_zero_head=true", "data.exclude=[de]", "seed=9"]
    recipe = FineTuning("finetune", [*overrides, "adapt={epochs: 7, evaluations: 2}"]).recipe(3, 5)
    assert not {"joint", "calibrate"} & {*recipe.stages} and not recipe.joint.add_zero_head
    assert (recipe.adapt.epochs, recipe.adapt.evaluations, recipe.tune.evaluations) == (7, 0, 0)
    data = recipe.data
    assert (recipe.seed, data.sample, data.train_documents, data.exclude) == (3, 3, 5, ())

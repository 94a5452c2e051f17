import json

import pytest
from typer.testing import CliRunner

from crac.cli.main import app
from crac.errors import CracError
from crac.model.model import Model
from crac.model.sharing.history import provenance_of
from crac.training import pipeline
from crac.training.recipe import load_recipe
from crac.training.series import load_series, train_series
from tests import tiny
from tests.training.test_distillation import write_raw_text
from tests.training.test_survival import launch_two_processes

TWO_RUNS = """\
version: 1
runs:
  - {recipe: cpu, set: {stages: [joint], seed: 3}}
  - {recipe: second.yaml}
"""


@pytest.fixture
def two_runs(tmp_path):
    (tmp_path / "second.yaml").write_text("stages: [adapt]\n")
    (tmp_path / "series.yaml").write_text(TWO_RUNS)
    return tmp_path / "series.yaml"


@pytest.mark.parametrize("name", ["default-model", "fast-model", "large-model"])
def test_one_recipe_makes_each_bundled_model(name, tmp_path, tiny_encoder, tiny_zero_model):
    data = tiny.write_treebanks(tmp_path / "data", ["en_gum", "es_ancora"], 3)
    settings = [*tiny.overrides(tiny_encoder), "joint={steps: 2, passages: 0}"]
    if name != "large-model":
        raw = write_raw_text(tmp_path / "raw", ["de"], count=2)
        settings += [f"distillation={{teacher: {tiny_zero_model}, raw_text: {raw}}}"]
    series = load_series(name, [*settings, "pruning.examples=8"])
    train_series(series, data, tmp_path / "run")
    config = Model(tmp_path / "run").config
    assert config.heads.zeros and config.heads.modifier_features and config.thresholds.link == -0.5
    assert bool(config.encoder.kept) == (name != "large-model")
    assert (tmp_path / "run/treebanks/en_gum").is_dir() == (name == "default-model")
    assert len(provenance_of(tmp_path / "run").trainings) == len(series) > 2


def test_an_ordinary_recipe_is_a_series_of_one():
    assert load_series("cpu", ["seed=2"]) == [load_recipe("cpu", ["seed=2"])]


def test_overrides_outrank_the_settings_of_a_run(two_runs):
    assert [recipe.seed for recipe in load_series(two_runs)] == [3, 0]
    assert [recipe.seed for recipe in load_series(two_runs, ["seed=5"])] == [5, 5]


def test_the_raw_text_goes_to_the_runs_with_a_teacher_or_else_to_all(two_runs):
    def texts(name):
        return [own.distillation.raw_text for own in load_series(name, ["distillation.raw_text=a"])]

    assert texts("default-model") == [None, None, None, "a", "a"]
    assert texts(two_runs) == ["a", "a"]


def test_a_stopped_series_goes_on_after_its_finished_runs(
    tmp_path, two_runs, tiny_encoder, tiny_data, monkeypatch
):
    out = tmp_path / "run"
    command = ["train", str(two_runs), "--data", str(tiny_data), "--out", str(out)]
    command += tiny.overrides(tiny_encoder)
    with monkeypatch.context() as patch:
        patch.setattr(pipeline, "train_treebank", None)
        assert CliRunner().invoke(app, command).exit_code
    monkeypatch.setattr(pipeline, "train_joint", None)
    assert CliRunner().invoke(app, command).exit_code == 0
    assert (out / "treebanks/en_gum").is_dir()
    weights = [(own / "encoder.safetensors").read_bytes() for own in (out, out / "earlier/1")]
    assert weights[0] == weights[1]
    assert json.loads((out / "earlier/1/run.json").read_text())["recipe"]["seed"] == 3


def test_two_processes_train_a_series(tmp_path, two_runs, tiny_encoder, tiny_data):
    out = tmp_path / "run"
    command = ["train", two_runs, "--data", tiny_data, "--out", out, "--treebank", "en_gum"]
    launch_two_processes(*command, *tiny.overrides(tiny_encoder))
    assert (out / "treebanks/en_gum").is_dir() and len(provenance_of(out).trainings) == 2
    for folder in (out / "earlier/1", out):
        assert json.loads((folder / "run.json").read_text())["processes"] == 2


def test_what_would_stop_the_last_run_is_refused_before_the_first(tmp_path, two_runs, tiny_data):
    with pytest.raises(CracError, match="has nothing to label"):
        train_series(load_series("default-model"), tiny_data, tmp_path / "run")
    with pytest.raises(CracError, match="holds files that are not of this series"):
        train_series(load_series(two_runs), tiny_data, tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {"series.yaml", "second.yaml"}


@pytest.mark.parametrize(
    ("runs", "message"),
    [
        ("[]", "series.yaml: runs: "),
        ("[{recipe: cpu}, {recipe: cpu, set: {sed: 1}}]", "run 2: unknown key 'sed'"),
        ("[{recipe: cpu, seed: 1}]", "unknown key 'seed'"),
        ("[{recipe: series.yaml}]", "is a series of runs"),
        ("[{recipe: smok}]", "did you mean 'smoke'"),
        ("[{recipe: cpu}, {recipe: cpu, set: {model: {}}}]", "run 2: model: .* keeps its own"),
    ],
)
def test_a_faulty_series_is_refused(tmp_path, runs, message):
    (tmp_path / "series.yaml").write_text(f"version: 1\nruns: {runs}\n")
    with pytest.raises(CracError, match=message):
        load_series(tmp_path / "series.yaml")

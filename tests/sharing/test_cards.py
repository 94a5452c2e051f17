"""Provenance through chains of runs, the cards made from it, and `crac info`."""

import json
import shutil
import subprocess
import sys

import pytest
from huggingface_hub import ModelCard
from markdown_it import MarkdownIt

import crac
from crac.corpus.formats.jsonl import format_jsonl
from crac.errors import InputError
from crac.model import storage
from crac.model.sharing.card import describe_run
from crac.model.sharing.provenance import Provenance, shared_fingerprint
from crac.training.pipeline import train
from crac.training.recipe import load_recipe
from crac.training.run import read_scores
from tests import tiny
from tests.sharing.samples import STORED, contents, info, run, stored_model


@pytest.fixture(scope="module")
def first(tmp_path_factory, tiny_encoder):
    """A run on files with the names of a CC BY and of a CC BY-SA corpus."""
    folder = tmp_path_factory.mktemp("private")
    data = tiny.write_treebanks(folder / "data", ["hu_korkor", "no_bokmaalnarc"], n_train=3)
    train(tiny.recipe(tiny_encoder, "stages=[joint,calibrate]"), data, folder / "first")
    return folder / "first"


def fine_tune(base, out, name, *overrides):
    data = out.with_name(f"{name}-data")
    data.mkdir(exist_ok=True)
    (data / "train.jsonl").write_text(format_jsonl(map(tiny.story, range(2))))
    (data / "dev.jsonl").write_text(format_jsonl([tiny.story(50)]))
    recipe = load_recipe("finetune", [*tiny.quick_overrides(), *overrides])
    train(recipe, data, out, base=base, treebanks=[name])
    return out


def test_a_run_has_a_card_that_the_hub_reads(first):
    card = ModelCard.load(first / "README.md")
    assert (card.data.license, card.data.language) == ("cc-by-sa-4.0", ["hu", "no"])
    assert card.data.pipeline_tag == "token-classification"
    assert card.data.base_model is None  # its encoder is a local folder
    results = {result.dataset_name: result.metric_value for result in card.data.eval_results}
    expected = {name: entry["conll"] for name, entry in read_scores(first).items()}
    assert results == pytest.approx(expected, abs=0.01) and len(results) == 2
    assert "| hu_korkor | KorKor | Vadász | CC BY 4.0 | 3 | 150 |" in card.text
    assert "The terms of these are unknown and may restrict it further: the encoder" in card.text


def test_no_local_path_is_passed_on(first, tmp_path_factory, tmp_path):
    second = fine_tune(first, tmp_path / "second", "nl_news")
    run("adapter", "export", second, "--treebank", "nl_news", "-o", tmp_path / "adapter")
    texts = [(second / name).read_bytes() for name in ("README.md", "provenance.json")]
    for text in [*texts, *contents(tmp_path / "adapter").values()]:
        assert str(tmp_path_factory.getbasetemp()).encode() not in text and b"private" not in text


def test_credits_and_scores_survive_the_hub_and_two_more_runs(first, hub, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    commit = hub.upload("ada/coref", first)
    second = fine_tune("ada/coref", tmp_path / "second", "nl_news")
    third = fine_tune(second, tmp_path / "third", "hu_korkor")
    card, found = ModelCard.load(third / "README.md"), info(third)
    assert (card.data.license, card.data.base_model) == ("cc-by-sa-4.0", "ada/coref")
    assert [t["start"] and t["start"]["name"] for t in found["trainings"]] == [
        None,
        f"ada/coref@{commit}",
        "second",
    ]
    # The last run's own texts have only borrowed the name of a known corpus.
    assert [(corpus["name"], corpus["authors"]) for corpus in found["data"]] == [
        ("hu_korkor", "Vadász"),
        ("hu_korkor", None),
        ("nl_news", None),
        ("no_bokmaalnarc", "Mæhlum, Haug et al."),
    ]
    assert {"the corpus nl_news", "the corpus hu_korkor"} < set(found["unknown_terms"])
    assert found["fingerprint"] == info(first)["fingerprint"]
    assert found["scores"]["no_bokmaalnarc"] == info(first)["scores"]["no_bokmaalnarc"]
    assert found["scores"]["nl_news"] == info(second)["scores"]["nl_news"]
    assert found["scores"]["hu_korkor"]["conll"] == round(
        read_scores(third)["hu_korkor"]["conll"], 2
    )


def test_a_joint_stage_keeps_the_credits_and_drops_the_scores(first, tiny_encoder, tmp_path):
    data = tiny.write_treebanks(tmp_path / "data", ["en_parcorfull"], n_train=2)
    train(tiny.recipe(tiny_encoder, "stages=[joint]"), data, tmp_path / "more", base=first)
    for folder in (tmp_path / "more", tmp_path / "more/stages/joint"):
        found = info(folder)
        assert (found["licence"], found["scores"], len(found["data"])) == ("cc-by-nc-sa-4.0", {}, 3)
        assert found["base"] == "more" and found["fingerprint"] != info(first)["fingerprint"]


def test_a_base_without_a_record_is_unknown(first, tmp_path):
    storage.link_model(first, {}, tmp_path / "bare")
    assert (info(tmp_path / "bare")["licence"], info(tmp_path / "bare")["data"]) == ("unknown", [])
    card = ModelCard.load(fine_tune(tmp_path / "bare", tmp_path / "run", "nl_news") / "README.md")
    assert card.data.license == "unknown"
    assert "The training data of the model bare is unknown" in card.text


def test_the_record_of_other_weights_is_ignored(first, tmp_path):
    old = stored_model(tmp_path / "old")
    shutil.copy(first / "provenance.json", old)
    assert [corpus["name"] for corpus in info(old)["data"]] == ["de_potsdamcc", "en_gum"]


def test_a_repeated_command_adds_a_missing_card_and_keeps_an_edited_one(tmp_path, tiny_encoder):
    old = stored_model(tmp_path / "old")
    recipe = (old / "recipe.yaml").read_text().replace("$SAMPLES", str(STORED / "version-1"))
    (old / "recipe.yaml").write_text(recipe)
    train(load_recipe(old / "recipe.yaml"), STORED / "version-1/data", old)
    assert ModelCard.load(old / "README.md").data.license == "cc-by-nc-sa-4.0"
    (old / "README.md").write_text("mine")
    train(load_recipe(old / "recipe.yaml"), STORED / "version-1/data", old)
    assert (old / "README.md").read_text() == "mine"


@pytest.mark.parametrize(
    "name", ["no", "a: b #c", "x\n---\nlicense: mit", "<img src=x> [a](b) *c* `d` |", "caf\udce9"]
)
def test_a_name_stays_text(tmp_path, name):
    folder = stored_model(tmp_path / name)
    describe_run(folder, None, {})
    card = ModelCard.load(folder / "README.md")
    shown = name.replace("\n", " ").replace("\udce9", "%E9")
    assert (card.data.model_name, card.data.license) == (shown, "unknown")
    tokens = MarkdownIt().enable("table").parse(card.text)
    assert [(part.type, part.content) for part in tokens[1].children] == [("text", shown)]
    assert sum(part.content == shown for t in tokens for part in t.children or ()) == 2
    assert not any(
        part.type.startswith("html") for t in tokens for part in [t, *(t.children or ())]
    )


def test_passages_and_the_scores_before_a_run_are_recorded(tmp_path):
    folder = stored_model(tmp_path / "run")
    record, scores = json.loads((folder / "run.json").read_text()), read_scores(folder)
    record["recipe"]["joint"]["passages"], record["recipe"]["data"]["exclude"] = 0.3, ["tr"]
    scores["de_potsdamcc"] |= {
        "before": scores["en_gum"]["documents"],
        "estimate": "cross-validation",
    }
    (folder / "run.json").write_text(json.dumps(record))
    (folder / "scores.json").write_text(json.dumps(scores))
    found = info(folder)
    assert found["data"][-1]["authors"] == "model-written and model-labelled"
    assert "pl" in found["languages"] and "tr" not in found["languages"]
    assert "the corpus passages" not in found["unknown_terms"]
    score = found["scores"]["de_potsdamcc"]
    assert (score["before"], score["conll"], score["low"]) == (79.97, 100, None)
    assert "cross-validation" in run("info", folder).stdout


@pytest.mark.parametrize(
    ("version", "treebanks"), [(1, ["de_potsdamcc", "en_gum"]), (2, ["es_ancora"])]
)
def test_info_on_the_runs_of_earlier_releases(version, treebanks):
    folder = STORED / f"version-{version}/model"
    found, text = info(folder), run("info", folder).stdout
    assert [*found["treebanks"]] == [corpus["name"] for corpus in found["data"]] == treebanks
    assert found["languages"] == [name[:2] for name in treebanks]
    assert found["licence"] == "unknown"  # their files only have the names of known corpora
    for name, entry in read_scores(folder).items():
        assert f"{entry['conll']:.2f}" in text and found["scores"][name]["match"] == "head"


def test_an_earlier_fine_tuning_of_a_bundled_model_is_recognised_by_its_weights(
    first, tmp_path, monkeypatch
):
    folder = fine_tune(first, tmp_path / "run", "nl_news")
    (folder / "provenance.json").unlink()
    assert info(folder)["licence"] == "unknown"
    assert "the model that run started from" in info(folder)["unknown_terms"]
    monkeypatch.setattr(storage, "BUNDLED_MODEL", first)
    assert info(folder)["licence"] == "cc-by-sa-4.0"


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("provenance.json", '{"format": 2}', "has format 2"),
        ("provenance.json", '{"format": 1, "name"', "cannot be read"),
        ("run.json", "[]", "run.json: "),
        ("scores.json", '{"en_gum": {}}', "scores.json: cannot be read"),
    ],
)
def test_a_damaged_record_is_named(tmp_path, file, content, message):
    (stored_model(tmp_path / "run") / file).write_text(content)
    with pytest.raises(InputError, match=message):
        info(tmp_path / "run")


def test_an_unfinished_run_is_no_model():
    with pytest.raises(InputError, match="has not finished"):
        info(STORED / "version-1/stopped-in-tune")


def test_the_bundled_model_has_the_record_of_its_own_weights():
    """After new weights, adapters/README.md says how to make it again."""
    folder, found = storage.BUNDLED_MODEL, info()
    stored = storage.read_json(folder / "provenance.json", Provenance)
    assert stored.fingerprint == shared_fingerprint(folder)
    assert found == info("default") and found["licence"] == "cc-by-nc-sa-4.0"
    assert {*found["treebanks"]} <= {corpus["name"] for corpus in found["data"]}
    assert all(corpus["authors"] and corpus["documents"] for corpus in found["data"])
    assert found["scores"]["de_potsdamcc"]["conll"] > 60 and "no" in found["languages"]


def test_a_card_on_the_bundled_weights_names_the_encoder_on_the_hub(tmp_path):
    run("adapter", "export", "--treebank", "no_bokmaalnarc", "-o", tmp_path / "adapter")
    data = ModelCard.load(tmp_path / "adapter/README.md").data
    assert (data.base_model, data.license) == ("FacebookAI/xlm-roberta-base", "cc-by-nc-sa-4.0")
    assert data.language == ["no"] and [r.dataset_name for r in data.eval_results] == [
        "no_bokmaalnarc"
    ]
    assert sum(map(len, contents(tmp_path / "adapter").values())) < 5e6


def test_info_and_the_version_load_no_torch():
    program = """
import sys
from crac.cli.main import app
for arguments in (["--version"], ["info"]):
    app(arguments, standalone_mode=False)
print(sorted({"torch", "transformers"} & {*sys.modules}))
"""
    lines = subprocess.check_output([sys.executable, "-c", program], text=True).splitlines()
    assert (lines[0], lines[-1]) == (f"crac {crac.__version__}", "[]")
    assert "Licence: CC BY-NC-SA 4.0" in lines

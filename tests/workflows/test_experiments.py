import numpy as np
import pytest

from crac.corpus.catalog import load_groups, official_treebanks
from crac.model import storage
from crac.training.engine import trainer
from crac.training.run import read_scores
from crac.workflows.grouping import propose_groups
from crac.workflows.transfer import transfer
from tests import tiny


def test_transfer(tmp_path, tiny_model, tiny_encoder, monkeypatch):
    data = tiny.write_treebanks(tmp_path / "data", ["de_potsdamcc", "en_gum", "no_bokmaalnarc"])
    recipe, out = tiny.recipe(tiny_encoder, "stages=[joint,adapt]"), tmp_path / "out"
    matrix, scarce = transfer(recipe, data, out, model=tiny_model, zero_shot=["no"], documents=2)
    assert [row[0] for row in matrix.rows] == ["de_potsdamcc", "en_gum", "joint"]
    assert matrix.rows[1][2] == pytest.approx(read_scores(tiny_model)["en_gum"]["conll"])
    assert [row[1] for row in scarce.rows] == [
        "trained with its language",
        "joint model",
        "nearest: de_potsdamcc",
        "new adapter, 2 documents",
        "averaged adapters",
        "averaged adapter, 2 documents",
        "fused adapter, 2 documents",
    ]
    left = storage.read_description(out / "without-no").vocabulary.treebanks
    assert left == ("de_potsdamcc", "en_gum")
    assert "no_bokmaalnarc" not in (out / "without-no/run.json").read_text().split('"groups"')[1]
    before, after = (
        storage.Specialisation.read(out / f"no_bokmaalnarc/{run}/treebanks/no_bokmaalnarc").adapter
        for run in ("fused", "fused-2")
    )
    assert all(after[key].equal(weight) for key, weight in before.items()) and len(after) > len(
        before
    )
    assert load_groups(out / "groups.yaml").members("en_gum").keys() >= {"de_potsdamcc"}

    monkeypatch.setattr("crac.workflows.transfer_evaluator.evaluate", None)
    monkeypatch.setattr(trainer.Trainer, "run", None)
    again = transfer(recipe, data, out, model=tiny_model, zero_shot=["no"], documents=2)
    assert again == [matrix, scarce]


def test_groups_follow_the_blocks_of_the_matrix_and_cover_all_treebanks():
    names = ["de_potsdamcc", "es_ancora", "en_gum", "fr_democrat"]
    scores = np.array([[70, 30, 63, 20], [35, 60, 30, 45], [56, 25, 70, 25], [30, 54, 35, 50]])
    groups = propose_groups(scores.astype(float), names, load_groups())
    assert groups.members("de_potsdamcc")["en_gum"] == 0.8
    assert set(groups.members("es_ancora")) == {
        "es_ancora",
        "ca_ancora",
        "fr_democrat",
        "fr_ancor",
        "fr_litbankfr",
        "grc_proiel",
    }
    assert {name for group in groups.groups.values() for name in group} >= set(official_treebanks())

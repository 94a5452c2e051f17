import shutil

from benchmarks.bundle import bundle
from crac.model.inventory import check_all
from crac.model.sharing.history import provenance_of
from crac.training.pipeline import train
from crac.training.recipe import load_recipe
from tests import tiny
from tests.training.test_distillation import student_recipe, write_raw_text


def test_a_bundled_student_credits_its_teacher_and_spares_models_that_share_the_old_files(
    tmp_path, tiny_encoder, tiny_data, tiny_model
):
    raw, run = write_raw_text(tmp_path / "raw", ["de"], count=2), tmp_path / "run"
    recipe = student_recipe(tiny_encoder, tiny_model, raw, "joint.steps=1")
    train(recipe, tiny_data, run, treebanks=["en_gum"])
    folder = shutil.copytree(tiny_model, tmp_path / "bundled")
    fine_tuning = load_recipe("cpu", [*tiny.quick_overrides(), "stages=[adapt]"])
    train(fine_tuning, tiny_data, tmp_path / "tuned", base=folder, treebanks=["en_gum"])
    for source in (tmp_path / "tuned", run):
        bundle(source, folder, "crac-small")
        check_all(folder)
        assert not list(folder.glob("*.partial"))
    check_all(tmp_path / "tuned")
    provenance = provenance_of(folder)
    assert (provenance.name, provenance.base.name) == ("crac-small", "crac-small")
    assert {corpus.name for corpus in provenance.corpora} == {"en_gum", "de_potsdamcc", "raw text"}
    assert not (folder / "treebanks").exists()

import shutil

from benchmarks.bundle import bundle
from crac.model.inventory import check_all
from crac.model.sharing.history import provenance_of
from crac.training.pipeline import train
from tests.training.test_distillation import student_recipe, write_raw_text


def test_a_bundled_student_credits_its_teacher_and_keeps_no_earlier_adapter(
    tmp_path, tiny_encoder, tiny_data, tiny_model
):
    raw, run = write_raw_text(tmp_path / "raw", ["de"], count=2), tmp_path / "run"
    recipe = student_recipe(tiny_encoder, tiny_model, raw, "joint.steps=1")
    train(recipe, tiny_data, run, treebanks=["en_gum"])
    folder = shutil.copytree(tiny_model, tmp_path / "bundled")
    assert (folder / "treebanks").is_dir()
    bundle(run, folder, "crac-small")
    check_all(folder)
    provenance = provenance_of(folder)
    assert (provenance.name, provenance.base.name) == ("crac-small", "crac-small")
    assert {corpus.name for corpus in provenance.corpora} == {"en_gum", "de_potsdamcc", "raw text"}
    assert not (folder / "treebanks").exists()

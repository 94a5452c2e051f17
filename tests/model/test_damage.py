"""A model is whole, or is refused in one line that names the file."""

import re
import shutil
from unittest.mock import Mock

import pytest
import torch
from safetensors.torch import load_file, save_file

from crac.errors import CracError
from crac.inference.member import EnsembleMember
from crac.inference.predictor import Predictor
from crac.model import storage
from crac.model.encoder.loading import load_generative
from crac.model.encoder.pretrained import Pretrained
from crac.model.inventory import check_all, has_fingerprint
from crac.model.model import CpuModel, Model
from crac.model.relisting import relist
from crac.training.pipeline import train
from crac.training.recipe import load_recipe
from tests import tiny
from tests.sharing.samples import STORED, contents, edit_json, info, run, stored_model

OWN = "treebanks/en_gum"
PATHS = pytest.mark.parametrize(
    "open_model", [lambda f: CpuModel.open(f, torch.float32) or Model(f), Model], ids=["cpu", "any"]
)


@pytest.fixture
def older(tmp_path):
    """Of format 1, on an encoder of its own that may be damaged."""
    folder = stored_model(tmp_path / "model")
    name = str(shutil.copytree(STORED / "version-1/encoder", tmp_path / "encoder"))
    edit_json(folder / "model.json", lambda values: values["config"]["encoder"].update(name=name))
    return folder


@pytest.fixture
def listed(older):
    relist(older)
    return older


def add_generator(folder):
    path = shutil.copytree(STORED / "version-1/generator", folder / "generator") / "generator.json"
    edit_json(path, lambda values: values["config"].update(name=str(STORED / "version-1/t5")))


def predict(folder):
    predictor = Predictor.load(folder, device="cpu", precision="fp32")
    return list(predictor.predict([tiny.story(0)], predictor.route("en_gum")))


def serve(open_model, folder):
    member = EnsembleMember(open_model(folder))
    member.switch("en_gum", member.specialisation("en_gum"))


def refused(path, cause=""):
    return pytest.raises(CracError, match=rf"^{re.escape(str(path))}(:\d+)?: [^\n]*{cause}[^\n]*$")


def zero(path):
    content = path.read_bytes()
    header = 8 + int.from_bytes(content[:8], "little") if path.suffix == ".safetensors" else 0
    path.write_bytes(content[: (header + len(content)) // 2].ljust(len(content), b"\0"))


def truncate(path):
    path.write_bytes(path.read_bytes()[:-20])


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[-10] ^= 1
    path.write_bytes(content)


def remove(path):
    path.unlink()


def edit_tensors(path, change):
    tensors = {key: tensor.clone() for key, tensor in load_file(path).items()}
    change(tensors)
    save_file({key: tensor.contiguous() for key, tensor in tensors.items()}, path)


@pytest.mark.parametrize("damage", [zero, truncate, flip_a_bit, remove])
def test_any_damaged_file_is_named(older, damage):
    add_generator(older)
    relist(older)
    files = storage.read_description(older).files
    assert len(files) == 10
    for name in files:
        whole = (older / name).read_bytes()
        damage(older / name)
        with refused(older / name):
            info(older)
        if "de_potsdamcc" not in name:
            with refused(older / name):
                predict(older)
        (older / name).write_bytes(whole)


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("heads.safetensors", "encoder.safetensors"),
        ("treebanks/de_potsdamcc/adapter.safetensors", f"{OWN}/adapter.safetensors"),
    ],
)
def test_a_swapped_file_is_named(listed, source, target):
    shutil.copy(listed / source, listed / target)
    with refused(listed / target, "saved"):
        predict(listed)


@pytest.mark.parametrize("part", [OWN, "treebanks", "generator"])
def test_a_lost_folder_is_refused_at_opening_until_it_is_relisted(older, part):
    add_generator(older)
    relist(older)
    shutil.rmtree(older / part)
    with pytest.raises(CracError, match=f"/{part}/.*: is missing; .* crac info --relist "):
        Predictor.load(older)
    run("info", "--relist", older)
    assert predict(older)[0].entities


def test_a_folder_that_was_copied_in_is_refused_until_it_is_relisted(listed):
    shutil.copytree(listed / OWN, listed / "treebanks/xx_mine")
    with refused(listed / "treebanks/xx_mine", "is not listed"):
        Predictor.load(listed)
    run("info", "--relist", listed)
    assert info(listed)["treebanks"]["xx_mine"]["weights"] == ["adapter", "heads"]


def test_notes_and_changed_line_ends_are_no_damage(listed):
    expected = predict(listed)
    (listed / OWN / "notes.txt").touch()
    for path in [*listed.rglob("*.json"), *listed.with_name("encoder").glob("*.json")]:
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert predict(listed) == expected


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda values: values.update(format=99), "has format 99"),
        (lambda values: values.pop("files"), "files: must list"),
        (lambda values: values["files"].update({"../x": {"size": 1, "sha256": ""}}), "pattern"),
    ],
)
def test_a_wrong_description_is_named(listed, change, cause):
    edit_json(listed / "model.json", change)
    with refused(listed / "model.json", cause):
        predict(listed)


def test_a_description_that_is_cut_or_lost(listed):
    truncate(listed / "model.json")
    with refused(listed / "model.json", "cannot be read"):
        predict(listed)
    remove(listed / "model.json")
    with refused(listed, "run has not finished"):
        predict(listed)


def test_damage_is_not_passed_on_with_a_new_checksum(listed, tmp_path):
    flip_a_bit(listed / OWN / "heads.safetensors")
    with refused(listed / OWN / "heads.safetensors", "checksum"):
        storage.link_model(listed, storage.treebank_folders(listed), tmp_path / "copy")
    shutil.copy(listed / "heads.safetensors", listed / "encoder.safetensors")
    with refused(listed / "encoder.safetensors"):
        run("adapter", "export", listed, "--treebank=de_potsdamcc", "-o", tmp_path / "adapter")
    before = contents(listed)
    with refused(listed / "encoder.safetensors", "do not fit"):
        relist(listed)
    assert contents(listed) == before


def first(tensors, end=""):
    return next(key for key in sorted(tensors) if key.endswith(end))


def one_row(end):
    """It would be broadcast to the right shape."""
    return lambda tensors: tensors.update({(key := first(tensors, end)): tensors[key][:1]})


@PATHS
@pytest.mark.parametrize(
    ("file", "change"),
    [
        ("encoder.safetensors", lambda t: t.pop(first(t, ":up"))),
        ("encoder.safetensors", one_row(":up")),
        ("encoder.safetensors", lambda t: t.update({"embeddings.LayerNorm.bias": torch.ones(1)})),
        ("heads.safetensors", lambda t: t.pop(first(t))),
        ("heads.safetensors", one_row("spread")),
        (f"{OWN}/heads.safetensors", lambda t: t.update(unknown=torch.ones(1))),
        (f"{OWN}/heads.safetensors", one_row("bias")),
        (f"{OWN}/adapter.safetensors", lambda t: t.pop(first(t))),
        (f"{OWN}/adapter.safetensors", lambda t: t.update(unknown=torch.ones(1))),
        (f"{OWN}/adapter.safetensors", one_row("up.weight")),
    ],
)
def test_keys_and_shapes_are_checked_in_an_older_folder(older, open_model, file, change):
    edit_tensors(older / file, change)
    with refused(older / file, "do not fit"):
        serve(open_model, older)


@PATHS
def test_heads_in_place_of_the_encoder_in_an_older_folder(older, open_model):
    shutil.copy(older / "heads.safetensors", older / "encoder.safetensors")
    with refused(older / "encoder.safetensors", "has no place"):
        open_model(older)


@pytest.mark.parametrize(
    "file", ["encoder.safetensors", "heads.safetensors", f"{OWN}/adapter.safetensors"]
)
@pytest.mark.parametrize(
    ("damage", "cause"), [(zero, "zeros"), (truncate, "cannot read"), (remove, "cannot be read")]
)
def test_a_broken_file_in_an_older_folder(older, file, damage, cause):
    damage(older / file)
    with refused(older / file, cause):
        predict(older)


def test_an_older_folder_does_not_claim_a_treebank_that_it_lost(older, caplog):
    assert Predictor.load(older).route("en_gum").describe() == "the model of en_gum"
    assert not caplog.messages
    shutil.rmtree(older / OWN)
    assert Predictor.load(older).route("en_gum").describe() == "the joint model as en_gum"
    assert f"lacks {OWN}, which" in caplog.text


def lose_a_weight(path):
    edit_tensors(path, lambda tensors: tensors.pop(first(tensors, "1.output.dense.weight")))


def add_subwords(path):
    edit_json(path, lambda t: t["model"]["vocab"].update({f"w{n}": n for n in range(900, 999)}))


def setting(**values):
    return lambda path: edit_json(path, lambda layout: layout.update(values))


@PATHS
@pytest.mark.parametrize(
    ("file", "damage", "cause"),
    [
        ("model.safetensors", lose_a_weight, "lacks encoder.layer.1.output.dense.weight"),
        ("model.safetensors", zero, "all zeros"),
        ("model.safetensors", truncate, "cannot read the weights"),
        ("tokenizer.json", truncate, "cannot read the tokenizer"),
        ("tokenizer.json", lambda path: path.write_text("{}"), "cannot read the tokenizer"),
        ("tokenizer.json", add_subwords, "subwords"),
        ("config.json", zero, "cannot be read"),
        ("config.json", lambda path: path.write_text("[]"), "no JSON object"),
        ("config.json", lambda path: path.write_text("{}"), "has no model_type"),
        ("config.json", setting(model_type="bart2"), "cannot be read"),
    ],
)
def test_a_damaged_pretrained_file_is_named(older, open_model, file, damage, cause):
    damage(path := older.with_name("encoder") / file)
    with refused(path, cause):
        open_model(older)


@PATHS
@pytest.mark.parametrize(
    "values", [{"vocab_size": 300}, {"num_attention_heads": 5}, {"hidden_size": "wide"}]
)
def test_a_config_that_does_not_fit_its_weights(older, open_model, values):
    setting(**values)(older.with_name("encoder") / "config.json")
    with pytest.raises(CracError, match=r"^\S+/encoder\S*: [^\n]*config\.json[^\n]*$"):
        open_model(older)


def test_a_generator_with_missing_weights(tmp_path):
    path = shutil.copytree(STORED / "version-1/t5", tmp_path / "t5") / "model.safetensors"
    edit_tensors(path, lambda tensors: tensors.pop("decoder.final_layer_norm.weight"))
    with refused(path, "lacks decoder.final_layer_norm.weight"):
        load_generative(Pretrained.generator(str(path.parent)))


@PATHS
@pytest.mark.parametrize(
    ("file", "change"),
    [
        ("tokenizer.json", lambda p: p.write_text(p.read_text().replace('"sees"', '"saw"'))),
        ("config.json", setting(num_attention_heads=4)),
        (
            "model.safetensors",
            lambda p: edit_tensors(p, lambda t: t["encoder.layer.2.output.dense.weight"].mul_(2)),
        ),
    ],
)
def test_an_encoder_that_has_changed_since_training(listed, open_model, file, change):
    change(path := listed.with_name("encoder") / file)
    with refused(path, "not the file that the model was trained with"):
        open_model(listed)


def test_other_pretrained_weights_under_an_older_folder(older):
    setting(encoder_fingerprint="0")(older / "model.json")
    with refused(older, "other weights"):
        predict(older)


def test_relisting_changes_only_model_json_and_keeps_recorded_fingerprints(older, tmp_path):
    before, recorded = contents(older), storage.fingerprint(older)
    relist(older)
    once = contents(older)
    assert [str(name) for name in once if once[name] != before[name]] == ["model.json"]
    relist(older)
    storage.link_model(older, storage.treebank_folders(older), tmp_path / "copy")
    assert contents(older) == once and storage.fingerprint(older) != recorded
    assert has_fingerprint(older, recorded) and has_fingerprint(tmp_path / "copy", recorded)
    shutil.rmtree(older / OWN)
    relist(older)
    assert not has_fingerprint(older, recorded)


def test_a_run_resumes_after_its_base_was_relisted(older, tiny_data, tmp_path, monkeypatch):
    recipe, out = load_recipe("finetune", tiny.quick_overrides()), tmp_path / "run"
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(
            "crac.training.pipeline.calibrate_treebank", Mock(side_effect=KeyboardInterrupt)
        )
        train(recipe, tiny_data, out, base=older, treebanks=["en_gum"])
    with pytest.raises(CracError, match="differs in base"):
        other = shutil.copytree(older, tmp_path / "other")
        shutil.rmtree(other / "treebanks/de_potsdamcc")
        train(recipe, tiny_data, out, base=other, treebanks=["en_gum"])
    relist(older)
    train(recipe, tiny_data, out, base=older, treebanks=["en_gum"])
    assert storage.read_description(out).pin == storage.read_description(older).pin is not None


@pytest.mark.parametrize("name", storage.bundled_models())
def test_the_bundled_models_are_whole_and_pinned(name):
    """After new weights, run `crac info --relist FOLDER`."""
    check_all(folder := storage.bundled_models()[name])
    description = storage.read_description(folder)
    assert description.files and description.pin.commit

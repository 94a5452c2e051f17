import json
import os
import pickle
import shutil
import subprocess
import sys

import pytest
from safetensors.torch import load_file, save_file

import crac
from crac.errors import CracError
from crac.inference import loading
from crac.model import storage
from crac.model.config import EncoderConfig, GeneratorConfig
from crac.model.encoder.pretrained import Pretrained
from crac.model.encoder.transformer import Encoder
from crac.model.generator.generator import Generator
from crac.model.model import Model
from crac.model.relisting import relist
from crac.training.pipeline import train
from tests import tiny
from tests.sharing.samples import STORED, edit_json, info, stored_model

TEXT = "Anna sees the lamp. she likes the book."
ENCODER, T5 = STORED / "version-1/encoder", STORED / "version-1/t5"
PRETRAINED_FILES = ["config.json", "tokenizer.json", "model.safetensors"]


@pytest.fixture
def encoder(tmp_path):
    folder = shutil.copytree(ENCODER, tmp_path / "encoder")
    for name in ("pytorch_model.bin", "README.md", "vocab.txt", "other.safetensors"):
        (folder / name).write_text(name)
    return folder


@pytest.fixture
def model(hub, encoder, tmp_path, monkeypatch):
    """Uploaded as ada/coref, pinned to ada/encoder, and not cached."""
    monkeypatch.chdir(tmp_path)
    hub.upload("ada/encoder", encoder)
    folder = stored_model(tmp_path / "model")
    edit_json(folder / "model.json", lambda d: d["config"]["encoder"].update(name="ada/encoder"))
    relist(folder)
    stored_model(folder / "stages/joint")
    hub.upload("ada/coref", folder)
    shutil.rmtree(hub.cache)
    hub.fetched.clear()
    return folder


def answer(source):
    document = crac.load(source, precision="fp32", device="cpu").predict(TEXT, treebank="en_gum")
    return [[(m.text, m.confidence) for m in entity.mentions] for entity in document.entities]


def config(name, layers=None):
    return EncoderConfig(name=name, layers=layers, window=64)


def generator(name):
    stored = storage.StoredGenerator.read(STORED / "version-1/generator")
    return Generator(GeneratorConfig(**stored.config.model_dump() | {"name": name}))


def change(encoder):
    """As a new commit might: the same weights under another tokenizer."""
    path = encoder / "tokenizer.json"
    path.write_text(path.read_text().replace('"sees"', '"unused"'))


def test_only_the_needed_files_are_fetched_and_then_the_hub_is_not_asked(hub, model):
    expected = answer(stored_model(model.with_name("local")))
    assert answer("ada/coref") == expected
    listed = storage.read_description(model).files
    records = ["model.json", "run.json", "scores.json"]
    assert hub.fetched == [*records, *listed, *PRETRAINED_FILES]
    hub.requests.clear()
    assert answer("ada/coref") == expected and Model(storage.locate("ada/coref"))
    assert hub.requests == []


def test_a_cached_model_predicts_without_the_hubs_client_or_transformers(hub, model):
    answer("ada/coref")
    program = """
import sys, crac
crac.load("ada/coref", device="cpu").predict([["Anna", "sees"]], treebank="en_gum")
print({"transformers", "requests", "huggingface_hub.file_download"} & set(sys.modules))
"""
    settings = {"HF_HUB_CACHE": str(hub.cache), "HF_HUB_OFFLINE": "1"}
    environment = os.environ | settings | {"PYTHONPATH": str(STORED.parents[1])}
    found = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    assert found == "set()\n"


def test_a_revision_chooses_the_model_and_a_pickle_keeps_it(hub, model):
    first = hub.upload("ada/coref", model, "v1")
    resolver = crac.load("ada/coref@main")
    shutil.rmtree(model / "treebanks/en_gum")
    relist(model)
    second = hub.upload("ada/coref", model)
    assert storage.locate("ada/coref").name == first  # it is cached
    assert storage.locate("ada/coref@main").name == storage.locate("ada/coref").name == second
    assert storage.locate(f"ada/coref@{first}").name == storage.locate("ada/coref@v1").name == first
    loading._in_use.clear()  # as in another process
    assert pickle.loads(pickle.dumps(resolver))._predictor().folders[0].name == first
    assert info("ada/coref@v1")["name"] == "ada/coref"


def test_an_adapter_takes_a_revision(hub, model, tmp_path):
    for treebank, branch in [("en_gum", "v1"), ("de_potsdamcc", "main")]:
        crac.export_adapter(model, tmp_path / branch, treebank=treebank)
        hub.upload("bo/adapter", tmp_path / branch, branch)
    resolver = crac.load(model)
    hub.fetched.clear()
    assert resolver.add_adapter("bo/adapter@v1") == "en_gum"
    assert "adapter.safetensors" not in hub.fetched
    assert resolver.add_adapter("bo/adapter") == "de_potsdamcc"


def test_training_records_the_commit_and_later_runs_keep_to_it(hub, encoder, tiny_data, tmp_path):
    first = hub.upload("ada/encoder", encoder)
    train(tiny.recipe("ada/encoder@main", "stages=[joint]"), tiny_data, tmp_path / "run")
    expected, pin = answer(tmp_path / "run"), storage.read_description(tmp_path / "run").pin
    assert (pin.commit, [*pin.checksums]) == (first, PRETRAINED_FILES)
    change(encoder)
    assert hub.upload("ada/encoder", encoder) != first
    shutil.rmtree(hub.cache)
    assert answer(tmp_path / "run") == expected
    recipe = tiny.recipe("ada/encoder", "stages=[joint]")
    train(recipe, tiny_data, tmp_path / "more", base=tmp_path / "run")
    assert info(tmp_path / "more")["encoder"]["commit"] == first
    assert info(tmp_path / "more")["ancestors"][0]["name"] == "ada/encoder"


@pytest.mark.parametrize("fault", [429, "drop", "cut"])
@pytest.mark.parametrize("file", ["main", "en_gum/adapter.safetensors", "model.safetensors"])
def test_a_broken_download_is_refused_and_then_completed(hub, model, fault, file):
    hub.faults[file] = fault
    cause = r"too many requests \(429\)" if fault == 429 else "the connection to the hub failed"
    with pytest.raises(CracError, match=rf"ada/\S+: .*{cause}") as refusal:
        answer("ada/coref")
    assert "\n" not in str(refusal.value)
    hub.faults = {"": "drop"}
    with pytest.raises(CracError, match="not cached whole"):
        answer("ada/coref")
    hub.faults = {}
    assert answer("ada/coref") == answer(stored_model(model.with_name("local")))
    assert len(hub.fetched) == len(set(hub.fetched))


@pytest.mark.parametrize("fault", [429, "drop"])
def test_the_cache_serves_a_branch_if_the_hub_fails(hub, model, fault):
    first = storage.locate("ada/coref@main")
    (model / "notes.txt").touch()
    hub.upload("ada/coref", model)
    for file in ("", "heads.safetensors"):
        hub.faults = {file: fault}
        assert storage.locate("ada/coref@main") == storage.locate("ada/coref") == first


def test_an_older_model_that_is_half_cached_is_completed(hub, tmp_path):
    hub.upload("ada/old", stored_model(tmp_path / "old"))
    snapshot = storage.locate("ada/old")
    shutil.rmtree(snapshot / "treebanks/en_gum")
    assert [*storage.treebank_folders(storage.locate("ada/old"))] == ["de_potsdamcc", "en_gum"]
    hub.faults[""] = "drop"
    assert answer("ada/old") == answer(tmp_path / "old")


def test_an_encoder_that_was_fetched_by_commit_serves_its_name_offline(hub, model):
    answer(model)
    hub.faults[""] = "drop"
    assert Pretrained.encoder(config("ada/encoder")).pin == storage.read_description(model).pin


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: crac.load("ada/encoder"), "ada/encoder: .*no model.json, so it is no model"),
        (lambda: crac.load("ada/nothing"), "ada/nothing: there is no such folder, and none on"),
        (lambda: crac.load("ada/coref@v9"), "ada/coref@v9: the hub has no such revision"),
        (lambda: crac.load("ada/future"), r"model\.json: has format 99"),
        (lambda: crac.load("ada/half"), "on the hub it has no treebanks/en_gum/heads.safetensors"),
        (lambda: storage.locate("ada/coref", "adapter"), "no export.json, so it is no adapter"),
        (lambda: Encoder(config("ada/coref")), "encoder ada/coref: .* has no config.json"),
        (lambda: Encoder(config("ada/encoder", 8)), "layers is 8, but .* has 3"),
        (lambda: generator("ada/encoder"), "must be of the T5 family"),
    ],
)
def test_a_wrong_id_is_refused_before_any_weights_are_fetched(hub, model, ask, message):
    (model / "treebanks/en_gum/heads.safetensors").unlink()
    hub.upload("ada/half", model)
    edit_json(model / "model.json", lambda values: values.update(format=99))
    hub.upload("ada/future", model)
    hub.requests.clear()
    with pytest.raises(CracError, match=message):
        ask()
    assert hub.requests and not [line for line in hub.requests if "safetensors" in line]


def test_a_folder_with_the_owners_name_hides_no_hub_id(hub, model, tmp_path):
    (tmp_path / "ada").mkdir()
    expected = answer("ada/coref")
    assert storage.locate("ada/coref").is_relative_to(hub.cache)
    shutil.rmtree(hub.cache)
    hub.requests.clear()
    shutil.copytree(model, tmp_path / "ada/coref")
    shutil.copytree(ENCODER, tmp_path / "ada/encoder")
    assert answer("ada/coref") == expected and hub.requests == []


@pytest.fixture
def pickled_t5(tmp_path):
    folder = shutil.copytree(T5, tmp_path / "t5")
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    return folder


def test_pickled_weights_are_refused_and_nothing_is_converted(hub, pickled_t5):
    commit = hub.upload("ada/t5", pickled_t5)
    with pytest.raises(CracError, match="name a revision with safetensors"):
        generator("ada/t5")
    file = f"/ada/t5/resolve/{commit}/config.json"
    asked = ["GET /api/models/ada/t5/revision/main", f"HEAD {file}", f"GET {file}"]
    assert hub.requests == [*asked, "GET /api/models/ada/t5/discussions"]


def test_a_conversion_that_exists_already_is_found(hub, pickled_t5):
    hub.upload("ada/t5", pickled_t5)
    commit, hub.conversions["ada/t5"] = hub.upload("ada/t5", T5, "refs/pr/3"), [3]
    assert generator("ada/t5").pin.commit == commit
    hub.requests.clear()
    assert generator("ada/t5").pin.commit == commit and hub.requests == []


@pytest.mark.parametrize("name", ["google/mt5-base", "google/mt5-base@refs/pr/5"])
def test_the_default_generator_is_pinned_to_its_safetensors(hub, pickled_t5, tmp_path, name):
    hub.upload("google/mt5-base", pickled_t5)
    commit = hub.upload("google/mt5-base", T5, "refs/pr/5")
    generator(name).stored().write(tmp_path / "generator")
    assert hub.fetched == PRETRAINED_FILES
    hub.upload("google/mt5-base", pickled_t5, "refs/pr/5")
    hub.requests.clear()
    assert Generator.open(tmp_path / "generator").pin.commit == commit and hub.requests == []


def test_a_pull_request_that_an_older_release_took_weights_from_still_serves(hub, pickled_t5):
    from huggingface_hub import hf_hub_download

    hub.upload("ada/t5", pickled_t5)
    commit = hub.upload("ada/t5", T5, "refs/pr/2")
    hf_hub_download("ada/t5", "config.json")
    hf_hub_download("ada/t5", "model.safetensors", revision="refs/pr/2")
    assert generator("ada/t5").pin.commit == commit


def test_shards_and_a_tokenizer_that_needs_converting(hub, encoder):
    weights = load_file(encoder / "model.safetensors")
    shards = {key: f"part-{number // 30}.safetensors" for number, key in enumerate(weights)}
    for shard in set(shards.values()):
        save_file({key: weights[key] for key in weights if shards[key] == shard}, encoder / shard)
    index = {"metadata": {}, "weight_map": shards}
    (encoder / "model.safetensors.index.json").write_text(json.dumps(index))
    vocabulary = json.loads((encoder / "tokenizer.json").read_bytes())["model"]["vocab"]
    (encoder / "vocab.txt").write_text("\n".join(vocabulary))
    for name in PRETRAINED_FILES[1:]:
        (encoder / name).unlink()
    hub.upload("ada/sharded", encoder)
    loaded = Encoder(config("ada/sharded"))
    assert loaded.splitter.encode(["lamp"]) == [[vocabulary["lamp"]]]
    assert all(weight.equal(weights[name]) for name, weight in loaded.weights.items())
    assert hub.fetched == [*loaded.pin.checksums] and len(hub.fetched) == 5

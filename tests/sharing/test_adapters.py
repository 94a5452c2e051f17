"""Exporting an adapter, adding it to a model, and opening it with the adapters library."""

import json
import pickle
import shutil

import pytest
import torch
from huggingface_hub import ModelCard

import crac
from crac.errors import CracError
from crac.inference import loading
from crac.model import storage
from crac.model.config import AdapterLayout, EncoderConfig
from crac.model.encoder.transformer import Encoder
from crac.model.heads.heads import Heads
from crac.model.model import Model
from tests import tiny
from tests.sharing.samples import STORED, contents, info, run, stored_model

TEXT = "Anna sees the lamp. she likes the lamp. Emil paints the book. he sees the chair."


@pytest.fixture(autouse=True)
def models(tmp_path, monkeypatch):
    """`mine` is the bundled model with three more treebanks."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(storage, "BUNDLED_MODEL", stored_model(tmp_path / "bundled"))
    treebanks = stored_model(tmp_path / "mine") / "treebanks"
    shutil.copytree(STORED / "version-1/treebanks", treebanks, dirs_exist_ok=True)
    shutil.copytree(treebanks / "en_gum", treebanks / "nl_news")


def load(source=None):
    return crac.load(source, device="cpu", precision="fp32")


def answer(resolver, treebank):
    document = resolver.predict(TEXT, treebank=treebank)
    mentions = [[(m.start, m.end, m.confidence) for m in e.mentions] for e in document.entities]
    assert mentions
    return document.treebank, [[(*m[:2], round(m[2], 3)) for m in own] for own in mentions]


def generations(model):
    folders = storage.treebank_folders(model)
    return {name: storage.read_treebank(folder).generation for name, folder in folders.items()}


@pytest.mark.parametrize("name", ["nl_news", "xx_fused", "xx_lora"])
def test_an_added_adapter_predicts_as_it_did_at_home(tmp_path, name):
    before = contents(tmp_path / "bundled")
    run("adapter", "export", "mine", "--treebank", name, "--out", "adapter")
    run("adapter", "add", "adapter", "--out", "new")
    resolver = load()
    others = answer(resolver, "de_potsdamcc")
    assert resolver.add_adapter("adapter") == name
    for own in (resolver, load("new")):
        assert answer(own, name) == answer(load("mine"), name) != answer(load(), name)
        assert answer(own, "de_potsdamcc") == others
    assert contents(tmp_path / "bundled") == before
    assert info("new")["fingerprint"] == info()["fingerprint"] == info("adapter")["fingerprint"]
    assert (tmp_path / "adapter/adapter_config.json").exists() == (name == "nl_news")


def test_the_last_one_added_is_the_newest_and_is_exported_by_default(tmp_path):
    crac.export_adapter("mine", "nl", treebank="nl_news")
    crac.export_adapter("mine", "lora", treebank="xx_lora")
    run("adapter", "add", "lora", "nl", "-o", "one")
    assert generations(tmp_path / "one") == {
        "de_potsdamcc": 0,
        "en_gum": 0,
        "xx_lora": 1,
        "nl_news": 2,
    }
    run("adapter", "add", "lora", "--model", "one", "-o", "two")
    assert generations(tmp_path / "two")["xx_lora"] == 3
    assert generations(tmp_path / "one")["xx_lora"] == 1
    assert crac.export_adapter("two", "again") == "xx_lora"


def test_the_last_one_added_is_served_by_default_and_for_its_language(tmp_path):
    shutil.copytree(tmp_path / "mine/treebanks/en_gum", tmp_path / "mine/treebanks/en_news")
    resolver = load()
    for name in ("en_news", "nl_news"):
        crac.export_adapter("mine", name, treebank=name)
        resolver.add_adapter(name)
    run("adapter", "add", "en_news", "nl_news", "-o", "new")
    for own in (resolver, load("new")):
        served = [own.predict(TEXT, language=code).treebank for code in (None, "en", "de")]
        assert served == ["nl_news", "en_news", "de_potsdamcc"]


def test_one_of_the_same_name_takes_its_place_with_its_score(tmp_path):
    shutil.rmtree(tmp_path / "mine/treebanks/en_gum")
    shutil.copytree(tmp_path / "mine/treebanks/xx_fused", tmp_path / "mine/treebanks/en_gum")
    (tmp_path / "mine/scores.json").unlink()
    crac.export_adapter("mine", "adapter", treebank="en_gum")
    run("adapter", "add", "adapter", "-o", "new")
    resolver = load()
    old = answer(resolver, "en_gum")
    resolver.add_adapter("adapter")
    assert answer(resolver, "en_gum") == answer(load("new"), "en_gum") != old
    assert [*info("new")["scores"]] == ["de_potsdamcc"]
    assert ModelCard.load(tmp_path / "new/README.md").data.model_name == "new"


def test_a_pickle_keeps_the_adapter_and_an_earlier_one_does_not_gain_it(monkeypatch, tmp_path):
    crac.export_adapter("mine", "adapter", treebank="nl_news")
    resolver = load()
    plain, twin = answer(resolver, "nl_news"), pickle.loads(pickle.dumps(resolver))
    assert answer(twin, "nl_news") == plain
    resolver.add_adapter("adapter")
    assert answer(twin, "nl_news") == plain != answer(resolver, "nl_news")
    loading._in_use.clear()  # as in another process
    monkeypatch.chdir(tmp_path / "mine")
    assert answer(pickle.loads(pickle.dumps(resolver)), "nl_news") == answer(resolver, "nl_news")


def test_an_adapter_and_a_model_from_the_hub(hub, tmp_path):
    hub.upload("ada/coref", tmp_path / "mine")
    crac.export_adapter("ada/coref", "adapter", treebank="nl_news")
    hub.upload("bo/dutch", tmp_path / "adapter")
    data = ModelCard.load(tmp_path / "adapter/README.md").data
    assert (data.base_model, data.language) == ("ada/coref", ["nl"])
    assert info("bo/dutch")["kind"] == "adapter"
    cached = contents(tmp_path / "cache")
    run("adapter", "add", "bo/dutch", "--model", "ada/coref", "-o", "new")
    resolver = load()
    resolver.add_adapter("bo/dutch")
    assert contents(tmp_path / "cache") == cached
    shutil.rmtree(tmp_path / "cache")
    assert answer(load("new"), "nl_news") == answer(resolver, "nl_news")


def test_a_wrong_base_is_refused_by_name(tmp_path):
    crac.export_adapter("mine", "adapter", treebank="nl_news")
    resolver = load(stored_model(tmp_path / "other", version=2))
    before = answer(resolver, "es_ancora")
    message = "adapter: was made for the model mine .*, and does not fit .*other "
    with pytest.raises(CracError, match=message):
        run("adapter", "add", "adapter", "--model", "other", "-o", "new")
    with pytest.raises(CracError, match=message):
        resolver.add_adapter("adapter")
    assert not (tmp_path / "new").exists()
    assert answer(pickle.loads(pickle.dumps(resolver)), "es_ancora") == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("export mine -o new", "name the treebank to export: de_potsdamcc, en_gum, nl_news"),
        ("export mine --treebank nl_new -o new", "has no adapter nl_new; it has"),
        ("export mine --treebank en_gum -o mine", "exists already"),
        ("export --treebank en_gum -o bundled/treebanks/new", "would change a model"),
        ("add adapter -o bundled", "exists already"),
        ("add adapter --model mine -o mine/treebanks/new", "would change a model"),
        ("add adapter adapter -o new", "is xx_lora, as adapter is too"),
        ("add mine -o new", "not an exported adapter: crac adapter export makes one"),
        ("add nothing -o new", "no such adapter folder"),
        ("add adapter --model adapter -o new", "not a model"),
    ],
)
def test_refusals_write_nothing(tmp_path, arguments, message):
    crac.export_adapter("mine", "adapter", treebank="xx_lora")
    before = contents(tmp_path)
    with pytest.raises(CracError, match=message):
        run("adapter", *arguments.split())
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("file", "damage", "message"),
    [
        ("treebank/heads.safetensors", lambda old: old[:-9], "heads.safetensors: has .* bytes"),
        ("treebank/heads.safetensors", lambda old: old[:-9] + bytes(9), "heads.* by its checksum"),
        ("treebank/treebank.json", lambda old: old.replace(b"false", b"true"), "by its checksum"),
        ("treebank/adapter.safetensors", None, "adapter.safetensors: is missing"),
        ("provenance.json", None, "provenance.json: cannot be read"),
        ("export.json", lambda old: old.replace(b'"xx_lora"', b'"../x"'), "cannot name a treebank"),
        ("export.json", lambda old: old.replace(b'"format": 2', b'"format": 3'), "has format 3"),
    ],
)
def test_a_damaged_export_is_refused(tmp_path, file, damage, message):
    crac.export_adapter("mine", "adapter", treebank="xx_lora")
    path = tmp_path / "adapter" / file
    path.write_bytes(damage(path.read_bytes())) if damage else path.unlink()
    with pytest.raises(CracError, match=message):
        run("adapter", "add", "adapter", "-o", "new")


def random_model(folder, architecture, name):
    """Two of three layers, with a joint difference, and a random adapter on the upper one."""
    config = EncoderConfig(
        name=str(tiny.write_encoder(folder / "encoder", architecture)), layers=2, window=40
    )
    encoder, old = Encoder(config), storage.read_description(storage.BUNDLED_MODEL)
    key, weight = [(k, w) for k, w in encoder.weights.items() if w.shape == (32, 32)][-1]
    delta = {f"{key}:up": torch.randn(32, 2) / 4, f"{key}:down": torch.randn(2, 32) / 4}
    update = {
        "config": old.config.model_copy(update={"encoder": config}),
        "encoder_fingerprint": encoder.fingerprint,
        "pin": encoder.pin,
    }
    heads = Heads(old.config.heads, old.vocabulary, encoder.width).state_dict()
    storage.Shared(old.model_copy(update=update), delta, heads).write(folder / "model")
    layout = AdapterLayout(layers=1, width=5)
    encoder.bottlenecks.add(name, layout, {})
    state = {k: torch.randn_like(w) for k, w in encoder.bottlenecks.state(name).items()}
    storage.Specialisation(layout, adapter=state).write(folder / "model/treebanks" / name)
    return folder / "model", key, weight + delta[f"{key}:up"] @ delta[f"{key}:down"]


@pytest.mark.parametrize(
    ("architecture", "name"),
    [("xlm-roberta", "nl_news"), ("bert", "nl_v1.2-b"), ("deberta-v2", "train"), ("mt5", "x")],
)
def test_the_adapters_library_opens_it_with_equal_outputs(tmp_path, architecture, name):
    import adapters

    folder, key, merged = random_model(tmp_path, architecture, name)
    crac.export_adapter(folder, "adapter")
    assert {p.suffix for p in contents(tmp_path / "adapter")} == {".json", ".md", ".safetensors"}
    ours = Model(folder)
    ours.specialise(name, storage.Specialisation.read(folder / "treebanks" / name))
    ids = torch.arange(5, 25)[None]
    expected = ours.encoder.transformer(input_ids=ids).last_hidden_state

    encoder = crac.load_encoder(folder)
    assert type(encoder).__module__.startswith("transformers.")
    assert torch.allclose(encoder.state_dict()[key], merged, atol=1e-6)
    assert not torch.allclose(encoder(input_ids=ids).last_hidden_state, expected, atol=0.05)
    adapters.init(encoder)
    report = {}
    encoder.load_adapter("adapter", use_safetensors=True, set_active=True, loading_info=report)
    assert report == {"missing_keys": [], "unexpected_keys": []}
    assert torch.allclose(encoder.eval()(input_ids=ids).last_hidden_state, expected, atol=1e-5)
    assert json.loads((tmp_path / "adapter/adapter_config.json").read_text())["hidden_size"] == 32

import json
import shutil
from itertools import islice

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import crac
from crac.errors import CracError
from crac.inference.predictor import Predictor
from crac.model.delta import apply_delta, compact_delta, merge_factors, sliced
from crac.model.encoder.pruned import slices_of, units_of
from crac.model.model import CpuModel, Model
from crac.model.storage import read_description
from crac.scoring.scorer import Counts, counts_by_document
from crac.training.pipeline import train
from crac.training.pruning.curvature import Curvature, Moments
from crac.training.pruning.selection import choose, removals
from crac.training.recipe import load_recipe
from tests import tiny

UNTRAINED = ("joint.steps=1", "joint.encoder_rate=0", "joint.head_rate=0")


def pruning(keep, *more):
    own = ["stages=[joint]", f"pruning={{keep: {keep}, examples: 30}}"]
    return load_recipe("cpu", [*tiny.quick_overrides(), *own, *more])


@pytest.fixture(scope="module")
def pruned(tmp_path_factory, tiny_model, tiny_data):
    out = tmp_path_factory.mktemp("pruned")
    train(pruning(0.7, *UNTRAINED), tiny_data, out, base=tiny_model)
    return out


def masks(folder):
    kept = read_description(folder).config.encoder.kept
    return [int(mask, 16) for layer in kept for mask in (layer.heads, layer.neurons)]


def vectors(model):
    with torch.no_grad():
        return torch.cat(model.encoder(model.featurise(tiny.story(900, 20)).segments))


def score(folder, **options):
    texts = [tiny.story(seed) for seed in range(900, 906)]
    predictor = Predictor.load(folder, **{"precision": "fp32", **options})
    found = list(predictor.predict(texts, predictor.route("en_gum")))
    return sum(counts_by_document(texts, found), Counts()).scores().conll


def test_the_asked_share_of_the_computing_stays(pruned):
    head, neuron = 16 * (4 * 32 + 3 * 64), 2 * 32
    counts = [mask.bit_count() for mask in masks(pruned)]
    cost, whole = head * sum(counts[::2]) + neuron * sum(counts[1::2]), 3 * (2 * head + 48 * neuron)
    assert 0.7 * whole - head < cost <= 0.7 * whole
    weights = Model(pruned).encoder.weights
    assert [len(weights[f"encoder.layer.{n}.intermediate.dense.bias"]) for n in range(3)] == counts[
        1::2
    ]


def test_refitting_brings_the_vectors_nearer_than_removing_alone(pruned, tiny_model):
    whole, refitted, plain = Model(tiny_model), Model(pruned), Model(pruned)
    kept = slices_of(units_of(plain.config.encoder, plain.encoder.transformer.config.to_dict()))
    plain.encoder.set_deltas(sliced(whole.shared.encoder, kept))
    errors = [(vectors(own) - vectors(whole)).norm() for own in (refitted, plain)]
    assert errors[0] < 0.7 * errors[1]
    assert score(pruned) > 80


@pytest.mark.parametrize(
    ("dtype", "tolerance"), [(torch.float32, 1e-4), (torch.bfloat16, 0.15), (torch.int8, 0.3)]
)
def test_both_implementations_agree(pruned, dtype, tolerance):
    expected, general = vectors(Model(pruned)), Model(pruned)
    general.encoder.set_precision(dtype)
    for model in (CpuModel.open(pruned, dtype), general):
        assert torch.allclose(vectors(model), expected, atol=tolerance)


def test_a_pruned_model_is_pruned_further_trained_and_given_adapters(tmp_path, pruned, tiny_data):
    recipe = pruning(0.5, "stages=[joint,adapt,tune]", "joint.steps=40", "joint.head_rate=1e-3")
    train(recipe, tiny_data, tmp_path, base=pruned)
    before, after = masks(pruned), masks(tmp_path)
    assert after != before
    assert [old & new for old, new in zip(before, after, strict=True)] == after
    assert (tmp_path / "treebanks/en_gum/adapter.safetensors").is_file()
    assert not (tmp_path / "stages/pruned").exists()
    assert score(tmp_path) > 80


def test_one_example_is_enough_and_a_share_out_of_reach_is_named(
    tmp_path, caplog, tiny_model, tiny_data
):
    train(pruning(0.05, "pruning.examples=1", *UNTRAINED), tiny_data, tmp_path, base=tiny_model)
    assert "pruning.keep is 0.05, but 0.46 stays" in caplog.text


def test_the_moments_of_nearly_constant_columns_are_exact():
    torch.manual_seed(0)
    rows, moments = 1000 + 0.01 * torch.randn(90, 3), Moments()
    for part in rows.split(40):
        moments.add(part)
    assert torch.allclose(moments.means()[0], rows.mean(dim=0))
    expected = rows.double().T.cov(correction=0).float()
    assert torch.allclose(moments.covariance(), expected, atol=1e-8)


def test_a_model_that_is_small_enough_stays_as_it_is(tmp_path, pruned, tiny_data):
    train(pruning(0.7, *UNTRAINED), tiny_data, tmp_path, base=pruned)
    assert masks(tmp_path) == masks(pruned)


@pytest.mark.parametrize("more", [["tune.encoder=full"], ["precision=int8", "tune.encoder=lora"]])
def test_its_encoder_can_be_fine_tuned(tmp_path, pruned, tiny_data, more):
    recipe = load_recipe("cpu", [*tiny.quick_overrides(), "stages=[tune]", *more])
    train(recipe, tiny_data, tmp_path, base=pruned, treebanks=["en_gum"])
    assert (tmp_path / "treebanks/en_gum/encoder.safetensors").is_file()
    assert score(tmp_path) > 60


def test_only_a_pruned_model_has_the_newest_format(pruned, tiny_model):
    new, old = (json.loads((own / "model.json").read_bytes()) for own in (pruned, tiny_model))
    assert (new["format"], old["format"]) == (5, 4)
    assert "kept" not in old["config"]["encoder"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda kept: kept.pop(), "lacks the layers, heads or neurons"),
        (lambda kept: kept[0].update(heads="0x7"), "lacks the layers, heads or neurons"),
        (lambda kept: kept[0].update(heads="0x0"), "kept.0.heads"),
        (lambda kept: kept[0].update(neurons="0x1"), "encoder.safetensors"),
    ],
)
def test_masks_that_do_not_fit_are_refused(tmp_path, pruned, change, cause):
    path = shutil.copytree(pruned, tmp_path / "model") / "model.json"
    values = json.loads(path.read_bytes())
    change(values["config"]["encoder"]["kept"])
    path.write_text(json.dumps(values))
    for open_model in (crac.load, Model):
        with pytest.raises(CracError, match=cause):
            open_model(path.parent)


def test_pruning_needs_a_trained_model_of_berts_layers(tmp_path, tiny_encoder, tiny_data):
    with pytest.raises(CracError, match=r"pruning\.keep needs --from and the joint stage"):
        train(tiny.recipe(tiny_encoder, "pruning.keep=0.5"), tiny_data, tmp_path / "new")
    other = tiny.write_encoder(tmp_path / "encoder", "deberta-v2")
    train(tiny.recipe(other, "stages=[joint]", "joint.steps=1"), tiny_data, tmp_path / "base")
    with pytest.raises(CracError, match="pruning needs BERT's layers"):
        train(pruning(0.5), tiny_data, tmp_path / "out", base=tmp_path / "base")


def test_one_of_two_equal_heads_goes_first_and_then_the_one_that_the_loss_ignores():
    torch.manual_seed(0)
    activations, curvature = torch.randn(4000, 4, 2), Curvature()
    activations[:, 3] = activations[:, 1]
    curvature.activations.add(activations.flatten(1))
    curvature.gradients.add(torch.randn(4000, 8) * torch.tensor([1, 1, 1, 1, 0.4, 0.4, 1, 1]))
    weight = torch.eye(8)
    (cheapest, first), (dearer, second) = islice(removals(weight, curvature, 2), 2)
    assert first in ([1], [3])
    assert second == [2]
    assert cheapest < 0.1 < dearer == pytest.approx(2 * 0.4**2, rel=0.15)


def test_units_are_weighed_by_the_computing_that_they_take():
    candidates = [iter([(1.0, [0]), (1.0, [1])]), iter([(5.0, [4]), (50.0, [2])])]
    assert choose(candidates, [1, 10], to_save=11) == [{0}, {4}]


@given(st.sampled_from([0, 1]), st.sets(st.integers(0, 63), min_size=1))
def test_cutting_a_delta_commutes_with_applying_it(dim, kept):
    torch.manual_seed(0)
    weight, indices = torch.randn(64, 64), torch.tensor(sorted(kept))
    delta = compact_delta({"w": torch.randn(64, 64)}, {"w": weight})
    delta |= {"w": torch.randn(64, 64), "w:up": torch.randn(64, 3), "w:down": torch.randn(3, 64)}
    cut = apply_delta(weight.index_select(dim, indices), "w", sliced(delta, {"w": (dim, indices)}))
    assert torch.allclose(
        cut, apply_delta(weight, "w", delta).index_select(dim, indices), atol=1e-5
    )


@pytest.mark.parametrize(("rank", "parts"), [(4, {"w:up", "w:down"}), (40, {"w:steps", "w:scale"})])
def test_factors_are_merged_where_that_saves_room(rank, parts):
    torch.manual_seed(0)
    delta = {"w:up": torch.randn(64, rank).half(), "w:down": torch.randn(rank, 80).half()}
    merged, weight = merge_factors(delta), torch.zeros(64, 80)
    assert merged.keys() == parts
    assert torch.allclose(
        apply_delta(weight, "w", merged), apply_delta(weight, "w", delta), atol=0.12
    )


def test_an_adapter_of_a_pruned_model_is_exported_and_added(tmp_path, pruned, tiny_data):
    recipe = load_recipe("cpu", [*tiny.quick_overrides(), "stages=[adapt]"])
    train(recipe, tiny_data, tmp_path / "run", base=pruned, treebanks=["en_gum"])
    crac.export_adapter(tmp_path / "run", tmp_path / "adapter")
    assert "kept" not in (tmp_path / "adapter/export.json").read_text()
    resolver, text = crac.load(pruned), "Anna sees the lamp. she likes the lamp."
    resolver.add_adapter(tmp_path / "adapter")
    expected = crac.load(tmp_path / "run").predict(text, treebank="en_gum")
    assert resolver.predict(text, treebank="en_gum") == expected

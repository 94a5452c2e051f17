import torch
from hypothesis import given
from hypothesis import strategies as st

from crac.model import mixing, storage
from crac.model.delta import apply_delta, combine, compact_delta
from crac.model.model import Model
from tests import tiny


@given(st.integers(0, 1000), st.floats(1e-4, 10))
def test_a_quantised_difference_restores_the_weights_within_half_a_step(seed, size):
    torch.manual_seed(seed)
    old = {"w": torch.randn(64, 80), "b": torch.randn(64), "same": torch.randn(3)}
    new = old | {key: old[key] + size * torch.randn_like(old[key]) for key in "wb"}
    delta = compact_delta(new, old)
    assert set(delta) == {"w:steps", "w:scale", "b"}
    for key in old:
        bound = (new[key] - old[key]).abs().max() / 254 + 1e-5
        assert (apply_delta(old[key], key, delta) - new[key]).abs().max() <= bound


def test_a_rank_keeps_the_strongest_changes_of_the_matrices_that_it_shrinks():
    torch.manual_seed(0)
    old = {"large": torch.randn(64, 80), "small": torch.randn(4, 9)}
    strong = torch.randn(64, 2) @ torch.randn(2, 80)
    new = {"large": old["large"] + strong + 0.01 * torch.randn(64, 80), "small": old["small"] + 1}
    delta = compact_delta(new, old, rank=2)
    assert set(delta) == {"large:up", "large:down", "small"}
    restored = apply_delta(old["large"], "large", delta)
    assert torch.allclose(restored, old["large"] + strong, atol=0.03)


def test_combined_differences_add_up():
    torch.manual_seed(0)
    first = {"w:up": torch.randn(5, 2), "w:down": torch.randn(2, 4)}
    second = {"w:up": torch.randn(5, 3), "w:down": torch.randn(3, 4), "w": torch.randn(5, 4)}
    weight = torch.randn(5, 4)
    expected = apply_delta(apply_delta(weight, "w", first), "w", second)
    assert torch.allclose(apply_delta(weight, "w", combine(first, second)), expected, atol=1e-5)


def test_averaging_weighs_and_fusing_copies_of_one_adapter_gives_that_adapter(tiny_model):
    shared = storage.Shared.read(tiny_model)
    a, b = map(storage.Specialisation.read, storage.treebank_folders(tiny_model).values())
    for key in a.adapter:
        a.adapter[key] = torch.randn_like(a.adapter[key]) / 4
    mean = mixing.average(shared, [a, b], [3.0, 1.0])
    for key, weight in mean.adapter.items():
        assert torch.allclose(weight, 0.75 * a.adapter[key] + 0.25 * b.adapter[key], atol=1e-3)

    model = Model(tiny_model)
    segments = model.featurise(tiny.story(0)).segments
    plain = model.encoder(segments)[0]
    model.specialise("a", a)
    alone = model.encoder(segments)[0]
    model.specialise("fused", mixing.fuse(shared, [a, a], [1.0, 1.0]))
    assert torch.allclose(model.encoder(segments)[0], alone, atol=1e-4)
    assert not torch.allclose(plain, alone, atol=1e-2)
    assert all(key.startswith("fusion/") for key in model.bottlenecks.trainable("fused"))

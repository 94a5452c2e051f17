import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn.functional import linear

from crac.model import kernels
from crac.model.hardware import choose_precision, floating
from crac.model.kernels import activation_dtype, cpu_has_avx2, frozen_linear

pytestmark = pytest.mark.skipif(not cpu_has_avx2(), reason="int8 needs AVX2")


@pytest.fixture(autouse=True, params=["this processor", "one with only AVX2"])
def processor(request, monkeypatch):
    if request.param != "this processor":
        for name in ("_is_avx512_bf16_supported", "_is_vnni_supported"):
            monkeypatch.setattr(torch.cpu, name, lambda: False, raising=False)
        set_capability(monkeypatch, "AVX2")


def set_capability(monkeypatch, name):
    monkeypatch.setattr(torch.backends.cpu, "get_cpu_capability", lambda: name)


def int8_linear(weight, bias, outliers=None, **options):
    layer = frozen_linear(weight, bias, torch.int8, outliers=outliers, **options)
    return lambda rows: layer(rows.to(activation_dtype(torch.int8))).float()


@pytest.fixture
def operands():
    torch.manual_seed(0)
    return torch.randn(9, 64), torch.randn(80, 64), torch.randn(80)


def worst_error(layer, rows, weight, bias):
    exact = linear(rows, weight, bias)
    return ((layer(rows) - exact).norm(dim=1) / exact.norm(dim=1)).max()


def test_rows_of_any_size_keep_their_accuracy(operands):
    rows, weight, bias = operands
    rows *= torch.logspace(-4, 4, len(rows))[:, None]
    rows[0], weight[0] = 0, 0
    assert worst_error(int8_linear(weight, bias), rows, weight, bias) < 0.03


def test_the_largest_products_do_not_overflow():
    rows, weight, bias = torch.ones(3, 64), torch.ones(8, 64), torch.zeros(8)
    assert worst_error(int8_linear(weight, bias), rows, weight, bias) < 0.01


def test_no_size_of_row_wraps_around():
    rows = torch.linspace(-2, 2, 2000)[:, None].expand(-1, 8)
    weight, bias = torch.ones(4, 8), torch.zeros(4)
    assert worst_error(int8_linear(weight, bias), rows, weight, bias) < 0.02


def test_outliers_cost_the_other_columns_no_accuracy(operands):
    rows, weight, bias = operands
    rows[:, 5], weight[:, 5] = 300, 0.01
    assert worst_error(int8_linear(weight, bias), rows, weight, bias) > 0.2
    assert worst_error(int8_linear(weight, bias, torch.tensor([5])), rows, weight, bias) < 0.03


def test_a_row_does_not_depend_on_its_batch(operands):
    rows, weight, bias = operands
    layer = int8_linear(weight, bias)
    assert torch.equal(layer(rows)[:2], layer(rows[:2]))


@pytest.mark.parametrize("shape", [(24, 64), (64, 24), (24, 24)])
def test_a_gradient_passes_back_as_in_fp32(shape):
    torch.manual_seed(0)
    weight, bias, pull = torch.randn(shape), torch.randn(shape[0]), torch.randn(10, shape[0])
    rows = torch.randn(10, shape[1], requires_grad=True)
    ours = int8_linear(weight, bias, torch.tensor([3]), differentiable=True)(rows)
    exact = linear(rows, weight, bias)
    gradients = [torch.autograd.grad(output, rows, 1e-6 * pull)[0] for output in (ours, exact)]
    for found, expected in [(ours, exact), gradients]:
        assert 0 < (found - expected).norm() < 0.03 * expected.norm()


@pytest.mark.parametrize("bias", [True, False])
def test_a_trained_layer_has_the_outputs_and_gradients_of_torchs(monkeypatch, bias):
    monkeypatch.setattr(kernels, "_FEWEST_PRODUCTS", 0)
    set_capability(monkeypatch, "AVX512")  # oneDNN itself asks the real processor
    torch.manual_seed(0)
    layer, pull = kernels.Linear(24, 40, bias=bias), torch.randn(3, 7, 40)
    rows = torch.randn(3, 7, 24, requires_grad=True)
    ours, exact = (
        [output, *torch.autograd.grad(output, [rows, *layer.parameters()], pull)]
        for output in (layer(rows), linear(rows, layer.weight, layer.bias))
    )
    assert all(torch.allclose(a, b, atol=1e-4) for a, b in zip(ours, exact, strict=True))


@pytest.mark.parametrize(("capability", "n_by_onednn"), [("AVX2", 0), ("AVX512", 2)])
def test_fp32_goes_to_onednn_only_with_avx512(operands, monkeypatch, capability, n_by_onednn):
    calls, onednn_linear = [], kernels._onednn_linear

    def counted(*arguments):
        calls.append(arguments)
        return onednn_linear(*arguments)

    monkeypatch.setattr(kernels, "_onednn_linear", counted)
    monkeypatch.setattr(kernels, "_FEWEST_PRODUCTS", 0)
    set_capability(monkeypatch, capability)
    rows, weight, bias = operands
    for found in frozen_linear(weight, bias, torch.float32)(rows), kernels.fast_linear(*operands):
        assert torch.allclose(found, linear(*operands), atol=1e-4)
    assert len(calls) == n_by_onednn


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16, torch.int8])
def test_without_torchs_private_functions_the_plain_ones_run(operands, monkeypatch, dtype):
    monkeypatch.delattr(torch.cpu, "_is_avx512_bf16_supported")
    for namespace in ("mkldnn", "onednn"):
        monkeypatch.setattr(torch.ops, namespace, object(), raising=False)
    monkeypatch.setattr(kernels, "_FEWEST_PRODUCTS", 0)
    rows, weight, bias = (tensor.to(floating(dtype)) for tensor in operands)
    assert torch.equal(frozen_linear(weight, bias, dtype)(rows), linear(rows, weight, bias))
    assert kernels.Linear(64, 3)(rows.float()).shape == (9, 3)
    assert choose_precision("auto", torch.device("cpu")) == "fp32"


@given(st.integers(0, 100_000))
def test_padding_keeps_the_rows_and_adds_few(n_rows):
    rows = torch.ones(n_rows, 1)
    padded = kernels.pad_rows(rows)
    assert padded[:n_rows].all()
    assert not padded[n_rows:].any()
    assert len(padded) - n_rows <= max(31, n_rows / 8)
    assert kernels.pad_rows(padded) is padded


def test_padding_leaves_few_shapes_to_compile():
    assert len({len(kernels.pad_rows(torch.ones(n_rows))) for n_rows in range(1, 1025)}) == 24

import pytest
import torch
from torch.nn.functional import linear

from crac.model.encoder.kernels import differentiable_int8_linear, int8_linear

pytestmark = pytest.mark.skipif(not torch.cpu._is_avx2_supported(), reason="int8 needs AVX2")


@pytest.fixture
def operands():
    torch.manual_seed(0)
    return torch.randn(9, 64), torch.randn(24, 64), torch.randn(24)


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
    assert worst_error(int8_linear(weight, bias), rows, weight, bias) < 1e-5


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
    weight, bias, pull = torch.randn(shape), torch.randn(shape[0]), torch.randn(2, 5, shape[0])
    rows = torch.randn(2, 5, shape[1], requires_grad=True)
    ours = differentiable_int8_linear(weight, bias, torch.tensor([3]))(rows)
    exact = linear(rows, weight, bias)
    gradients = [torch.autograd.grad(output, rows, 1e-6 * pull)[0] for output in (ours, exact)]
    for found, expected in [(ours, exact), gradients]:
        assert 0 < (found - expected).norm() < 0.03 * expected.norm()

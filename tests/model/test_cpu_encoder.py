import shutil
import subprocess
import sys

import pytest
import torch

from crac.inference.predictor import Predictor
from crac.model import mixing, storage
from crac.model.config import AdapterLayout, EncoderConfig
from crac.model.encoder.cpu import CpuEncoder, can_run_on_cpu
from crac.model.encoder.cpu_layers import CpuTransformer
from crac.model.encoder.pretrained import Pretrained
from crac.model.encoder.transformer import Encoder
from crac.model.features.featurise import featurise
from crac.model.model import CpuModel, Model
from tests import tiny


@pytest.mark.parametrize("architecture", ["bert", "xlm-roberta"])
@pytest.mark.parametrize("adapted_layers", [1, None])
def test_it_computes_what_transformers_and_adapters_do(tmp_path, architecture, adapted_layers):
    config = EncoderConfig(
        name=str(tiny.write_encoder(tmp_path, architecture)), layers=2, window=512
    )
    general = Encoder(config)
    delta = {k: torch.randn_like(p) / 8 for k, p in general.transformer.named_parameters()}
    for_cpu = CpuEncoder(Pretrained.encoder(config), config, delta, torch.float32)
    assert (for_cpu.fingerprint, for_cpu.splitter.window) == (
        general.fingerprint,
        general.splitter.window,
    )
    for key, change in delta.items():
        general.transformer.get_parameter(key).add_(change)
    segments = featurise(tiny.story(0, 131), general.splitter).segments
    plain = torch.cat(general(segments))
    assert torch.allclose(torch.cat(for_cpu(segments)), plain, atol=1e-4)

    layout, adapters = AdapterLayout(layers=adapted_layers, width=5), general.bottlenecks
    adapters.add("a", layout, {})
    for parameter in adapters.trainable("a").values():
        parameter.copy_(torch.randn_like(parameter).half())
    adapters.activate("a")
    for_cpu.use_adapter(adapters.state("a"))
    assert torch.allclose(torch.cat(for_cpu(segments)), torch.cat(general(segments)), atol=1e-4)
    for_cpu.use_adapter({})
    assert torch.allclose(torch.cat(for_cpu(segments)), plain, atol=1e-4)


@pytest.mark.parametrize("lengths", [[3], [32], [33], [5, 40, 19], [32, 32]])
@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float32, 1e-4), (torch.bfloat16, 0.05)])
def test_padding_reaches_neither_the_vectors_nor_the_gradients(
    tiny_encoder, lengths, dtype, tolerance
):
    general = Encoder(EncoderConfig(name=str(tiny_encoder), layers=1, window=64))
    torch.manual_seed(0)
    for weight in general.weights.values():
        weight.add_(torch.randn_like(weight) / 8)
    layout = general.transformer.config.to_dict()
    own = CpuTransformer(layout, general.weights, dtype, n_layers=1, first_trained=0)
    hidden, probe = torch.randn(sum(lengths), 32, requires_grad=True), torch.randn(sum(lengths), 32)
    expected = torch.cat([general.run_layers(window, 0) for window in hidden.split(lengths)])
    found = own.run(hidden, lengths)
    gradients = [torch.autograd.grad(output, hidden, probe)[0] for output in (found, expected)]
    assert torch.allclose(found, expected, atol=tolerance)
    assert torch.allclose(*gradients, atol=tolerance)


@pytest.mark.parametrize("architecture", ["deberta-v2", "modernbert", "mt5"])
def test_other_architectures_are_left_to_transformers(tmp_path, architecture):
    name = str(tiny.write_encoder(tmp_path, architecture))
    assert not can_run_on_cpu(Pretrained.encoder(EncoderConfig(name=name, layers=None, window=8)))


def test_fused_adapters_are_left_to_the_adapters_library(tiny_model, tmp_path):
    folder = shutil.copytree(tiny_model, tmp_path / "model")
    assert isinstance(Predictor.load(folder, device="cpu").model, CpuModel)
    parts = [storage.Specialisation.read(f) for f in storage.treebank_folders(folder).values()]
    mixing.fuse(storage.Shared.read(folder), parts, [1.0, 1.0]).write(folder / "treebanks/xx_a")
    assert isinstance(Predictor.load(folder, device="cpu").model, Model)


def test_a_prediction_imports_no_training_library(tiny_model):
    program = f"""
import sys, crac
crac.load({str(tiny_model)!r}, device="cpu").predict([["Anna", "sees"]], treebank="en_gum")
print({{"transformers", "adapters", "peft", "datasets", "accelerate"}} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"

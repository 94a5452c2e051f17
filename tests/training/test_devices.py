"""What training does on GPUs, as far as a CPU and mocks can show. test_cuda.py needs a real one."""

from contextlib import nullcontext
from datetime import timedelta
from types import SimpleNamespace

import pytest
import torch
from accelerate.state import AcceleratorState, PartialState
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves
from typer.testing import CliRunner

from crac.cli.main import app
from crac.errors import CracError
from crac.inference.predictor import Predictor
from crac.model.encoder.cpu import CpuEncoder
from crac.model.encoder.transformer import Encoder
from crac.model.model import CpuModel, Model
from crac.training.context import RunContext
from crac.training.engine import distributed
from crac.training.engine.distributed import Distributed
from crac.training.pipeline import train
from crac.training.recipe import load_recipe
from tests import tiny
from tests.training.toy import Terminated, Toy, on_sigterm, unwind


@pytest.fixture
def fresh_process(monkeypatch):
    """accelerate has seen nothing yet, and every device that is named exists."""
    for state in (PartialState, AcceleratorState):
        monkeypatch.setattr(state, "_shared_state", {})
    monkeypatch.delenv("ACCELERATE_USE_CPU")
    monkeypatch.setattr(distributed, "choose_device", torch.device)


def launch(monkeypatch, *, processes, cards):
    for name in ("WORLD_SIZE", "LOCAL_WORLD_SIZE"):
        monkeypatch.setenv(name, str(processes))
    for name in ("RANK", "LOCAL_RANK"):
        monkeypatch.setenv(name, "1")
    monkeypatch.setattr(torch.cuda, "device_count", lambda: cards)


def test_one_process_trains_in_one_precision_and_device_after_another(fresh_process):
    wanted = [("bf16", "cuda:0"), ("fp16", "cuda:1"), ("fp32", "cpu"), ("fp16", "cpu")]
    made = [Distributed(precision, device) for precision, device in [*wanted, ("auto", "mps")]]
    assert [(own.precision, str(own.device)) for own in made] == [*wanted, ("fp32", "mps")]
    assert [own.scales_loss for own in made] == [False, True, False, False, False]
    assert not AcceleratorState._shared_state
    with pytest.raises(CracError, match="set precision=fp32"):
        Distributed("fp16", "mps")


def test_the_process_group_waits_for_hours(fresh_process, monkeypatch):
    def init_process_group(**options):
        raise InterruptedError(options["timeout"])

    launch(monkeypatch, processes=2, cards=2)
    monkeypatch.setenv("MASTER_PORT", "0")  # accelerate would set it, and leave it set
    monkeypatch.setattr(torch.distributed, "init_process_group", init_process_group)
    with pytest.raises(InterruptedError) as caught:
        Distributed("fp32", "cpu")
    assert caught.value.args == (timedelta(hours=6),)


def test_each_process_asks_its_own_card_for_bf16(fresh_process, monkeypatch):
    launch(monkeypatch, processes=2, cards=2)
    state = SimpleNamespace(process_index=1, num_processes=2, device=torch.device("cuda:1"))
    given, asked = {}, []
    monkeypatch.setattr(distributed, "PartialState", lambda **own: given.update(own) or state)
    monkeypatch.setattr(distributed, "gather_object", lambda own: ["fp16", *own])
    monkeypatch.setattr(torch.cuda, "device", lambda card: nullcontext(asked.append(card)))
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: True)
    assert Distributed("auto", "cuda").precision == "fp16"  # which is all that the other card has
    assert asked == [state.device] and given == {"cpu": False, "timeout": timedelta(hours=6)}


@pytest.mark.parametrize(
    ("device", "cause"),
    [
        ("cuda", "2 processes need a card each, and this machine has 1"),
        ("cuda:0", "cannot share the device 'cuda:0'"),
        ("mps", "cannot share the device 'mps'"),
    ],
)
def test_several_processes_are_refused_one_card(fresh_process, monkeypatch, device, cause):
    launch(monkeypatch, processes=2, cards=1)
    with pytest.raises(CracError, match=cause):
        Distributed("fp32", device)


@pytest.mark.parametrize("device", ["meta", "cuda:99"])
def test_a_device_that_cannot_work_is_refused_before_anything_is_written(
    tmp_path, tiny_data, device
):
    options = ["--data", str(tiny_data), "--out", str(tmp_path / "run"), "--device", device]
    with pytest.raises(CracError, match=f"cannot use the device '{device}'"):
        CliRunner().invoke(app, ["train", "smoke", *options], catch_exceptions=False)
    assert not (tmp_path / "run").exists()


class Overflowing(Terminated):
    def in_step(self, step, loss, size):
        if step == 2:
            loss.register_hook(lambda gradient: gradient * torch.inf)
        return super().in_step(step, loss, size)


def test_a_scaled_loss_gives_the_same_steps(tmp_path, monkeypatch):
    plain = Toy(tmp_path / "plain").run()
    monkeypatch.setattr(Distributed, "scales_loss", True)
    scaled = Toy(tmp_path / "scaled")
    assert scaled.run() == plain and scaled.saved()["scaler"]["scale"] == 2**16


def test_an_overflow_skips_its_step_and_the_lower_scale_is_resumed(tmp_path, monkeypatch):
    with pytest.raises(CracError, match="the gradient is not finite at step 2"):
        Overflowing(tmp_path / "unscaled", at=None).run()
    monkeypatch.setattr(Distributed, "scales_loss", True)
    whole, resumed = Overflowing(tmp_path / "whole", at=None), Toy(tmp_path / "broken")
    with on_sigterm(unwind), pytest.raises(SystemExit):
        Overflowing(tmp_path / "broken", at=3).run()
    assert resumed.run() == whole.run()
    assert resumed.saved()["scaler"]["scale"] == 2**15
    assert {int(own["step"]) for own in whole.trainer._state.optimizer.state.values()} == {11}


@pytest.mark.parametrize("when", ["forward", "backward"])
def test_a_batch_that_does_not_fit_is_halved_and_gives_the_same_steps(tmp_path, when):
    def fail(*_):
        raise torch.OutOfMemoryError

    class Small(Toy):
        def in_step(self, step, loss, size):
            """The second half of a step fails too, once the first has left its gradients."""
            if step >= 3 and size > 1 and self.sizes[-3:] != [4, 4, 2]:
                fail() if when == "forward" else loss.register_hook(fail)
            return loss

    small = Small(tmp_path / "small")
    assert small.run() == pytest.approx(Toy(tmp_path / "large").run(), abs=1e-5)
    assert small.sizes == [4, 4, 4, 2, 2, *[1] * 40]


@pytest.mark.parametrize(
    ("method", "settings", "advice"),
    [
        ("encoder", [], "or choose a smaller encoder or the device cpu"),
        ("train", [], "a lower joint.windows, or more encoder_training.frozen_layers"),
        ("train", ["stages=[tune]"], "start a new run with a lower tune.windows"),
    ],
)
def test_what_cannot_be_halved_says_what_to_lower(
    tmp_path, tiny_encoder, tiny_data, monkeypatch, method, settings, advice
):
    def fail(*_):
        raise torch.OutOfMemoryError("CUDA out of memory.\nTried to allocate 2.00 GiB")

    monkeypatch.setattr(RunContext, method, fail)
    with pytest.raises(CracError, match=rf"^the device 'cpu' is out of memory; .*{advice}\Z"):
        train(tiny.recipe(tiny_encoder, *settings), tiny_data, tmp_path, treebanks=["en_gum"])


class Doubles(TorchDispatchMode):
    """Notes the operations that give float64, which MPS does not have."""

    def __init__(self):
        super().__init__()
        self.found = set()

    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        result = function(*args, **kwargs or {})
        if any(getattr(leaf, "dtype", None) == torch.float64 for leaf in tree_leaves(result)):
            self.found.add(str(function))
        return result


def test_the_gpu_recipe_trains_every_weight_and_needs_no_float64(
    tmp_path, tiny_encoder, monkeypatch
):
    """Only sizes are changed, and prediction takes the layers that it takes on a GPU."""
    sizes = [
        *(f"model.encoder.name={tiny_encoder}", "adapter.layers=2", "precision=fp32"),
        "model.heads={mention_width: 16, link_width: 16, link_rank: 8}",
        "data={dev_words: 1, calibration_words: 1}",
        "joint={steps: 2, evaluations: 1}",
        *(f"{stage}.max_examples=2" for stage in ("adapt", "tune")),
    ]
    data, out = tiny.write_treebanks(tmp_path / "data", ["es_a"], 4), tmp_path / "run"
    monkeypatch.setattr(CpuModel, "open", lambda *_: None)
    with Doubles() as doubles:
        train(load_recipe("gpu", sizes), data, out)
        predictor = Predictor.load(out, device="cpu", precision="fp32")
        list(predictor.predict([tiny.story(0)], predictor.route("es_a"), zeros=True))
    assert not isinstance(predictor.model.encoder, CpuEncoder) and doubles.found == set()
    log = (out / "train.log").read_text()
    assert all(f"{job}: dev" in log for job in ("joint", "adapt/es_a", "tune/es_a"))
    trained = Model(out).encoder
    pretrained = Encoder(trained.config).weights
    moved = {name: (own - pretrained[name]).abs().max() for name, own in trained.weights.items()}
    # Weight decay alone moves them less. The softmax cancels a key's bias, so it has no gradient.
    assert [name for name in moved if moved[name] < 1e-6 and not name.endswith("key.bias")] == []
    assert "embeddings.word_embeddings.weight" in moved

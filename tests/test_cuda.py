"""Training and prediction on a GPU. Without one, every test here is skipped."""

import os
import subprocess
import sys
import time

import pytest
import torch

from crac.errors import CracError
from crac.inference.predictor import Predictor
from crac.model.encoder.transformer import Encoder
from crac.model.hardware import choose_device, choose_precision
from crac.scoring.scorer import score_documents
from crac.training.engine.distributed import Distributed
from crac.training.pipeline import train
from crac.training.run import read_scores
from tests import tiny
from tests.training.toy import Toy

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")


def predict(model, **options):
    predictor = Predictor.load(model, **options)
    stories = [tiny.story(seed, 10 * seed) for seed in range(1, 6)]
    return list(predictor.predict(stories, predictor.route("en_gum")))


@pytest.mark.parametrize(("precision", "least"), [("fp32", 99), ("bf16", 95), ("fp16", 95)])
def test_prediction_agrees_with_the_cpu(tiny_model, precision, least):
    on_cpu = predict(tiny_model, device="cpu", precision="fp32")
    on_gpu = predict(tiny_model, device="cuda", precision=precision)
    assert score_documents(on_cpu, on_gpu).conll > least


@pytest.mark.parametrize(
    "settings",
    [
        ["precision=fp32"],
        ["precision=bf16", "joint.encoder=full", "joint.batch=3"],
        ["precision=fp16", "encoder_training.lora_optimizer=muon"],
    ],
)
def test_every_stage_learns(tmp_path, tiny_encoder, tiny_data, settings):
    command = [sys.executable, "-m", "crac", "train", "cpu", "--data", tiny_data, "--out", tmp_path]
    environment = {k: v for k, v in os.environ.items() if k != "ACCELERATE_USE_CPU"}
    settings = [*tiny.overrides(tiny_encoder), "joint.steps=150", *settings]
    subprocess.run([*command, *settings], check=True, env=environment)
    assert "training on cuda" in (tmp_path / "train.log").read_text()
    assert min(entry["conll"] for entry in read_scores(tmp_path).values()) > 90


def test_cuda_itself_counts_three_synchronisations_in_a_step(tmp_path, tiny_encoder, tiny_data):
    program = """
import sys, warnings, torch
from crac.cli.main import app
from crac.training.engine.trainer import Trainer

def counted(self, step, train=Trainer._train):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        torch.cuda.set_sync_debug_mode("warn")
        loss = train(self, step)
        torch.cuda.set_sync_debug_mode("default")
    print("counted", sum("called a synchronizing" in str(w.message) for w in caught))
    return loss

Trainer._train = counted
app(sys.argv[1:])
"""
    command = [
        sys.executable,
        "-c",
        program,
        "train",
        "cpu",
        "--data",
        tiny_data,
        "--out",
        tmp_path,
    ]
    environment = {k: v for k, v in os.environ.items() if k != "ACCELERATE_USE_CPU"}
    settings = [*tiny.overrides(tiny_encoder), "stages=[joint]", "joint.batch=4"]
    lines = subprocess.check_output([*command, *settings], env=environment, text=True).splitlines()
    counts = [int(line.split()[1]) for line in lines if line.startswith("counted")]
    assert len(counts) == 8 and 0 < max(counts[1:]) <= 3  # the first step makes AdamW's state


def test_each_card_is_asked_for_bf16_itself_and_one_more_is_refused():
    for index in range(torch.cuda.device_count()):
        has_bf16 = torch.version.hip or torch.cuda.get_device_capability(index) >= (8, 0)
        precision = choose_precision("auto", choose_device(f"cuda:{index}"))
        assert precision == ("bf16" if has_bf16 else "fp16")
    with pytest.raises(CracError, match="cannot use the device"):
        choose_device(f"cuda:{torch.cuda.device_count()}")


def test_one_process_trains_in_several_precisions_on_the_last_card(
    tmp_path, tiny_encoder, tiny_data
):
    device = f"cuda:{torch.cuda.device_count() - 1}"
    for precision in ("bf16", "fp16", "fp32"):
        out = tmp_path / precision
        train(tiny.recipe(tiny_encoder, f"precision={precision}"), tiny_data, out, device=device)
        assert f"training on {device} in {precision}" in (out / "train.log").read_text()


def test_a_step_that_really_does_not_fit_is_halved(tmp_path):
    class Greedy(Toy):
        def in_step(self, step, loss, size):
            torch.empty(2**50 if size > 1 else 1, dtype=torch.uint8, device="cuda")
            return loss

    greedy = Greedy(tmp_path / "greedy", Distributed("fp32", "cuda"))
    assert greedy.run() == pytest.approx(Toy(tmp_path / "cpu").run(), abs=1e-3)
    assert greedy.sizes[:4] == [4, 2, 1, 1]


def test_prediction_that_really_does_not_fit_says_so(tiny_model, monkeypatch):
    monkeypatch.setattr(Encoder, "forward", lambda *_: torch.empty(2**48, device="cuda"))
    with pytest.raises(CracError, match="the device 'cuda:0' is out of memory; free some"):
        predict(tiny_model, device="cuda:0")


@pytest.mark.skipif(torch.cuda.device_count() < 2, reason="needs two CUDA devices")
def test_two_cards_save_on_sigterm_and_resume(tmp_path, tiny_encoder, tiny_data):
    command = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--nproc-per-node=2"]
    command += ["-m", "crac", "train", "cpu", "--data", tiny_data, "--out", tmp_path]
    command += [*tiny.overrides(tiny_encoder), "joint={steps: 150, batch: 2}"]
    environment = {k: v for k, v in os.environ.items() if k != "ACCELERATE_USE_CPU"}
    with subprocess.Popen(command, env=environment) as process:
        curves = tmp_path / "tensorboard/joint"
        while not any(b"loss_per_word" in path.read_bytes() for path in curves.glob("*")):
            assert process.poll() is None
            time.sleep(0.005)
        process.terminate()
    subprocess.run(command, check=True, env=environment)
    log = (tmp_path / "train.log").read_text()
    assert "training on cuda:0" in log and "got SIGTERM" in log and "resuming after step" in log
    assert min(entry["conll"] for entry in read_scores(tmp_path).values()) > 90

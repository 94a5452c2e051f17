"""Training and prediction on a GPU. Without one, every test here is skipped."""

import os
import subprocess
import sys

import pytest
import torch

from crac.inference.predictor import Predictor
from crac.scoring.scorer import score_documents
from crac.training.run import read_scores
from tests import tiny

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
    """In a process of its own, because accelerate keeps one precision per process."""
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

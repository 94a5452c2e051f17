import errno
import itertools
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
import torch

from crac.errors import CracError
from crac.model import storage
from crac.training import run
from crac.training.engine import trainer
from crac.training.pipeline import train
from tests import tiny

SETTINGS = (
    "checkpoint_seconds=0",
    "joint={steps: 4, evaluations: 2, excerpts: 0.3}",
    "adapt.max_examples=2",
    "tune={epochs: 2, max_examples: 4, group_examples: 0.5}",
    "encoder_training.dropout=true",
    "data={train_documents: 2, dev_words: 1, calibration_words: 1}",
)


@pytest.fixture(scope="module")
def go(tiny_encoder, tiny_data):
    def go(out, *more, data=tiny_data):
        train(tiny.recipe(tiny_encoder, *SETTINGS, *more), data, out, treebanks=["en_gum"])
        return storage.fingerprint(out), run.read_scores(out)

    return go


@pytest.fixture(scope="module")
def unbroken(go, tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    return folder, go(folder)


def fail_at(monkeypatch, nth):
    """Make the disk full just when the nth file or folder would come into place."""
    count, replace = itertools.count(1), Path.replace

    def fail(self, target):
        if next(count) == nth:
            raise OSError(errno.ENOSPC, "No space left on device")
        return replace(self, target)

    monkeypatch.setattr(Path, "replace", fail)


def test_a_run_that_is_broken_again_and_again_equals_an_unbroken_one(go, unbroken, tmp_path):
    steps, train_step = [], trainer.Trainer._train
    for nth in [2, 5, *[3] * 8, *itertools.islice(itertools.count(4), 10)]:
        with pytest.MonkeyPatch.context() as patch:
            fail_at(patch, nth)
            patch.setattr(trainer.Trainer, "_train", lambda *a: steps.append(1) or train_step(*a))
            try:
                result = go(tmp_path)
                break
            except OSError:
                if (tmp_path / "model.json").exists():  # then only its description is missing
                    assert storage.fingerprint(tmp_path) == unbroken[1][0]
    assert nth > 3 and result == unbroken[1]
    assert (tmp_path / "provenance.json").is_file() and (tmp_path / "README.md").is_file()
    assert 14 < len(steps) < 14 + 9  # it took up checkpoints, and lost one step at most each time
    assert not list(tmp_path.rglob("*.partial")) and not (tmp_path / "checkpoints").exists()


def test_muon_goes_on_with_its_momentum(go, tmp_path):
    muon = ("encoder_training.lora_optimizer=muon", "stages=[joint]", "joint.evaluations=0")
    steps, train_step = itertools.count(1), trainer.Trainer._train

    def stop_once(*arguments):
        if next(steps) == 3:
            raise KeyboardInterrupt
        return train_step(*arguments)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(trainer.Trainer, "_train", stop_once)
        with pytest.raises(KeyboardInterrupt):
            go(tmp_path / "broken", *muon)
        result = go(tmp_path / "broken", *muon)
    assert next(steps) == 6  # four steps and the broken one
    assert result == go(tmp_path / "whole", *muon)


def command(encoder, data, out, *more):
    arguments = ["train", "cpu", "--data", data, "--out", out, "--treebank", "en_gum"]
    return [*arguments, *tiny.overrides(encoder), *SETTINGS, *more]


def launch_two_processes(*arguments):
    """Run crac under torchrun."""
    launch = ["-m", "torch.distributed.run", "--nproc-per-node=2", "--rdzv-backend=c10d"]
    launch += ["--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    subprocess.run(
        [sys.executable, *launch, Path(__file__).with_name("checked_exit.py"), *arguments],
        check=True,
        env=os.environ | {"GLOO_SOCKET_IFNAME": "lo" if sys.platform == "linux" else "lo0"},
    )


def test_a_killed_run_holds_its_folder_until_then_and_resumes(
    go, unbroken, tmp_path, tiny_encoder, tiny_data
):
    arguments = command(tiny_encoder, tiny_data, tmp_path)
    with subprocess.Popen([sys.executable, "-m", "crac", *arguments]) as process:
        while not (tmp_path / "checkpoints/joint.safetensors").exists():
            assert process.poll() is None
            time.sleep(0.005)
        process.send_signal(19)  # SIGSTOP
        try:
            with pytest.raises(CracError, match="another run is writing"):
                go(tmp_path)
        finally:
            process.kill()
    assert go(tmp_path, "cache_gb=0") == unbroken[1]


def test_two_processes_train_as_one_does_with_their_batch(go, tmp_path, tiny_encoder, tiny_data):
    settings = ["encoder_training.dropout=false", "data.train_documents=5", "tune.max_examples=10"]
    settings += ["model.heads.dropout=0"]  # its masks depend on what shares a batch
    settings += [f"{stage}.batch=2" for stage in ("joint", "adapt", "tune")]
    one, two = tmp_path / "one", tmp_path / "two"
    launch_two_processes(*command(tiny_encoder, tiny_data, two, *settings))
    go(one, *settings)

    def hardest(folder):
        lines = (folder / "train.log").read_text().splitlines()
        return [line.partition("hardest")[2] for line in lines if "hardest" in line]

    assert hardest(two) == hardest(one) != []
    assert len((two / "losses/tune-en_gum.jsonl").read_text().splitlines()) == 10
    for file in ("encoder.safetensors", "treebanks/en_gum/adapter.safetensors"):
        expected = storage.read_tensors(one / file)
        for key, weight in storage.read_tensors(two / file).items():
            assert torch.allclose(weight, expected[key], atol=2e-4), key


def test_a_changed_recipe_or_changed_data_is_refused_by_name(go, unbroken, tmp_path, tiny_data):
    folder, result = unbroken
    with pytest.raises(CracError, match=r"joint\.steps \(was 4, is 5\)"):
        go(folder, "joint.steps=5")
    data = shutil.copytree(tiny_data, tmp_path / "data")
    assert go(folder, data=data) == result  # moved data is the same data
    with (data / "de_potsdamcc-corefud-train.conllu").open("a") as file:
        file.write("\n")
    with pytest.raises(CracError, match=r"differs in data\.de_potsdamcc\.train;"):
        go(folder, data=data)
    assert storage.fingerprint(folder) == result[0]


def test_a_corrected_command_takes_over_a_run_that_never_started(go, unbroken, tmp_path):
    with pytest.raises(CracError, match="leaves none"):
        go(tmp_path, "encoder_training.frozen_layers=3", "seed=5")
    assert go(tmp_path) == unbroken[1]


def test_a_folder_of_other_files_is_left_alone(go, tmp_path):
    (tmp_path / "thesis.tex").write_text("")
    with pytest.raises(CracError, match="not a run"):
        go(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.tex"]


def test_a_loss_that_is_not_finite_names_its_document(go, tmp_path):
    with pytest.raises(CracError, match=r"not finite at step \d, on document story\d+ of en_gum"):
        go(tmp_path, "joint.head_rate=1e30")
    assert (tmp_path / "checkpoints/joint.safetensors").is_file()

"""SIGTERM during training, in one process."""

import errno
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from crac.model import storage
from crac.training.engine.checkpoint import TrainerState
from crac.training.pipeline import train
from tests import tiny
from tests.training.toy import STEPS, Terminated, Toy, on_sigterm, unwind


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    return Toy(tmp_path_factory.mktemp("unbroken")).run()


@pytest.mark.parametrize("at", [1, 5, 8, 9, STEPS])  # An evaluation follows steps 8 and 12.
def test_the_step_is_finished_and_saved_and_the_rest_equals_an_unbroken_run(tmp_path, unbroken, at):
    broken, resumed = Terminated(tmp_path, at=at), Toy(tmp_path)
    with on_sigterm(unwind), pytest.raises(SystemExit, match="143"):
        broken.run()
    assert broken.saved()["step"] == at
    assert len(broken.saved()["scores"]) == 1 + (at - 1) // 4  # It did not wait for an evaluation.
    assert resumed.run() == unbroken
    assert broken.steps + resumed.steps == list(range(1, STEPS + 1))


@pytest.mark.parametrize(("at", "saved"), [(8, 9), (STEPS, STEPS)])
def test_a_signal_during_an_evaluation_loses_nothing(tmp_path, unbroken, at, saved):
    class Broken(Toy):
        def in_evaluation(self, step):
            if step == at:
                assert self.saved()["step"] == at  # So SIGKILL would lose no step either.
                signal.raise_signal(signal.SIGTERM)

    with on_sigterm(unwind), pytest.raises(SystemExit):
        Broken(tmp_path).run()
    assert Toy(tmp_path).saved()["step"] == saved
    assert Toy(tmp_path).run() == unbroken


def test_training_goes_on_if_the_earlier_handler_returns(tmp_path, unbroken):
    toy, calls = Terminated(tmp_path, at=5), []
    with on_sigterm(lambda number, _: calls.append((number, toy.saved()["step"]))):
        assert toy.run() == unbroken
    assert calls == [(signal.SIGTERM, 5)]


def test_a_signal_that_was_ignored_stays_so(tmp_path, unbroken, monkeypatch):
    saved = []
    monkeypatch.setattr(TrainerState, "save", lambda state, _: saved.append(state.step))
    with on_sigterm(signal.SIG_IGN):
        assert Terminated(tmp_path, at=5).run() == unbroken
    assert saved == [4, 8, 12]


def test_a_checkpoint_that_cannot_be_saved_is_reported(tmp_path, monkeypatch):
    def save(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(TrainerState, "save", save)
    with on_sigterm(unwind), pytest.raises(OSError, match="No space"):
        Terminated(tmp_path, at=1).run()


def test_another_thread_can_train(tmp_path, unbroken):
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(Toy(tmp_path).run).result() == unbroken


def test_the_command_saves_on_sigterm_and_resumes(tmp_path, tiny_encoder, tiny_data):
    settings = ["stages=[joint]", "joint.steps=40", "encoder_training.dropout=true"]
    broken, whole = tmp_path / "broken", tmp_path / "whole"
    command = [sys.executable, "-m", "crac", "train", "cpu", "--data", tiny_data, "--out", broken]
    command += ["--device", "cpu", *tiny.overrides(tiny_encoder), *settings]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        curves = broken / "tensorboard/joint"
        while not any(b"loss_per_word" in path.read_bytes() for path in curves.glob("*")):
            assert process.poll() is None
            time.sleep(0.005)
        process.terminate()
        said = process.communicate()[1]
    assert process.returncode == 143 and "Traceback" not in said
    assert "joint: got SIGTERM, and saved step" in said and not list(broken.rglob("*.partial"))
    for out in (broken, whole):
        train(tiny.recipe(tiny_encoder, *settings), tiny_data, out)
    assert "joint: resuming after step" in (broken / "train.log").read_text()
    assert storage.fingerprint(broken) == storage.fingerprint(whole)

"""Two real processes on the CPU, which talk through gloo."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from tests.training.toy import Toy


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    """Each rank's findings."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    shared = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(port), "WORLD_SIZE": "2"}
    shared["GLOO_SOCKET_IFNAME"] = "lo" if sys.platform == "linux" else "lo0"
    command = [sys.executable, "-m", "tests.training.two_processes", tmp_path_factory.mktemp("two")]
    processes = [
        subprocess.Popen(
            command,
            env=os.environ | shared | {"RANK": rank, "LOCAL_RANK": rank},
            cwd=Path(__file__).parents[2],
            stdout=subprocess.PIPE,
        )
        for rank in "01"
    ]
    try:
        printed = [process.communicate(timeout=600)[0] for process in processes]
        assert [process.returncode for process in processes] == [0, 0]
        return [json.loads(output.splitlines()[-1]) for output in printed]
    finally:
        for process in processes:
            process.kill()


def test_they_train_as_one_does(found, tmp_path):
    assert found[0]["unbroken"] == found[1]["unbroken"]
    assert found[0]["unbroken"] == pytest.approx(Toy(tmp_path).run(), abs=1e-4)


@pytest.mark.parametrize("receiver", [0, 1])
def test_a_signal_to_either_stops_both_after_one_step_and_they_resume(found, receiver):
    for own in found:
        assert own[f"signal to {receiver}"] == ["SystemExit: 143", 5, own["unbroken"]]


def test_agreeing_to_stop_takes_no_synchronisation_of_its_own(found):
    assert [own["copies to the host"] for own in found] == [1, 1]


def test_they_take_a_precision_that_both_have(found):
    assert [own["precision"] for own in found] == ["fp32", "fp32"]


def test_a_failure_of_the_main_process_ends_the_others_wait(found):
    cause = "No space left on device"
    assert [own["failure"] for own in found] == [f"OSError: {cause}", f"CracError: {cause}"]


def test_a_pass_that_runs_out_of_memory_is_not_repeated(found):
    assert [own["memory"] for own in found] == [["OutOfMemoryError: full", [2]]] * 2

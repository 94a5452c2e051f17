"""What each of the two processes of test_processes.py does. It prints its findings as JSON."""

import json
import os
import sys
from pathlib import Path

import torch

from crac.errors import CracError
from crac.training.engine import distributed as processes
from tests.training.synchronisations import synchronisations
from tests.training.toy import Terminated, Toy, on_sigterm, unwind


def outcome(work):
    try:
        return work()
    except (CracError, OSError, SystemExit, torch.OutOfMemoryError) as error:
        return f"{type(error).__name__}: {error}"


def refuse():
    raise OSError("No space left on device")


class Full(Toy):
    def in_step(self, step, loss, size):
        raise torch.OutOfMemoryError("full")


def main(folder, rank):
    found = {"precision": processes.Distributed(["bf16", "fp32"][rank], "cpu").precision}
    distributed = processes.Distributed("fp32", "cpu")
    found["unbroken"] = Toy(folder / "unbroken", distributed).run()
    for receiver in (0, 1):
        own = folder / str(receiver)
        broken = Terminated(own, distributed, at=5 if rank == receiver else None)
        with on_sigterm(unwind):
            ended = outcome(broken.run)
        saved = broken.saved()["step"]
        found[f"signal to {receiver}"] = [ended, saved, Toy(own, distributed).run()]

    counted = Toy(folder / "unbroken", distributed)
    counted.run()
    with synchronisations() as waits:
        counted.trainer._gradients.compute(range(4), 0, lambda: False)
    found["copies to the host"] = waits.count("cpu")
    found["failure"] = outcome(lambda: distributed.on_main(refuse))
    full = Full(folder / "full", distributed)
    found["memory"] = [outcome(full.run), full.sizes]
    print(json.dumps(found))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(os.environ["RANK"]))

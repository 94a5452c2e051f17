"""Joint training on two cores: two processes of one thread, or one process of two.

    python benchmarks/processes.py DATA

Each trains on the same examples, two a step. Start-up is left out, by the times in the curves.
"""

import os
import subprocess
import sys
import tempfile

from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

TORCHRUN = ["-m", "torch.distributed.run", "--standalone", "--nproc-per-node", "2"]
SETTINGS = ["stages=[joint]", "joint={steps: 32, batch: 2, evaluations: 0}", "cache_gb=0"]
WARM_UP = 3


def main() -> None:
    for label, threads, launcher in [
        ("one process, one thread", 1, []),
        ("one process, two threads", 2, []),
        ("two processes, one thread each", 1, TORCHRUN),
    ]:
        with tempfile.TemporaryDirectory() as out:
            command = ["-m", "crac", "train", "cpu", "--data", sys.argv[1], "--out", out]
            subprocess.run(
                [sys.executable, *launcher, *command, "--treebank", "en_gum", *SETTINGS],
                env=os.environ | {"OMP_NUM_THREADS": str(threads), "CUDA_VISIBLE_DEVICES": ""},
                stdout=subprocess.DEVNULL,
                check=True,
            )
            curves = EventAccumulator(f"{out}/tensorboard/joint").Reload()
            times = [event.wall_time for event in curves.Scalars("rate")][WARM_UP:]
        print(f"{label}: {2 * (len(times) - 1) / (times[-1] - times[0]):.2f} examples/s")


if __name__ == "__main__":
    main()

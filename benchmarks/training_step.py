"""The time of a joint training step, here and in another checkout, on the same examples.

    git worktree add ../baseline 2b75ba5
    OMP_NUM_THREADS=1 python benchmarks/training_step.py DATA ../baseline --recipe bundled

Each trains in a process of its own. They take turns step by step, so that whatever else loads the
machine slows both alike. Further arguments, such as `precision=fp32`, override the recipe.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

WARM_UP = 4
WORKER = """
import os, sys, time
from crac.cli.main import app
try:
    from crac.training.engine.trainer import Trainer
except ImportError:
    from crac.training.loop import Loop as Trainer  # its name in 2b75ba5

def take_turn(self, step, train=Trainer._train):
    if not sys.stdin.readline():
        os._exit(0)
    start = time.perf_counter()
    loss = train(self, step)
    print(time.perf_counter() - start, flush=True)
    return loss

Trainer._train = take_turn
app(sys.argv[1:])
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("baseline", type=Path)
    parser.add_argument("overrides", nargs="*")
    parser.add_argument("--recipe", default="cpu")
    parser.add_argument("--treebank", default="en_gum")
    parser.add_argument("--steps", type=int, default=20)
    options = parser.parse_intermixed_args()
    checkouts = {"baseline": options.baseline.resolve(), "this checkout": Path(__file__).parents[1]}
    seconds = dict.fromkeys(checkouts, 0.0)
    with ExitStack() as stack:
        workers = {}
        for name, checkout in checkouts.items():
            out = stack.enter_context(tempfile.TemporaryDirectory())
            arguments = ["train", options.recipe, "--data", options.data.resolve(), "--out", out]
            arguments += ["--treebank", options.treebank, "stages=[joint]", *options.overrides]
            worker = subprocess.Popen(
                [sys.executable, "-P", "-c", WORKER, *arguments],
                env=os.environ | {"PYTHONPATH": str(checkout)},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
            )
            workers[name] = stack.enter_context(worker)
        for step in range(WARM_UP + options.steps):
            for name, worker in workers.items():
                print(file=worker.stdin, flush=True)
                seconds[name] += float(worker.stdout.readline()) * (step >= WARM_UP)
    for name, total in seconds.items():
        ratio = seconds["baseline"] / total
        print(f"{name:16}{total / options.steps:6.3f} s per step; {ratio:.2f} times as fast")


if __name__ == "__main__":
    main()

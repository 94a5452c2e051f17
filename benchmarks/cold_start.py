"""Seconds from the command to its first prediction, in turns with another checkout.

    git worktree add ../baseline 2b75ba5
    python benchmarks/cold_start.py ../baseline [--model large]...

The encoders are cached, and a first round, which is not counted, brings them into memory. It also
leaves both checkouts their bytecode, as an installed package has it.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

TEXT = "Anna met her brother Tom at the station. She gave him the tickets, and he thanked her."


def seconds(checkout: Path, *arguments: str) -> float:
    command = [sys.executable, "-m", "crac", "predict", "-", "--language", "en", *arguments]
    start = time.perf_counter()
    subprocess.run(command, cwd=checkout, input=TEXT, text=True, capture_output=True, check=True)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", type=Path)
    parser.add_argument("--model", action="append", default=["default"])
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    here = Path(__file__).parents[1]
    rounds = [
        [seconds(options.baseline), *(seconds(here, "--model", name) for name in options.model)]
        for _ in range(1 + options.rounds)
    ]
    times = [median(own) for own in zip(*rounds[1:], strict=True)]
    for name, own in zip(["the baseline", *options.model], times, strict=True):
        print(f"{name:16}{own:6.2f} s, {own / times[0]:.2f} of the baseline's")


if __name__ == "__main__":
    main()

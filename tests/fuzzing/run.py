"""Fuzz the parsers: python -m tests.fuzzing.run --seconds 600 --seed 1

An input follows from its target, seed and number, so `--only TARGET --seed S --show N` repeats one.
"""

import argparse
import logging
import random
import sys
import time
import traceback
from collections import Counter

from crac.corpus.text.offsets import from_text
from tests.fuzzing.checks import check
from tests.fuzzing.damage import damaged
from tests.fuzzing.samples import SAMPLES

_SLOW_SECONDS = 3


def case(target, seed, number):
    """A sample with one of its files damaged, and the generator for its further choices."""
    rng = random.Random(f"{target} {seed} {number}")
    sample = rng.choice(SAMPLES[target])
    victim = rng.choice([*sample, next(iter(sample))])
    files = {n: damaged(text, rng) if n == victim else text.encode() for n, text in sample.items()}
    return files, rng


def _fuzz(target, seed, seconds):
    """Print the first input of each kind of fault, and give the counts of the outcomes."""
    outcomes, kinds, end = Counter(), set(), time.process_time() + seconds
    while (start := time.process_time()) < end:
        number = outcomes.total()
        try:
            outcome = "read" if check(target, *case(target, seed, number)) else "refused"
            assert time.process_time() - start < _SLOW_SECONDS, "slow"
        except Exception as error:  # whatever it is, it is reported
            outcome, frames = "faults", traceback.extract_tb(error.__traceback__)
            last = [f for f in frames if "site-packages" not in f.filename][-1]
            if (kind := (type(error), last.filename, last.lineno)) not in kinds:
                kinds.add(kind)
                print(f"--only {target} --seed {seed} --show {number}: {last.name}:", end=" ")
                print(f"{type(error).__name__} {str(error)[:160]!a}", flush=True)
        outcomes[outcome] += 1
    return outcomes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60, help="of CPU, for all the targets")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", nargs="+", choices=SAMPLES, default=list(SAMPLES))
    parser.add_argument("--show", type=int, metavar="N", help="print and check only this input")
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    for language in ("en", "de", None):  # Loading a tokeniser is no input's time.
        from_text("Anna came.", language=language)
    total = Counter()
    for target in arguments.only:
        if arguments.show is not None:
            files, rng = case(target, arguments.seed, arguments.show)
            print(files)
            print("read" if check(target, files, rng) else "refused")
        else:
            total += (own := _fuzz(target, arguments.seed, arguments.seconds / len(arguments.only)))
            print(f"{target}: {own.total():,} inputs, {dict(own)}", flush=True)
    if total:
        print(f"in all: {total.total():,} inputs, {dict(total)}")
    sys.exit(bool(total["faults"]))


if __name__ == "__main__":
    main()

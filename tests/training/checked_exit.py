"""`python -m crac`, which fails if a thread of gloo's is still running when Python shuts down.

Such a thread aborts the process only now and then, so waiting for the abort would be no test.
"""

import atexit
import os
import runpy
from pathlib import Path


@atexit.register  # The first to be registered is the last to run.
def check():
    names = [file.read_text().strip() for file in Path("/proc/self/task").glob("*/comm")]
    if left := [name for name in names if "gloo" in name]:
        print("Still running:", *left, flush=True)
        os._exit(1)


runpy.run_module("crac", run_name="__main__")
